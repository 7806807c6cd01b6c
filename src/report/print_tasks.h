/* The sections processes and threads.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef REPORT_PRINT_TASKS_H
#define REPORT_PRINT_TASKS_H 1

#include "report/section.h"

extern size_t print_processes (const struct section *section);

/* Its profiles have stacks.  */
extern size_t print_threads (const struct section *section);

#endif
