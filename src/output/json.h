/* Writing JSON that is too large to build first.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef OUTPUT_JSON_H
#define OUTPUT_JSON_H 1

#include "util/system.h"

/* Write TEXT, escaped as for a terminal, as a string that may also stand in a page.  */
extern void json_put_text (FILE *stream, const char *text);

/* Write BEFORE, unless that is zero, and then NUMBER.  */
extern void json_put_number (FILE *stream, char before, int64_t number);

#endif
