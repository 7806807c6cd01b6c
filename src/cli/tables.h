/* The tables that end a run.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef CLI_TABLES_H
#define CLI_TABLES_H 1

#include "cli/results.h"
#include "collect/account.h"
#include "profile/profile.h"

/* Print the samples of each process, and those of each build-id.  */
extern void tables_processes (const struct account *account);
extern void tables_build_ids (const struct results *results);

/* Print the line of totals that ends the first.  */
extern void tables_total (const struct profile *profile,
			  const struct account *account);

#endif
