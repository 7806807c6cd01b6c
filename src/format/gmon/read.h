/* Reading a gmon file together with the files beside it.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef FORMAT_GMON_READ_H
#define FORMAT_GMON_READ_H 1

#include "format/gmon/records.h"
#include "input/sum.h"

/* Add FILE, which records_recognize has accepted, to SUM.  */
extern bool gmon_read (struct sum *sum, struct records_file *file,
		       struct failure *why);

#endif
