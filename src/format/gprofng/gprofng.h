/* The output of --gprofng.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef FORMAT_GPROFNG_GPROFNG_H
#define FORMAT_GPROFNG_GPROFNG_H 1

#include "output/output.h"

extern bool gprofng_check (const struct output_job *job, struct failure *why);
extern bool gprofng_write (const struct output_job *job, struct failure *why);

#endif
