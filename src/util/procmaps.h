/* The lines of /proc/PID/maps.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef UTIL_PROCMAPS_H
#define UTIL_PROCMAPS_H 1

#include "util/system.h"

struct procmaps_entry
{
  uint64_t start_pc;
  uint64_t size;
  uint64_t offset;
  /* The major number is in the high half.  */
  uint64_t device;
  uint64_t inode;
  bool is_code;
  /* It points into the text, and may be empty.  */
  const char *path;
};

/* Fill *ENTRY from the next line of *TEXT, which is cut up and moved on, and
   may be NULL.  Return false at the end.  */
extern bool procmaps_next (char **text, struct procmaps_entry *entry);

#endif
