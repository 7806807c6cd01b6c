/* What times cost, in runs of any length.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

/* Usage: hours ROUNDS SECONDS COMMAND [ARGUMENT...]

   The samples of the command are replayed until they have lasted for SECONDS, or for 0 once, and written
   as a pprof file.  Each round prints the CPU milliseconds of that, the KiB by which the
   resident set had grown before the writing, and the bytes of the file: without times, and then with
   them.  Last come the samples, and the milliseconds in a tick.  */

#include <err.h>
#include <sys/resource.h>
#include <sys/wait.h>

#include "collect/collect.h"
#include "output/output.h"
#include "profile/select.h"
#include "symbolize/symbolize.h"
#include "tools/recording.h"

#define PERIOD 1003009

extern const struct output_format pprof_output;

struct loop
{
  struct event_sink sink;
  uint64_t samples;
  bool is_repeat;
};

/* The process goes on for ever, with a sample in each period.  */
static void
take (void *context, const struct event *event)
{
  struct loop *loop = context;
  struct event moved = *event;
  loop->samples += event->type == EVENT_SAMPLE;
  moved.time = NS_PER_SECOND + loop->samples * PERIOD;
  if (event->type == EVENT_SAMPLE
      || (!loop->is_repeat && event->type != EVENT_EXIT))
    loop->sink.take (loop->sink.context, &moved);
}

static long
peak_kib (void)
{
  struct rusage usage;
  getrusage (RUSAGE_SELF, &usage);
  return usage.ru_maxrss;
}

static size_t
pprof_size (struct profile *profile)
{
  struct failure why;
  char *bytes;
  size_t size;
  symbolize (profile, true);
  struct output_job job
      = { .profile = select_begin (profile, &(struct selection){ 0 }),
	  .stream = open_memstream (&bytes, &size) };
  if (!pprof_output.write (&job, &why) || fclose (job.stream) != 0)
    errx (1, "cannot write the profile");
  return size;
}

/* This is all that a child does, so it frees nothing.  */
static void
measure (const struct recording *recording, uint64_t length_ns,
	 bool with_times)
{
  long start_kib = peak_kib ();
  struct profile *profile = profile_begin ();
  profile->times = with_times ? times_begin (TIMES_BUDGET) : NULL;
  profile_add_metric (profile, &(struct metric){ "cpu-clock",
						 .unit = UNIT_CPU_NANOSECONDS,
						 .period = PERIOD });
  struct collector *collector
      = collect_begin (&(struct collect_options){ .max_frames = 2048,
						  .wants_names = true,
						  .wants_ids = true,
						  .row_limit = 1 },
		       profile, binaries_begin (&access_live));
  struct loop loop = { .sink = collect_sink (collector) };
  for (; !loop.is_repeat || loop.samples * PERIOD < length_ns;
       loop.is_repeat = true)
    recording_replay (recording,
		      &(struct event_sink){ take, .context = &loop });
  collect_finish (collector);
  long kib = peak_kib () - start_kib;
  size_t size = pprof_size (profile);
  printf ("%.2f %ld %zu ",
	  (double) clock_ns (CLOCK_PROCESS_CPUTIME_ID) / NS_PER_MS, kib, size);
  if (with_times)
    printf ("%" PRIu64 " %" PRIu64 "\n", loop.samples,
	    moment_tick_ns (profile->times->shift) / NS_PER_MS);
}

int
main (int argc, char **argv)
{
  if (argc < 4)
    return 2;
  struct recording recording;
  alloc_prepare ();
  recording_make (&recording, argv + 3);
  for (long i = 0; i < 2 * strtol (argv[1], NULL, 10); i++)
    {
      int status;
      if (fork () == 0)
	{
	  measure (&recording, strtoull (argv[2], NULL, 10) * NS_PER_SECOND,
		   i % 2 != 0);
	  _exit (fflush (stdout) != 0);
	}
      if (wait (&status) < 0 || status != 0)
	errx (1, "a round failed");
    }
  recording_free (&recording);
  return 0;
}
