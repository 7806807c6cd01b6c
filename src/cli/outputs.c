/* The table of output formats.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "cli/outputs.h"

extern const struct output_format gmon_output, folded_output, report_output,
    annotate_output, flamegraph_output, pprof_output, firefox_output,
    gprofng_output, symbol_order_output, llvm_profile_output;

const struct output_format *const output_formats[] = {
  &gmon_output,		&folded_output,	    &report_output,
  &annotate_output,	&flamegraph_output, &pprof_output,
  &firefox_output,	&gprofng_output,    &symbol_order_output,
  &llvm_profile_output,
};

const size_t output_format_count = COUNT_OF (output_formats);
