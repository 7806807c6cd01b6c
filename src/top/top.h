/* The live view of --top: what it shows, and what the keys do.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef TOP_TOP_H
#define TOP_TOP_H 1

#include "top/state.h"

/* TOP has its first part set, and the rest zero.  Check that it can be shown, without changing the
   terminal.  Either way, release it with top_end.  */
extern bool top_begin (struct top *top, bool has_command, struct failure *why);
extern void top_end (struct top *top);

/* Take the screen, and give it back with the output that was held.  */
extern bool top_enter (struct top *top, struct failure *why);
extern void top_leave (struct top *top);

/* From the next refresh on show WHOLE, which has names, and must stay as it is until the next call or top_end.  Each must have
   the functions of the one before.  */
extern void top_choose (struct top *top, const struct profile *whole);

/* Draw it again, as the status has changed or the terminal's size may have.  */
extern void top_refresh (struct top *top);
extern void top_resize (struct top *top);

/* Take any keys, and any text that a child has made.  Return whether the user has quit.  */
extern bool top_take_input (struct top *top);

#endif
