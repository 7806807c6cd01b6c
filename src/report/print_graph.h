/* The call graph of a report, and its index.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef REPORT_PRINT_GRAPH_H
#define REPORT_PRINT_GRAPH_H 1

#include "output/sheet.h"
#include "report/view.h"

extern void print_graph (struct sheet *sheet, const struct view *view);
extern void print_index (const struct sheet *sheet, const struct view *view);

#endif
