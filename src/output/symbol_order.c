/* The output of --symbol-order.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "output/symbol_order.h"

bool
symbol_order_write (const struct output_job *job, struct failure *why)
{
  (void) job;
  return fail (why, 0, "--symbol-order is not built yet");
}
