/* Printing a function as instructions.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef ANNOTATE_PRINT_ASSEMBLY_H
#define ANNOTATE_PRINT_ASSEMBLY_H 1

#include "annotate/page.h"

/* Print the rows of the page's listing, below their source lines if
   WITH_LINES.  */
extern void print_assembly (struct page *page, bool with_lines);

#endif
