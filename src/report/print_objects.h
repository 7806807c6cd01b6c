/* The section objects.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef REPORT_PRINT_OBJECTS_H
#define REPORT_PRINT_OBJECTS_H 1

#include "report/section.h"

extern size_t print_objects (const struct section *section);

#endif
