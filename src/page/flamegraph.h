/* The output of --flamegraph.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef PAGE_FLAMEGRAPH_H
#define PAGE_FLAMEGRAPH_H 1

#include "output/output.h"

extern bool flamegraph_check (const struct output_job *job,
			      struct failure *why);
extern bool flamegraph_write (const struct output_job *job,
			      struct failure *why);

#endif
