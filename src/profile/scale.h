/* Scaling up a profile of an event that was counted only some of the time.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef PROFILE_SCALE_H
#define PROFILE_SCALE_H 1

#include "profile/profile.h"

/* Multiply the weights of METRIC in PROFILE, which has no arcs, by FACTOR if that is
   above one.  The numbers of samples stay, so it no longer has a fixed period.  */
extern void scale_profile (struct profile *profile, uint32_t metric,
			   double factor);

#endif
