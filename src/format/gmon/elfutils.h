/* What the gmon files of elfutils' eu-stackprof count.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef FORMAT_GMON_ELFUTILS_H
#define FORMAT_GMON_ELFUTILS_H 1

#include "format/gmon/records.h"
#include "profile/profile.h"

/* Such a file has the start of its -e, or "ticks", as its dimension, and either a
   frequency or a period as its rate.  */
struct elfutils_event
{
  bool is_time;
  /* The weight of a count.  */
  uint64_t unit;
  /* As we would call the event.  */
  char name[80];
};

/* Fill *RESULT if FIRST, the first histogram of a file that is not ours, is of
   that kind.  EVENT is what its JSON file says, if anything.  */
extern bool elfutils_read_event (const struct records_histogram *first,
				 const struct metric *event,
				 struct elfutils_event *result);

#endif
