/* What the gmon files of elfutils' eu-stackprof count, and from which address.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef FORMAT_GMON_ELFUTILS_H
#define FORMAT_GMON_ELFUTILS_H 1

#include "format/gmon/records.h"
#include "profile/profile.h"
#include "store/binary.h"

/* Such a file has the start of its -e, or "ticks", as its dimension, and either
   a frequency or a period as its rate.  If FIRST, the first histogram of a file
   that is not ours, is of that kind, complete *METRIC, which has what any JSON
   file says.  Its period is the weight of a count, and STRINGS keeps its
   name.  */
extern bool elfutils_read_metric (const struct records_histogram *first,
				  struct metric *metric,
				  struct intern *strings);

/* Addresses count from the start of a module of libdwfl.  For a binary that was mapped
   at a process's first sample that is its first page, unless it has fixed addresses,
   which are kept.  For one that came later, by exec or dlopen, it is its first page
   of code.  Nothing in the file says which, so the code is asked.

   Return what to add to the addresses in FILE, which is sound, to get those of the
   link of BINARY.  Warn if that is in doubt.  */
extern uint64_t elfutils_load_base (const struct records_file *file,
				    struct binary *binary);

#endif
