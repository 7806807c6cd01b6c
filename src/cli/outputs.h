/* The table of output formats.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef CLI_OUTPUTS_H
#define CLI_OUTPUTS_H 1

#include "output/output.h"

/* Outputs are written in this order.  */
extern const struct output_format *const output_formats[];
extern const size_t output_format_count;

#endif
