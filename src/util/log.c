/* Messages on standard error.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "util/log.h"

#include <sys/ioctl.h>

#include "util/text_safe.h"

/* Longer messages are cut; formatting them must not need the heap.  */
#define LINE_LIMIT 8192

struct log_settings log_settings = { .failure_status = EXIT_FAILURE };

bool
log_has_colour (FILE *stream)
{
  const char *no_colour = getenv ("NO_COLOR");
  const char *terminal = getenv ("TERM");
  return isatty (fileno (stream))
	 && (no_colour == NULL || no_colour[0] == '\0')
	 && (terminal == NULL || strcmp (terminal, "dumb") != 0);
}

void
log_flush (void)
{
  fflush (stderr);
}

void
log_clear_status (void)
{
  if (!log_settings.status_shown)
    return;
  log_settings.status_shown = false;
  fputs ("\r\033[K", stderr);
  log_flush ();
}

/* Print a line, after the program's name and KIND unless that is NULL.  */
static void
print_line (const char *kind, const char *line)
{
  log_clear_status ();

  /* Both streams may go to one place, where a line must not part another.  */
  fflush (stdout);
  if (kind != NULL)
    fprintf (stderr, "%s: %s", PACKAGE_NAME, kind);
  text_print (stderr, line);
  putc ('\n', stderr);
  if (!log_settings.is_buffered)
    log_flush ();
}

void
log_line (enum log_level level, const char *format, ...)
{
  if (!log_wants (level))
    return;
  char line[LINE_LIMIT];
  FORMAT_ARGUMENTS (line, sizeof line, format);
  print_line (level == LOG_ERROR     ? ""
	      : level == LOG_WARNING ? _ ("warning: ")
				     : NULL,
	      line);
  if (level <= LOG_NORMAL)
    log_flush ();
}

void
log_heading (const char *format, ...)
{
  if (!log_wants (LOG_NORMAL))
    return;
  char line[LINE_LIMIT];
  FORMAT_ARGUMENTS (line, sizeof line, format);
  print_line (NULL, "");
  bool is_bold = log_has_colour (stderr);
  fputs (is_bold ? "\033[1m" : "", stderr);
  text_print (stderr, line);
  fputs (is_bold ? "\033[m\n" : "\n", stderr);
  log_flush ();
}

int
log_failure (const struct failure *why)
{
  log_error ("%s", why->message);
  return log_settings.failure_status;
}

void
log_trace (enum log_trace stage, const char *format, ...)
{
  static const char *const names[]
      = { "",	      "topology",    "cycles",
	  "",	      "tally",	     "arc-order",
	  "records",  "symbols",     "static-calls",
	  "lookups",  "propagation", "blocks",
	  "symspecs", "annotation" };
  if (!log_traces (stage))
    return;
  log_clear_status ();
  fprintf (stderr, "[%s] ", names[__builtin_ctz (stage)]);
  char line[LINE_LIMIT];
  FORMAT_ARGUMENTS (line, sizeof line, format);
  print_line (NULL, line);
}

void
log_status (const char *format, ...)
{
  /* A job in the background must leave the terminal alone.  */
  struct winsize window;
  if (!log_wants (LOG_NORMAL)
      || ioctl (STDERR_FILENO, TIOCGWINSZ, &window) != 0
      || tcgetpgrp (STDERR_FILENO) != getpgrp ())
    return;

  /* A line that wraps could not be erased.  */
  char line[256];
  size_t room = window.ws_col ?: 80;
  FORMAT_ARGUMENTS (line, MIN (room, sizeof line), format);

  putc ('\r', stderr);
  text_print (stderr, line);
  fputs ("\033[K", stderr);
  log_settings.status_shown = true;
  log_flush ();
}
