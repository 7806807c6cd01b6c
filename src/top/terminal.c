/* The whole screen and its keys, through ncurses.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "top/terminal.h"

#define NCURSES_NOMACROS 1
#include <curses.h>
#include <dlfcn.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <sys/ioctl.h>
#include <termios.h>

#include "output/sheet.h"

#define LIBRARY "libncursesw.so.6"

/* How long the rest of a key may take to follow its Escape.  */
#define ESCAPE_MS 25

/* Linking the library would slow every start.  */
#define FUNCTIONS(each)                                                      \
 each (cbreak) each (clearok) each (curs_set) each (delscreen) each (endwin) \
     each (keypad) each (newterm) each (nodelay) each (noecho)               \
	 each (resize_term) each (set_escdelay) each (tigetstr)              \
	     each (waddstr) each (wattrset) each (wclrtoeol) each (wgetch)   \
		 each (wmove) each (wrefresh)
#define DECLARE(name) __typeof__ (name) *(name);
#define LOAD(name) \
 is_loaded &= (terminal->name = dlsym (library, #name)) != NULL;

static const int crashes[] = { SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT };

struct terminal
{
  FUNCTIONS (DECLARE)
  WINDOW **window;
  FILE *keys;
  /* NULL unless we have the screen.  */
  SCREEN *screen;
  int rows;
  int columns;
  struct sigaction suspension;
  struct sigaction crash_actions[COUNT_OF (crashes)];

  /* For giving it back without the library.  */
  struct termios modes;
  char *farewell;
};

/* The one that has the screen, for handlers; or NULL.  */
static struct terminal *volatile entered;

static void
put_back_actions (void)
{
  struct terminal *terminal = entered;
  if (terminal == NULL)
    return;
  entered = NULL;
  sigaction (SIGTSTP, &terminal->suspension, NULL);
  for (size_t i = 0; i < COUNT_OF (crashes); i++)
    sigaction (crashes[i], &terminal->crash_actions[i], NULL);
}

static void
rescue (void)
{
  const struct terminal *terminal = entered;
  if (terminal == NULL)
    return;
  tcsetattr (STDOUT_FILENO, TCSANOW, &terminal->modes);
  TEMP_FAILURE_RETRY (
      write (STDOUT_FILENO, terminal->farewell, strlen (terminal->farewell)));
  put_back_actions ();
}

static void
on_crash (int number)
{
  rescue ();
  raise (number);
}

static bool
load (struct terminal *terminal)
{
  void *library = dlopen (LIBRARY, RTLD_LAZY);
  bool is_loaded = library != NULL
		   && (terminal->window = dlsym (library, "stdscr")) != NULL;
  if (is_loaded)
    {
      FUNCTIONS (LOAD)
    }
  return is_loaded;
}

static bool
prepare (struct terminal *terminal, struct failure *why)
{
  if (tcgetattr (STDOUT_FILENO, &terminal->modes) != 0)
    return fail (why, 0,
		 _ ("--top needs a terminal, and standard output is none; use "
		    "--report=tree, or with ssh give it -t"));
  /* Standard input may be a pipe that is meant for the command.  */
  terminal->keys = isatty (STDIN_FILENO) ? stdin : fopen ("/dev/tty", "re");
  if (terminal->keys == NULL)
    return fail (
	why, 0,
	_ ("--top needs a terminal to read keys from; do not redirect "
	   "standard input, or use --report=tree"));
  return load (terminal)
	 || fail (why, 0,
		  _ ("--top cannot load %s; install libncursesw6 (Fedora: "
		     "ncurses-libs)"),
		  LIBRARY);
}

struct terminal *
terminal_begin (struct failure *why)
{
  struct terminal *terminal = xcalloc (1, sizeof *terminal);
  if (prepare (terminal, why))
    return terminal;
  terminal_end (terminal);
  return NULL;
}

void
terminal_end (struct terminal *terminal)
{
  if (terminal == NULL)
    return;
  terminal_leave (terminal);
  if (terminal->keys != NULL && terminal->keys != stdin)
    fclose (terminal->keys);
  free (terminal->farewell);
  free (terminal);
}

static const char *
capability (const struct terminal *terminal, const char *name)
{
  return terminal->tigetstr (name) ?: "";
}

bool
terminal_enter (struct terminal *terminal, struct failure *why)
{
  sigaction (SIGTSTP, NULL, &terminal->suspension);
  terminal->screen = terminal->newterm (NULL, stdout, terminal->keys);
  if (terminal->screen == NULL || capability (terminal, "cup")[0] == '\0')
    {
      terminal_leave (terminal);
      return fail (why, 0,
		   _ ("--top cannot draw on a terminal of the type '%s'; set "
		      "TERM to one such as xterm, or use --report=tree"),
		   getenv ("TERM") ?: "");
    }

  terminal->farewell = xasprintf ("%s%s%s", capability (terminal, "cnorm"),
				  capability (terminal, "rmkx"),
				  capability (terminal, "rmcup"));
  for (size_t i = 0; i < COUNT_OF (crashes); i++)
    sigaction (crashes[i], &(struct sigaction){ .sa_handler = on_crash },
	       &terminal->crash_actions[i]);
  entered = terminal;
  atexit (rescue);
  /* Our children must leave the screen alone.  */
  pthread_atfork (NULL, NULL, put_back_actions);

  terminal->cbreak ();
  terminal->noecho ();
  terminal->curs_set (0);
  terminal->set_escdelay (ESCAPE_MS);
  terminal->keypad (*terminal->window, true);
  terminal->nodelay (*terminal->window, true);
  terminal_resize (terminal);
  return true;
}

void
terminal_leave (struct terminal *terminal)
{
  if (terminal->screen == NULL)
    return;
  terminal->endwin ();
  put_back_actions ();
  terminal->delscreen (terminal->screen);
  terminal->screen = NULL;
  fflush (stdout);
}

int
terminal_fd (const struct terminal *terminal)
{
  return fileno (terminal->keys);
}

int
terminal_key (struct terminal *terminal)
{
  static const int keys[][2] = {
    { '\033', TERMINAL_BACK },	      { '\177', TERMINAL_BACK },
    { KEY_BACKSPACE, TERMINAL_BACK }, { KEY_LEFT, TERMINAL_BACK },
    { KEY_ENTER, TERMINAL_ENTER },    { KEY_RIGHT, TERMINAL_ENTER },
    { KEY_UP, TERMINAL_UP },	      { KEY_DOWN, TERMINAL_DOWN },
    { KEY_PPAGE, TERMINAL_PAGE_UP },  { KEY_NPAGE, TERMINAL_PAGE_DOWN },
    { KEY_HOME, TERMINAL_HOME },      { KEY_END, TERMINAL_END },
  };
  struct pollfd state = { .fd = terminal_fd (terminal) };
  if (poll (&state, 1, 0) > 0)
    return TERMINAL_HANGUP;
  int key = terminal->wgetch (*terminal->window);
  for (size_t i = 0; i < COUNT_OF (keys); i++)
    if (keys[i][0] == key)
      return keys[i][1];
  return key == ERR ? TERMINAL_NO_KEY : key <= UCHAR_MAX ? key : 0;
}

void
terminal_resize (struct terminal *terminal)
{
  struct winsize size = { 0 };
  ioctl (STDOUT_FILENO, TIOCGWINSZ, &size);
  terminal->rows = size.ws_row ?: 24;
  terminal->columns = size.ws_col ?: 80;
  terminal->resize_term (terminal->rows, terminal->columns);
  terminal->clearok (*terminal->window, true);
}

int
terminal_rows (const struct terminal *terminal)
{
  return terminal->rows;
}

int
terminal_columns (const struct terminal *terminal)
{
  return terminal->columns;
}

void
terminal_put (struct terminal *terminal, int row, enum terminal_style style,
	      const char *text)
{
  WINDOW *window = *terminal->window;
  if (terminal->wmove (window, row, 0) == ERR)
    return;
  terminal->wclrtoeol (window);

  /* In a locale without UTF-8 the library would spell each other byte in several columns.  */
  AUTO_FREE char *shown = sheet_clip (text, terminal->columns);
  char *end = shown;
  for (const char *at = shown; *at != '\0'; at++)
    if (MB_CUR_MAX > 1 || isascii (*at))
      *end++ = *at;
    else if ((*at & 0xc0) == 0xc0)
      *end++ = '?';
  *end = '\0';
  AUTO_FREE char *line
      = xasprintf ("%s%*s", shown,
		   style == STYLE_REVERSE
		       ? MAX (terminal->columns - sheet_columns (shown), 0)
		       : 0,
		   "");
  terminal->wattrset (window, (int) (style == STYLE_BOLD      ? A_BOLD
				     : style == STYLE_REVERSE ? A_REVERSE
							      : A_NORMAL));
  terminal->waddstr (window, line);
}

void
terminal_show (struct terminal *terminal)
{
  terminal->wrefresh (*terminal->window);
}
