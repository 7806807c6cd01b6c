/* Text that takes the place of the rows: callers, lines, output or help.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef TOP_PANE_H
#define TOP_PANE_H 1

#include "report/section.h"

/* All zeros is an empty one.  */
struct pane
{
  /* Safe to show, and owned.  */
  VECTOR (char *) lines;
  /* The child that is making the text, or zero; and where it goes.  */
  pid_t child;
  FILE *result;
};

/* Each of these replaces what PANE has.  TEXT may hold any bytes.  */
extern void pane_clear (struct pane *pane);
extern void pane_set (struct pane *pane, const char *text);

/* For FUNCTION, in so many COLUMNS.  SECTION needs no sheet.  */
extern void pane_set_callers (struct pane *pane, struct section section,
			      uint32_t function, int columns);

/* The same, but by a child, since debug files can take longer to read than samples can wait.  */
extern void pane_start_lines (struct pane *pane, struct section section,
			      uint32_t function, int columns);

/* Take the child's text, and return true, if it has ended.  */
extern bool pane_collect (struct pane *pane);

#endif
