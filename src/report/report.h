/* The output of --report.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef REPORT_REPORT_H
#define REPORT_REPORT_H 1

#include "output/output.h"

enum report_section
{
  REPORT_FLAT = 1,
  REPORT_GRAPH = 2,
  REPORT_INDEX = 4
};

/* Return the sections that the LIST names, or zero if it names anything else.  */
extern unsigned report_sections (const char *list);

extern unsigned report_needs (const struct output_options *options);
extern bool report_check (const struct output_job *job, struct failure *why);
extern bool report_write (const struct output_job *job, struct failure *why);

#endif
