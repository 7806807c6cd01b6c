/* What the gmon files of elfutils' eu-stackprof count.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef FORMAT_GMON_ELFUTILS_H
#define FORMAT_GMON_ELFUTILS_H 1

#include "format/gmon/records.h"
#include "profile/profile.h"

/* Such a file has the start of its -e, or "ticks", as its dimension, and either
   a frequency or a period as its rate.  If FIRST, the first histogram of a file
   that is not ours, is of that kind, complete *METRIC, which has what any JSON
   file says.  Its period is the weight of a count, and STRINGS keeps its
   name.  */
extern bool elfutils_read_metric (const struct records_histogram *first,
				  struct metric *metric,
				  struct intern *strings);

#endif
