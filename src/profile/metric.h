/* What the weights of a profile measure, and when two measure the same.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef PROFILE_METRIC_H
#define PROFILE_METRIC_H 1

#include "profile/profile.h"

/* Ends the name of an event whose weights are samples of unknown periods.  */
#define METRIC_SAMPLES_SUFFIX "-samples"

struct metric_name
{
  char text[640];
};

/* Return EVENT with its strings in PROFILE.  */
extern struct profile_event metric_copy (struct profile *profile,
					 const struct profile_event *event);

/* Return PROFILE's copy of UNIT, as a file spells it, for an event's UNIT.  */
extern const char *metric_unit (struct profile *profile, const char *unit);

/* Return whether EVENT is time spent on a CPU, rather than waiting, say.  */
extern bool metric_is_cpu_time (const struct profile_event *event);

/* Return whether EVENT is CPU time or a number of events, as all that we sample is.
   Outputs must say what any other is.  */
extern bool metric_is_native (const struct profile_event *event);

/* Return the WORDS that follow the PMU's name in libpfm4's reading of an event, in
   lower case and without those that have no say in what is counted.  */
extern struct metric_name metric_encoding (const char *words);

/* Return a name that tells EVENT from every other, which a stored NAME may not:
   it can lack a raw code, a unit mask or a modifier.  The result is empty for a
   raw event whose code was not kept.  */
extern struct metric_name metric_name (const struct profile_event *event);

/* The same for people, with any unit.  */
extern struct metric_name metric_label (const struct profile_event *event);

/* Return whether the weights of A and B may be summed or compared.  */
extern bool metric_is_same (const struct profile_event *a,
			    const struct profile_event *b);

/* Return whether A and B are known to cover different ones of user, kernel and
   hypervisor code.  */
extern bool metric_modes_differ (const struct profile_event *a,
				 const struct profile_event *b);

#endif
