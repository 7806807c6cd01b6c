/* The last seconds of a run, with names, while it goes on.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "record/recent.h"

#include "collect/interim.h"
#include "profile/window.h"
#include "record/recorder.h"

/* A slice ends with the first batch after this long.  The first is short, so that there is soon something
   to see.  */
#define SLICE_NS (950 * NS_PER_MS)
#define FIRST_SLICE_NS (200 * NS_PER_MS)

/* How long the rings may wait while symbols are read.  */
#define NAMING_NS (30 * NS_PER_MS)

/* JIT compilers' files may take one part in so many of the time.  */
#define JIT_PARTS 100

/* About 2 MiB, with their totals.  */
#define LEAST_NODE_LIMIT 32768

void
recent_begin (struct recent *recent, struct recorder *recorder,
	      bool may_forget)
{
  uint64_t now = clock_ns (CLOCK_MONOTONIC);
  *recent = (struct recent){ recorder, may_forget, LEAST_NODE_LIMIT,
			     .due_time = now + FIRST_SLICE_NS };
  mirror_begin (&recent->mirror);
  recorder->profile->window = window_begin (recorder->start_time);
}

void
recent_end (struct recent *recent)
{
  window_release (recent->profile);
  mirror_end (&recent->mirror);
  window_end (recent->recorder->profile->window);
  recent->recorder->profile->window = NULL;
}

bool
recent_advance (struct recent *recent)
{
  struct recorder *recorder = recent->recorder;
  struct profile *profile = recorder->profile;
  if (recorder->read_time < recent->due_time)
    return false;
  recent->due_time = recorder->read_time + SLICE_NS;
  interim_catch_up (recorder->collector, recorder->read_time);
  window_turn (profile->window, recorder->read_time);
  if (recent->may_forget && profile->stacks.count > recent->node_limit)
    {
      interim_forget (recorder->collector);
      recent->node_limit = MAX (2 * profile->stacks.count, LEAST_NODE_LIMIT);
    }
  return true;
}

void
recent_look (struct recent *recent)
{
  struct recorder *recorder = recent->recorder;
  struct mirror *mirror = &recent->mirror;
  window_release (recent->profile);
  while (!mirror_update (mirror, recorder->profile,
			 clock_ns (CLOCK_MONOTONIC) + NAMING_NS))
    recorder_drain (recorder);

  uint64_t start = clock_ns (CLOCK_MONOTONIC);
  if (mirror->nameless.count != 0 && start >= recent->jit_time)
    {
      mirror_uncover (mirror, recorder->profile);
      interim_name_jit (recorder->collector, mirror->names);
      mirror_cover (mirror);
      recent->jit_time
	  = start + JIT_PARTS * (clock_ns (CLOCK_MONOTONIC) - start);
    }
  recent->profile = window_profile (recorder->profile, mirror->names);
}

void
recent_finish (struct recent *recent)
{
  struct recorder *recorder = recent->recorder;
  window_turn (recorder->profile->window, recorder->read_time);
  mirror_update (&recent->mirror, recorder->profile, UINT64_MAX);
  recent->jit_time = 0;
  recent_look (recent);
}
