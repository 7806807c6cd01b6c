/* The output of --pprof.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef FORMAT_PPROF_WRITE_H
#define FORMAT_PPROF_WRITE_H 1

#include "output/output.h"

extern bool pprof_write (const struct output_job *job, struct failure *why);

#endif
