/* The output of --annotate.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef ANNOTATE_ANNOTATE_H
#define ANNOTATE_ANNOTATE_H 1

#include "output/output.h"

extern bool annotate_check (const struct output_job *job, struct failure *why);
extern unsigned annotate_needs (const struct output_options *options);
extern bool annotate_write (const struct output_job *job, struct failure *why);

#endif
