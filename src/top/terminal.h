/* The whole screen and its keys, through ncurses.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef TOP_TERMINAL_H
#define TOP_TERMINAL_H 1

#include "util/failure.h"

/* Any other key is its byte.  */
enum terminal_key
{
  TERMINAL_NO_KEY = -1,
  TERMINAL_ENTER = '\n',
  TERMINAL_BACK = 256,
  TERMINAL_UP,
  TERMINAL_DOWN,
  TERMINAL_PAGE_UP,
  TERMINAL_PAGE_DOWN,
  TERMINAL_HOME,
  TERMINAL_END,
  /* The terminal has gone.  */
  TERMINAL_HANGUP
};

enum terminal_style
{
  STYLE_PLAIN,
  STYLE_BOLD,
  STYLE_REVERSE
};

/* Return the terminal of standard output, which is not changed yet; or NULL if it will not do.  There can
   be only one.  Release it with terminal_end, which accepts NULL.  */
extern struct terminal *terminal_begin (struct failure *why);
extern void terminal_end (struct terminal *terminal);

/* Take the screen over, and give it back.  That also happens if we exit, crash or are suspended.  */
extern bool terminal_enter (struct terminal *terminal, struct failure *why);
extern void terminal_leave (struct terminal *terminal);

/* Return the descriptor that is readable when a key waits, and that key.  */
extern int terminal_fd (const struct terminal *terminal);
extern int terminal_key (struct terminal *terminal);

/* Learn the size again, and draw everything anew the next time.  */
extern void terminal_resize (struct terminal *terminal);

extern int terminal_rows (const struct terminal *terminal);
extern int terminal_columns (const struct terminal *terminal);

/* Make ROW the safe TEXT, or as much as fits; and show all rows as they have been made.  */
extern void terminal_put (struct terminal *terminal, int row,
			  enum terminal_style style, const char *text);
extern void terminal_show (struct terminal *terminal);

#endif
