/* The flat profile of a report.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef REPORT_PRINT_FLAT_H
#define REPORT_PRINT_FLAT_H 1

#include "output/sheet.h"
#include "report/view.h"

/* Print the flat profile, and the counts of basic blocks if there are any.  */
extern void print_flat (struct sheet *sheet, const struct view *view);

/* Say what METRIC counts, and how much of it there is.  */
extern void print_scale (const struct sheet *sheet,
			 const struct metric *metric);

#endif
