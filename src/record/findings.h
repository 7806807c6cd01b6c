/* What the account of a run means: what was seen, what was not, and why.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef RECORD_FINDINGS_H
#define RECORD_FINDINGS_H 1

#include "record/run.h"
#include "util/log.h"

/* One translated sentence: CAUSE and then, after "; ", any CURE.  Paths in it
   may hold any bytes.  What makes the figures wrong or empty is a
   LOG_WARNING.  */
struct finding
{
  enum log_level level;
  char *cause;
  /* NULL if there is nothing to be done.  */
  const char *cure;
};

/* All zeros is none.  Release them with findings_clear.  */
struct findings
{
  VECTOR (struct finding);
};

/* Add to OUT what there is to say of REPORT, in the order to say it in.
   PROFILE is selected from the run's, with whatever names it is to get.  */
extern void findings_make (const struct run_report *report,
			   const struct profile *profile,
			   struct findings *out);
extern void findings_clear (struct findings *findings);

#endif
