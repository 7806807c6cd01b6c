/* The call paths that lead to waits and to tracepoints.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef ANALYSIS_PATHS_H
#define ANALYSIS_PATHS_H 1

#include "profile/profile.h"

/* The process and the innermost user frames that some stacks share.  */
struct path
{
  /* Such as "psql: [blocked: poll] <- poll <- pqSocketCheck".  It may hold any bytes.  */
  const char *text;
  uint64_t weight;
};

/* The heaviest comes first.  */
struct paths
{
  VECTOR (struct path);
  struct intern texts;
};

/* Waits, switches and tracepoints all end in the same few frames, so self figures do not tell whose
   they are.  Fill *PATHS with those of the selection PROFILE, which has names; other
   metrics have none.  Release it with paths_end.  */
extern void paths_begin (struct paths *paths, const struct profile *profile,
			 bool inlines);
extern void paths_end (struct paths *paths);

/* Return a sentence on the idle threads that the selection PROFILE leaves out, or NULL.
   The caller frees it.  */
extern char *paths_describe_idle (const struct profile *profile);

#endif
