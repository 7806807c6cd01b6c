/* eu-stackprof with a stored recording in place of the kernel.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

/* It takes the options of the outputs.  Standard input has the 64-bit little-endian
   sample_type of an x86-64 run, and then each ring after its size.  Mapped files are
   looked for in the current folder.  */

#include <config.h>

#include <err.h>
#include <fcntl.h>

#include "cli/live.h"
#include "collect/collect.h"
#include "tools/recording.h"
#include "util/clock.h"
#include "util/cursor.h"
#include "util/file.h"
#include "util/text.h"

#define PERIOD 1003009
#define STACK_SIZE 2048

static int
open_here (const struct mapped_file *mapped,
	   unsigned attempt __attribute__ ((unused)))
{
  return open (basename (mapped->path), O_RDONLY);
}

static bool
read_nothing (uint32_t pid __attribute__ ((unused)),
	      uint64_t pc __attribute__ ((unused)),
	      void *bytes __attribute__ ((unused)),
	      size_t size __attribute__ ((unused)))
{
  return false;
}

static void
play (const struct event_sink *sink)
{
  struct buffer file = { 0 };
  if (!file_read_all (0, SIZE_MAX / 2, &file))
    err (2, "standard input");
  struct cursor input = cursor_over (file.data, file.size, false);
  struct recording recording
      = { .layout
	  = { .sample_type = cursor_u64 (&input), &arch_x86_64, true } };
  while (cursor_left (&input) != 0)
    {
      struct buffer ring = { 0 };
      size_t size = (size_t) cursor_u64 (&input);
      buffer_add (&ring, cursor_take (&input, size), size);
      VECTOR_PUSH (&recording.rings, ring);
    }
  recording_replay (&recording, sink);
  sink->take (sink->context, &(struct event){ .type = EVENT_LOST, .lost = 7 });
  sink->take (sink->context, &(struct event){ .type = EVENT_THROTTLE });
  recording_free (&recording);
  free (file.data);
}

int
main (int argc, char **argv)
{
  static const struct access access
      = { .open = open_here, .read = read_nothing };
  struct options options;
  options_parse (argc, argv, &options);
  options.run.stack_size = STACK_SIZE;
  options.run.command = argv;
  options.plan.options.run_id = 1;
  struct profile *profile = profile_begin ();
  struct binaries *binaries = binaries_begin (&access);
  profile_add_metric (profile, &(struct metric){ .name = "cpu-clock",
						 .unit = UNIT_CPU_NANOSECONDS,
						 .period = PERIOD,
						 .frequency = 997 });
  profile->run.start_ns = 1790000000 * NS_PER_SECOND;
  profile->run.duration_ns = NS_PER_SECOND;
  if (options.run.wants_times)
    profile->times = times_begin (TIMES_BUDGET);
  struct collect_options settings
      = { .max_frames = options.run.max_frames,
	  .always_libdwfl = options.run.always_libdwfl,
	  .wants_names = options.run.wants_names,
	  .wants_ids = options.run.wants_ids,
	  .row_limit = 12 };
  struct results results
      = { .options = &options, .profile = profile, .binaries = binaries };
  struct collector *collector = collect_begin (&settings, profile, binaries);

  struct failure why;
  if (!results_open (&results, &why))
    errx (1, "%s", why.message);
  struct event_sink sink = collect_sink (collector);
  play (&sink);
  collect_finish (collector);
  struct run_report report = {
    .settings = options.run,
    .events
    = { { .spec
	  = { .attr.exclude_kernel = true, .is_time = true, .period = PERIOD },
	  .received = profile->run.received,
	  .samples = profile->metric->samples,
	  .weight = profile->metric->weight,
	  .totals.knows_lost = true } },
    .event_count = 1,
    .can_unwind = true,
    .run = profile->run,
    .account = collector->account,
    .cpu_ns = 450 * NS_PER_MS,
    .kernel_ns = 80 * NS_PER_MS,
    .knows_kernel_time = true,
  };
  bool ok = live_conclude (&results, &report);

  collect_end (collector);
  results_close (&results);
  binaries_end (binaries);
  profile_end (profile);
  options_free (&options);
  return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
