/* A folder of gmon files, which runs may share.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef FORMAT_GMON_FOLDER_H
#define FORMAT_GMON_FOLDER_H 1

#include "output/output.h"

/* Return whether OBJECT is of a kind that gets files.  */
static inline bool
gmon_is_possible (const struct object *object)
{
  return object->build_id != NULL && object->segments.count != 0;
}

extern bool gmon_write (const struct output_job *job, struct failure *why);

#endif
