/* The options that choose and shape outputs.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef CLI_OPTIONS_OUTPUT_H
#define CLI_OPTIONS_OUTPUT_H 1

#include <argp.h>

#include "output/destination.h"

/* Return the parser for them, whose input is a struct plan.  Its rows come
   from the table of formats.  The caller frees those.  */
extern struct argp options_output_parser (void);

#endif
