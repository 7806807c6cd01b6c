/* CPython's tables from instructions to lines.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef RUNTIME_CPYTHON_LINES_H
#define RUNTIME_CPYTHON_LINES_H 1

#include "util/cursor.h"

/* Return the line of the instruction at OFFSET bytes, in code of 3.MINOR that starts at
   FIRST_LINE and has TABLE; or zero if it has none.  */
extern uint32_t cpython_lines_find (unsigned minor, struct cursor table,
				    uint32_t first_line, int64_t offset);

#endif
