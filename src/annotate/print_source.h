/* Printing a function as source.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef ANNOTATE_PRINT_SOURCE_H
#define ANNOTATE_PRINT_SOURCE_H 1

#include "annotate/page.h"

/* Sort the COUNT LINES by body, file and number.  */
extern void print_source_sort (struct body_line *lines, size_t count);

/* Print the COUNT sorted LINES, which are all those of BODY.  */
extern void print_source (struct page *page, const struct body *body,
			  const struct body_line *lines, size_t count);

#endif
