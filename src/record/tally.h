/* Completing a run's profile and report from the kernel's own counts.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef RECORD_TALLY_H
#define RECORD_TALLY_H 1

#include "record/state.h"

/* Read the totals of the events; and after that, complete the profile.  The second may be done in
   a forked copy.  */
extern void tally_read (struct recorder *recorder);
extern void tally_profile (struct recorder *recorder);

/* Do both and complete the report, once sampling has stopped and all records have been taken.  */
extern void tally_finish (struct recorder *recorder);

#endif
