/* The table of output formats.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "output/table.h"

#include <assert.h>
#include <string.h>

#include "output/folded.h"
#include "output/gmon/folder.h"
#include "util/i18n.h"

const struct output_format output_formats[] = {
  {
      .name = "gmon",
      .key = 'g',
      .doc = N_ ("Write gmon.BUILDID.out, .exe and .json for each binary"),
      .target = TO_FOLDER,
      .write = gmon_write,
  },
  {
      .name = "folded",
      .argument = N_ ("FILE"),
      .doc = N_ ("Write one line for each distinct stack"),
      .target = TO_FILE,
      .needs = NEED_STACKS | NEED_SYMBOLS,
      .write = folded_write,
  },
};

const size_t output_format_count = COUNT_OF (output_formats);

const struct output_format *
output_format_called (const char *name)
{
  size_t i = 0;
  while (i + 1 < output_format_count
	 && strcmp (output_formats[i].name, name) != 0)
    i++;
  assert (strcmp (output_formats[i].name, name) == 0);
  return &output_formats[i];
}
