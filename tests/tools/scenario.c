/* Write a pprof file with known times.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

/* Usage: scenario [-w] [-b BUDGET] >FILE

   Each line of standard input has, with tabs between: a pid, a tid, the names of the process and
   the thread, from which millisecond to which, and a stack from the root, with semicolons.  Each of
   those milliseconds is a sample, unless the stack ends in a wait.  A frame that starts with sys_
   is the kernel's, and a thread called idle is idle.  With -w it has the metrics of --wall.  */

#include <err.h>

#include "output/output.h"
#include "profile/select.h"
#include "profile/state.h"

#define DEPTH_LIMIT 256

enum
{
  CPU,
  WAIT,
  WALL
};

extern const struct output_format pprof_output;

static uint32_t
location_of (struct profile *profile, const char *name)
{
  if (state_is_name (name))
    return state_location (profile, name);
  if (strcmp (name, profile_mark_name (MARK_TRUNCATED)) == 0)
    return profile_mark (profile, MARK_TRUNCATED);
  bool is_kernel = startswith (name, "sys_");
  uint32_t object = profile_object (
      profile, is_kernel ? OBJECT_KERNEL : OBJECT_FILE,
      is_kernel ? "[kernel.kallsyms]" : "/nowhere/program", NULL, 0);
  profile->objects.items[object].is_program = !is_kernel;

  /* What follows a # tells namesakes apart.  */
  uint32_t location = profile_location (
      profile, object, 4096 + intern_number (&profile->strings, name));
  AUTO_FREE char *shown = xstrndup (name, strcspn (name, "#"));
  if (profile->locations.items[location].frame_count == 0)
    profile_name (
	profile, location,
	&(struct source_frame){
	    .function = profile_function (
		profile,
		&(struct function){ object, shown, .linkage_name = name }) },
	1);
  return location;
}

static void
add_line (struct profile *profile, char *line)
{
  char *fields[7];
  for (size_t i = 0; i < COUNT_OF (fields); i++)
    if ((fields[i] = strsep (&line, "\t\n")) == NULL)
      errx (2, "a line has too few fields");
  struct task task = { fields[2],
		       fields[3],
		       (uint32_t) strtoul (fields[0], NULL, 10),
		       (uint32_t) strtoul (fields[1], NULL, 10),
		       RANK_NONE,
		       .is_idle = strcmp (fields[3], "idle") == 0 };
  uint64_t from = strtoull (fields[4], NULL, 10) * NS_PER_MS;
  uint64_t to = strtoull (fields[5], NULL, 10) * NS_PER_MS;
  uint32_t stack[DEPTH_LIMIT];
  size_t depth = 0;
  bool is_wait = false;
  for (char *name;
       depth < DEPTH_LIMIT && (name = strsep (&fields[6], ";")) != NULL;)
    {
      stack[DEPTH_LIMIT - ++depth] = location_of (profile, name);
      is_wait = state_is_wait (name);
    }

  bool is_folded;
  struct total total = { .task = profile_task (profile, &task) };
  total.stack = profile_stack (profile, total.task,
			       stack + DEPTH_LIMIT - depth, depth, &is_folded);
  uint64_t step = is_wait ? to - from : NS_PER_MS;
  for (total.metric = 0; total.metric < profile->metrics.count; total.metric++)
    for (uint64_t time = from;
	 total.metric != (is_wait ? CPU : WAIT) && time < to; time += step)
      {
	total.figure = (struct figure){ total.metric == CPU, step };
	profile_add_timed (profile, total, time, time + step);
      }
  profile->run.duration_ns = MAX (profile->run.duration_ns, to);
}

int
main (int argc, char **argv)
{
  struct profile *profile = profile_begin ();
  profile->times = times_begin (TIMES_BUDGET);
  profile->times->origin = 0;
  profile->run.max_frames = DEPTH_LIMIT;
  profile_add_metric (
      profile, &(struct metric){ "cpu-clock", .unit = UNIT_CPU_NANOSECONDS,
				 .period = NS_PER_MS, .frequency = 1000 });
  for (int option; (option = getopt (argc, argv, "wb:")) != -1;)
    if (option == 'b')
      profile->times->budget = strtoul (optarg, NULL, 10);
    else
      {
	struct metric metric
	    = { METRIC_WAIT, .unit = UNIT_NANOSECONDS, .frequency = 1000 };
	profile_add_metric (profile, &metric);
	metric.name = METRIC_WALL;
	profile->default_metric = profile_add_metric (profile, &metric);
      }

  AUTO_FREE char *line = NULL;
  for (size_t size = 0; getline (&line, &size, stdin) > 0;)
    add_line (profile, line);
  profile->run.received = profile->metric->samples;
  profile->times->length_ns = profile->run.duration_ns;

  struct failure why;
  struct output_job job
      = { .profile = select_begin (
	      profile,
	      &(struct selection){ .metric = profile->default_metric }),
	  .stream = stdout };
  if (!pprof_output.write (&job, &why))
    errx (1, "%s", why.message);
  select_end (job.profile);
  profile_end (profile);
  return 0;
}
