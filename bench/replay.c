/* Time both unwinders on the same recorded samples.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

/* Usage: replay ROUNDS COMMAND [ARGUMENT...]

   Each round prints the ns per sample and per frame of all our work, from decoding
   to the stack tree: for a cold start and then with every address known, by cached
   rules and then by libdwfl.  */

#include <stdio.h>

#include "collect/collect.h"
#include "tools/recording.h"
#include "util/clock.h"

static uint64_t
count_frames (const struct profile *profile)
{
  uint64_t frames = 0;
  struct locations stack = { 0 };
  for (size_t i = 0; i < profile->totals.count; i++)
    {
      profile_unfold (profile, profile->totals.items[i].stack, &stack);
      frames += stack.count * profile->totals.items[i].figure.samples;
    }
  free (stack.items);
  return frames;
}

static void
time_unwinder (const struct recording *recording, bool always_libdwfl)
{
  struct collect_options options = { .max_frames = 256,
				     .always_libdwfl = always_libdwfl,
				     .wants_names = true };
  struct profile *profile = profile_begin ();
  profile_add_metric (profile, &(struct metric){ .name = "cpu-clock" });
  struct binaries *binaries = binaries_begin (&access_live);
  struct collector *collector = collect_begin (&options, profile, binaries);
  struct event_sink sink = collect_sink (collector);
  for (int pass = 1; pass <= 2; pass++)
    {
      uint64_t start = clock_ns (CLOCK_THREAD_CPUTIME_ID);
      recording_replay (recording, &sink);
      double ns = (double) (clock_ns (CLOCK_THREAD_CPUTIME_ID) - start) * pass;
      printf ("%.0f %.1f ", ns / (double) profile->metric->samples,
	      ns / (double) count_frames (profile));
    }
  collect_end (collector);
  binaries_end (binaries);
  profile_end (profile);
}

int
main (int argc, char **argv)
{
  if (argc < 3)
    return 2;
  struct recording recording;
  recording_make (&recording, argv + 2);
  for (long round = strtol (argv[1], NULL, 10); round > 0; round--)
    {
      time_unwinder (&recording, false);
      time_unwinder (&recording, true);
      putchar ('\n');
    }
  recording_free (&recording);
  return 0;
}
