/* The section lines.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef REPORT_PRINT_LINES_H
#define REPORT_PRINT_LINES_H 1

#include "report/section.h"

extern size_t print_lines (const struct section *section);

/* The same, without its title and legend, for the one real FUNCTION of a section that has no
   baseline.  */
extern void print_lines_of (const struct section *section, uint32_t function);

#endif
