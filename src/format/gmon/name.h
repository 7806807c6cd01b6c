/* The names of the files in a gmon folder.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef FORMAT_GMON_NAME_H
#define FORMAT_GMON_NAME_H 1

#include "util/system.h"

/* The parts of gmon.BUILDID[.pid-PID][.NUMBER].EXTENSION.  */
struct gmon_name
{
  char build_id[NAME_MAX + 1];
  /* Zero where absent.  */
  uint32_t pid;
  uint32_t number;
  const char *extension;
  /* Whether that is of a file that goes with an .out file.  */
  bool is_companion;
};

struct gmon_name_text
{
  char text[2 * NAME_MAX];
};

/* Fill *NAME from the base name TEXT, which it borrows, if that has this form.  */
extern bool gmon_name_parse (const char *text, struct gmon_name *name);

extern struct gmon_name_text gmon_name_format (const char *build_id,
					       uint32_t pid, uint32_t number,
					       const char *extension);

/* Return whether TEXT is a number of at most nine digits; if so set *NUMBER.  */
extern bool gmon_name_number (const char *text, uint32_t *number);

#endif
