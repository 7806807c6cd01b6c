/* The live view of --top: what it shows, and what the keys do.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "top/top.h"

#include "output/filterspec.h"
#include "top/draw.h"
#include "util/text.h"

#define OUTPUT_SIZE 32768

bool
top_begin (struct top *top, bool has_command, struct failure *why)
{
  top->terminal = terminal_begin (why);
  return top->terminal != NULL
	 && capture_begin (&top->capture, has_command, why);
}

void
top_end (struct top *top)
{
  terminal_end (top->terminal);
  capture_end (&top->capture);
  pane_clear (&top->pane);
  select_end (top->selected);
  filter_clear (&top->filter);
  free (top->board.items);
}

bool
top_enter (struct top *top, struct failure *why)
{
  capture_divert (&top->capture);
  if (!terminal_enter (top->terminal, why))
    {
      capture_release (&top->capture);
      return false;
    }
  draw_all (top);
  return true;
}

void
top_leave (struct top *top)
{
  pane_clear (&top->pane);
  terminal_leave (top->terminal);
  capture_release (&top->capture);
}

static void
narrow_to_scope (struct top *top)
{
  const struct profile *whole = top->whole;
  uint32_t pid = (uint32_t) (top->scope.key >> 32);
  uint32_t tid = (uint32_t) top->scope.key;
  AUTO_FREE bool *asked = top->filter.tasks;
  top->filter.tasks = xcalloc (whole->tasks.count, sizeof *asked);
  for (size_t i = 0; i < whole->tasks.count; i++)
    {
      const struct task *task = &whole->tasks.items[i];
      const char *name = top->scope_kind == BOARD_THREADS ? task->thread_name
							  : task->process_name;
      top->filter.tasks[i]
	  = (asked == NULL || asked[i]) && task->pid == pid
	    && (tid != 0 ? task->tid == tid
			 : strcmp (name ?: "?", top->scope.name) == 0);
    }
  text_append (&top->filter.text, " ",
	       xasprintf ("%s (%" PRIu32 ")", top->scope.name, tid ?: pid));
}

/* Make the rows anew, and keep the cursor on its thing if it follows that.  */
static void
make_board (struct top *top)
{
  bool has_key = top->is_following && top->cursor < top->board.count;
  uint64_t key = has_key ? top->board.items[top->cursor].key : 0;
  if (top->selected != NULL)
    board_make (&top->board, top->selected, top->kind, top->options.inlines);
  board_sort (&top->board, top->order);
  top->cursor = has_key ? MIN (top->cursor, MAX (top->board.count, 1) - 1) : 0;
  for (size_t i = 0; has_key && i < top->board.count; i++)
    if (top->board.items[i].key == key)
      top->cursor = i;
}

static struct section
section_of (const struct top *top)
{
  return (struct section){ .options = &top->options,
			   .binaries = top->binaries,
			   .profiles[AFTER] = top->selected,
			   .row_limit = MAX (top_body_rows (top), 8) - 2 };
}

/* Bring the text of the pane up to date, unless that takes a child.  */
static void
fill_pane (struct top *top)
{
  AUTO_FREE char *output = top->mode == TOP_OUTPUT
			       ? capture_tail (&top->capture, OUTPUT_SIZE)
			       : NULL;
  if (output != NULL)
    pane_set (&top->pane, output);
  else if (top->mode == TOP_CALLERS && top->selected->is_flat)
    pane_set (
	&top->pane,
	_ ("gmon files hold no stacks; --report=graph shows their callers."));
  else if (top->mode == TOP_CALLERS)
    pane_set_callers (&top->pane, section_of (top), top->function,
		      terminal_columns (top->terminal));
  else if (top->mode == TOP_HELP)
    pane_set (
	&top->pane,
	_ ("f, p, t         functions, processes or threads\n"
	   "Up, Down, j, k  choose a row; also Page Up, Page Down, Home and "
	   "End\n"
	   "Enter           the callers of a function, or the functions of a "
	   "task\n"
	   "c, l            the callers or the hot lines of a function\n"
	   "Esc             back\n"
	   "s               sort by self, total or name\n"
	   "m               the next metric, with --wall or several -e\n"
	   "Space           hold the view; sampling goes on\n"
	   "o               the output of the command, and our warnings\n"
	   "Ctrl-L          draw the screen again\n"
	   "q               end the run and any command, and write the "
	   "outputs\n"));
}

static void
select_anew (struct top *top)
{
  if (top->whole == NULL)
    return;
  select_end (top->selected);
  filter_clear (&top->filter);
  top->filter = filterspec_make (top->whole, &top->options, false);
  if (top->scope.name != NULL)
    narrow_to_scope (top);
  top->selection.filter = top->filter;
  top->selected = select_begin (top->whole, &top->selection);
  make_board (top);
}

void
top_refresh (struct top *top)
{
  fill_pane (top);
  draw_all (top);
}

void
top_choose (struct top *top, const struct profile *whole)
{
  top->whole = whole;
  select_anew (top);
}

void
top_resize (struct top *top)
{
  terminal_resize (top->terminal);
  top_refresh (top);
}

static void
set_mode (struct top *top, enum top_mode mode)
{
  pane_clear (&top->pane);
  top->mode = mode;
  top->first_line = mode == TOP_OUTPUT ? SIZE_MAX : 0;
  if (mode == TOP_LINES)
    pane_start_lines (&top->pane, section_of (top), top->function,
		      terminal_columns (top->terminal));
}

/* Show the board of KIND, within SCOPE unless that is NULL.  */
static void
set_board (struct top *top, enum board_kind kind,
	   const struct board_row *scope)
{
  top->scope = scope != NULL ? *scope : (struct board_row){ 0 };
  top->scope_kind = top->kind;
  top->kind = kind;
  top->is_following = false;
  set_mode (top, TOP_BOARD);
  select_anew (top);
}

/* Open the row in hand, or the function that is open already, in MODE.  */
static void
open_row (struct top *top, enum top_mode mode)
{
  bool has_row = top->mode == TOP_BOARD && top->cursor < top->board.count;
  if (has_row && top->kind != BOARD_FUNCTIONS)
    set_board (top, BOARD_FUNCTIONS, &top->board.items[top->cursor]);
  else if (has_row || top->mode == TOP_CALLERS || top->mode == TOP_LINES)
    {
      top->function = has_row ? (uint32_t) top->board.items[top->cursor].key
			      : top->function;
      top->is_following = true;
      set_mode (top, mode);
    }
}

static void
go_back (struct top *top)
{
  if (top->mode != TOP_BOARD)
    set_mode (top, TOP_BOARD);
  else
    set_board (top, top->scope.name != NULL ? top->scope_kind : top->kind,
	       NULL);
}

static void
move (struct top *top, int key)
{
  size_t body = top_body_rows (top);
  bool is_board = top->mode == TOP_BOARD;
  size_t last = is_board ? MAX (top->board.count, 1) - 1
			 : MAX (top->pane.lines.count, body) - body;
  size_t *place = is_board ? &top->cursor : &top->first_line;
  size_t step = key == TERMINAL_HOME || key == TERMINAL_END	       ? last
		: key == TERMINAL_PAGE_UP || key == TERMINAL_PAGE_DOWN ? body
								       : 1;
  size_t from = MIN (*place, last);
  *place
      = key == TERMINAL_UP || key == TERMINAL_PAGE_UP || key == TERMINAL_HOME
	    ? from - MIN (from, step)
	    : MIN (from + step, last);
  if (is_board)
    top->is_following = key != TERMINAL_HOME;
}

static void
next_order (struct top *top)
{
  top->order = (top->order + 1) % ORDERS;
  top->order += top->order == ORDER_TOTAL && top->kind != BOARD_FUNCTIONS;
  top->is_following = false;
  make_board (top);
}

static void
next_metric (struct top *top)
{
  if (top->whole == NULL)
    return;
  top->selection.metric
      = (uint32_t) ((top->selection.metric + 1) % top->whole->metrics.count);
  select_anew (top);
  set_mode (top, top->mode);
}

static void
take_key (struct top *top, int key)
{
  if (key == 'f' || key == 'p'
      || (key == 't' && (top->whole == NULL || !top->whole->is_flat)))
    set_board (top,
	       key == 'f'   ? BOARD_FUNCTIONS
	       : key == 'p' ? BOARD_PROCESSES
			    : BOARD_THREADS,
	       NULL);
  else if (key == 'c' || key == 'l' || key == TERMINAL_ENTER)
    open_row (top, key == 'l' ? TOP_LINES : TOP_CALLERS);
  else if (key == TERMINAL_BACK)
    go_back (top);
  else if (key == 'j' || key == 'k')
    move (top, key == 'j' ? TERMINAL_DOWN : TERMINAL_UP);
  else if (key >= TERMINAL_UP && key <= TERMINAL_END)
    move (top, key);
  else if (key == 's')
    next_order (top);
  else if (key == 'm')
    next_metric (top);
  else if (key == ' ')
    top->is_paused = top->is_live && !top->is_paused;
  else if (key == 'o' || key == '?' || key == 'h')
    set_mode (top, key == 'o' ? TOP_OUTPUT : TOP_HELP);
  else if (key == '\f')
    terminal_resize (top->terminal);
}

bool
top_take_input (struct top *top)
{
  bool has_changed = pane_collect (&top->pane);
  for (int key; (key = terminal_key (top->terminal)) != TERMINAL_NO_KEY;
       has_changed = true)
    if (key == 'q' || key == 'Q' || key == TERMINAL_HANGUP)
      return true;
    else
      take_key (top, key);
  if (has_changed)
    top_refresh (top);
  return false;
}
