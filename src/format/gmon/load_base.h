/* What the addresses in a gmon file of elfutils' eu-stackprof count from.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef FORMAT_GMON_LOAD_BASE_H
#define FORMAT_GMON_LOAD_BASE_H 1

#include "format/gmon/records.h"
#include "store/binary.h"

/* They count from the start of a module of libdwfl.  For a binary that was mapped
   at a process's first sample that is its first page, unless it has fixed addresses,
   which are kept.  For one that came later, by exec or dlopen, it is its first page
   of code.  Nothing in the file says which, so the code is asked.

   Return what to add to the addresses in FILE, which is sound, to get those of the
   link of BINARY.  Warn if that is in doubt.  */
extern uint64_t load_base_find (const struct records_file *file,
				struct binary *binary);

#endif
