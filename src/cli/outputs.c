/* The table of output formats.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "cli/outputs.h"

#include <assert.h>
#include <string.h>

#include "annotate/annotate.h"
#include "format/folded.h"
#include "format/gmon/folder.h"
#include "format/gprofng/gprofng.h"
#include "format/llvm_profile.h"
#include "format/pprof/write.h"
#include "format/symbol_order.h"
#include "output/program.h"
#include "page/flamegraph.h"
#include "report/report.h"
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
  {
      .name = "report",
      .argument = N_ ("SECTIONS"),
      .doc = N_ ("Print a flat profile, a call graph and an index, or those "
		 "of flat,graph,index named"),
      .target = TO_STDOUT,
      .needs = NEED_SYMBOLS,
      .more_needs = report_needs,
      .check = report_check,
      .write = report_write,
  },
  {
      .name = "annotate",
      .argument = N_ ("SYMSPEC"),
      .doc
      = N_ ("Print the source of hot functions with the time of each line"),
      .target = TO_STDOUT,
      .needs = NEED_SYMBOLS,
      .more_needs = annotate_needs,
      .check = annotate_check,
      .write = annotate_write,
  },
  {
      .name = "flamegraph",
      .argument = N_ ("FILE"),
      .doc = N_ ("Write a flame graph as one HTML page"),
      .target = TO_FILE,
      .needs = NEED_STACKS | NEED_SYMBOLS,
      .check = flamegraph_check,
      .write = flamegraph_write,
  },
  {
      .name = "pprof",
      .argument = N_ ("FILE"),
      .doc = N_ ("Write the whole profile for pprof, or for -i"),
      .target = TO_FILE,
      .needs = NEED_SYMBOLS | NEED_LINES | NEED_IDS,
      .write = pprof_write,
  },
  {
      .name = "gprofng",
      .argument = N_ ("DIR.er"),
      .doc = N_ ("Write a gprofng experiment"),
      .target = TO_OTHER,
      .needs = NEED_SYMBOLS | NEED_IDS,
      .check = gprofng_check,
      .write = gprofng_write,
  },
  {
      .name = "symbol-order",
      .argument = N_ ("FILE"),
      .doc = N_ ("Write the hot functions in an order for the linker"),
      .target = TO_FILE,
      .needs = NEED_SYMBOLS,
      .check = program_check,
      .write = symbol_order_write,
  },
  {
      .name = "llvm-profile",
      .argument = N_ ("FILE"),
      .doc = N_ ("Write a sample profile for clang"),
      .target = TO_FILE,
      .needs = NEED_SYMBOLS | NEED_LINES,
      .check = program_check,
      .write = llvm_profile_write,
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
