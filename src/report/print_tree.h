/* The sections tree and callers.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef REPORT_PRINT_TREE_H
#define REPORT_PRINT_TREE_H 1

#include "report/section.h"

extern size_t print_tree (const struct section *section);
extern size_t print_callers (const struct section *section);

/* The second, without its title and legend, for the one FUNCTION of a section that has no baseline.  */
extern void print_callers_of (const struct section *section,
			      uint32_t function);

#endif
