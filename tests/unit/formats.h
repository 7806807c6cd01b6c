/* Finding an output format in the table.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef UNIT_FORMATS_H
#define UNIT_FORMATS_H 1

#include "check.h"
#include "cli/outputs.h"

static inline const struct output_format *
format_called (const char *name)
{
  size_t i = 0;
  while (strcmp (output_formats[i]->name, name) != 0)
    assert_true (++i < output_format_count);
  return output_formats[i];
}

#endif
