/* The output of --symbol-order.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef FORMAT_SYMBOL_ORDER_H
#define FORMAT_SYMBOL_ORDER_H 1

#include "output/output.h"

extern bool symbol_order_write (const struct output_job *job,
				struct failure *why);

#endif
