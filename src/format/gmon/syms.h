/* The table of symbols that gprof reads with -S.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef FORMAT_GMON_SYMS_H
#define FORMAT_GMON_SYMS_H 1

#include "store/binary.h"

/* Write to STREAM a name for all the code of BINARY, in the manner of nm -n.  It
   does not depend on any samples, so runs can share it.  */
extern void gmon_list_symbols (FILE *stream, struct binary *binary);

#endif
