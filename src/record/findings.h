/* The account of a run: what was seen, what was not, and why.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef RECORD_FINDINGS_H
#define RECORD_FINDINGS_H 1

#include "record/recorder.h"

/* Print it for SESSION, which has run.  What makes the figures wrong or empty is
   a warning, which --quiet leaves.  */
extern void summary_print (const struct session *session);

#endif
