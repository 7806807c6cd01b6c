/* The tables of a report that compare the ranks of a parallel job.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef REPORT_RANKS_H
#define REPORT_RANKS_H 1

#include "output/sheet.h"
#include "report/view.h"

/* Print the least, mean and greatest times, if VIEW has several ranks.  */
extern void ranks_print (const struct sheet *sheet, const struct view *view);

#endif
