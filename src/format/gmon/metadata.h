/* The JSON file that goes with a gmon file.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef FORMAT_GMON_METADATA_H
#define FORMAT_GMON_METADATA_H 1

#include "format/gmon/encode.h"

/* Write to STREAM what is known of OBJECT, whose part of the profile of JOB is
   FLAT, and which is at PATH.  PID is zero unless it is of one process.  */
extern void gmon_describe (FILE *stream, const struct output_job *job,
			   const struct object *object, const char *path,
			   uint32_t pid, const struct flat_object *flat,
			   const struct gmon_scale *scale);

/* Return whether NAME in the folder of JOB is such a file from this very run.  */
extern bool gmon_is_of_this_run (const struct output_job *job,
				 const char *name);

#endif
