/* Where the chosen outputs go.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef OUTPUT_DESTINATION_H
#define OUTPUT_DESTINATION_H 1

#include "output/output.h"

/* Set FORMAT and ARGUMENT, and leave the rest zero.  */
struct destination
{
  const struct output_format *format;
  const char *argument;

  /* The folder of the output, or the one that holds its file.  */
  struct folder folder;
  /* Whether the file is a pipe or a device, which cannot be replaced.  */
  bool is_special;
  /* That file, from when it could first be opened until it is written.  */
  FILE *stream;
};

/* Check all that can be checked before there is a profile.  Either way,
   release DESTINATION with destination_close.  */
extern bool destination_open (struct destination *destination,
			      const struct output_options *options,
			      const struct profile *baseline,
			      struct failure *why);
extern void destination_close (struct destination *destination);

static inline unsigned
destination_needs (const struct destination *destination)
{
  const struct output_format *format = destination->format;
  return format->needs
	 | (format->argument_needs != NULL && destination->argument != NULL
		? format->argument_needs (destination->argument)
		: 0);
}

/* Return whether the output goes to standard output.  */
extern bool destination_is_stdout (const struct destination *destination);

/* Return whether it goes to that or another descriptor that we were given.  */
extern bool destination_is_descriptor (const struct destination *destination);

/* Write the output.  JOB gives the options, the profile and the binaries.  */
extern bool destination_write (struct destination *destination,
			       struct output_job job, struct failure *why);

/* All the outputs of a run.  */
struct plan
{
  /* In the order of the table of formats.  */
  VECTOR (struct destination) destinations;
  struct output_options options;
  /* Of --baseline, or NULL.  */
  const char *baseline;
  /* Of --time; its TO is zero without that.  */
  struct stretch stretch;
  /* Of --metric, or NULL.  */
  const char *metric;

  bool has_top;
  bool with_interpreter;
  /* The union of what they need, or what a plain run's summary does.  */
  unsigned needs;
};

static inline bool
plan_is_top_alone (const struct plan *plan)
{
  return plan->has_top && plan->destinations.count == 0;
}

/* Return the argument of an output with TARGET, or NULL if none is wanted.  */
static inline const char *
plan_argument (const struct plan *plan, enum output_target target)
{
  VECTOR_FOREACH (destination, &plan->destinations)
    if (destination->format->target == target)
      return destination->argument;
  return NULL;
}

#endif
