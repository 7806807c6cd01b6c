/* How much of a saved profile gmon files can hold.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef FORMAT_GMON_COVERAGE_H
#define FORMAT_GMON_COVERAGE_H 1

#include "format/gmon/encode.h"

/* Return whether OBJECT is of a kind that gets files.  */
static inline bool
gmon_is_possible (const struct object *object)
{
  return object->build_id != NULL && object->segments.count != 0;
}

/* Fail if the profile of JOB would give no gmon file, or at SCALE one too large to
   read, and warn if it has much that gets none.  A live run has its own account of
   that.  */
extern bool gmon_check_coverage (const struct output_job *job,
				 const struct gmon_scale *scale,
				 struct failure *why);

#endif
