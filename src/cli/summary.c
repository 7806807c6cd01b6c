/* The account of a run: what was seen, what was not, and why.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "cli/summary.h"

#include <inttypes.h>
#include <string.h>

#include "util/alloc.h"
#include "util/clock.h"
#include "util/i18n.h"
#include "util/log.h"
#include "util/percent.h"

/* A share of the samples, in percent, that is worth a line and a cure.  */
#define NOTABLE 1.0
#define LARGE 10.0

/* /proc counts CPU time in steps of this.  */
#define ACCOUNT_STEP_NS (10 * NS_PER_MS)

static bool
is_system_wide (const struct session *session)
{
  return session->target.pids.ids.count == 0;
}

/* A task takes the rest of its last period to the grave.  Return whether that
   may add up to more than LEAST_NS.  */
static bool
has_short_tasks (const struct session *session, uint64_t least_ns)
{
  uint64_t exits = session->collector->tracker->exits;
  return !is_system_wide (session) && !session->options->short_tasks
	 && exits * session->profile->event.period > least_ns && exits > 5;
}

static void
explain_emptiness (const struct session *session)
{
  const struct profile *profile = session->profile;
  bool without_kernel = session->spec.attr.exclude_kernel;
  if (session->collector->tracker->dropped_execs != 0
      && !is_system_wide (session))
    log_warning (
	_ ("no samples: the kernel would not let the program be sampled"));
  else if (profile->run.received != 0)
    log_warning (
	_ ("no samples from this PID namespace: all that ran was outside it"));
  else if (!profile->event.is_time)
    log_warning (
	without_kernel
	    ? _ ("no samples: too few %s happened in user code; add --kernel, "
		 "or :period=1 to the event")
	    : _ (
		"no samples: too few %s happened; add :period=1 to the event"),
	profile->event.name);
  else if (session->spec.attr.exclude_user
	   && session->cpu_ns > 4 * profile->event.period)
    log_warning (_ ("no samples: the event leaves out user code; take :k off "
		    "it, and add --kernel"));
  else if (!session->target.is_command && session->cpu_ns < NS_PER_MS)
    log_warning (_ ("no samples: what was profiled slept or waited all the "
		    "time; give it work while it is sampled"));
  else if (has_short_tasks (session, session->cpu_ns / 2))
    log_warning (_ ("no samples: each task ended before it had used the %.1f "
		    "ms of a period; add --short-tasks, or raise -F"),
		 clock_seconds (profile->event.period) * 1000);
  else if (without_kernel && session->kernel_ns > session->cpu_ns / 2
	   && session->cpu_ns > 4 * profile->event.period)
    log_warning (_ ("no samples: the %.3f s of CPU time were spent mostly in "
		    "the kernel; add --kernel"),
		 clock_seconds (session->cpu_ns));
  else
    log_warning (
	_ ("no samples: %.3f s of CPU time were used, and a task is sampled "
	   "once per %.3f s of its own; run more work, or raise -F"),
	clock_seconds (session->cpu_ns),
	clock_seconds (profile->event.period));
}

/* Say where the CPU time went that no sample stands for.  */
static void
explain_gap (const struct session *session)
{
  const struct profile *profile = session->profile;
  uint64_t period = profile->event.period;
  uint64_t seen
      = (profile->run.received + profile->run.lost + session->skipped) * period
	+ profile->run.throttled_ns;
  uint64_t gap = session->cpu_ns > seen ? session->cpu_ns - seen : 0;
  uint64_t slack = session->cpu_ns / 20 + 5 * period;
  if (gap <= slack)
    return;

  if (session->spec.attr.exclude_user)
    {
      log_line (LOG_NORMAL, _ ("Time in user code was left out; take :k off "
			       "the event and add --kernel to see both."));
      return;
    }

  uint64_t exits = session->collector->tracker->exits;
  bool short_tasks = has_short_tasks (session, slack);
  bool kernel
      = session->spec.attr.exclude_kernel
	&& (!session->knows_kernel_time || session->kernel_ns > slack / 2);
  if (kernel && session->knows_kernel_time)
    log_line (LOG_NORMAL,
	      _ ("%.2f s were spent in the kernel and left out; add --kernel "
		 "to see them."),
	      clock_seconds (session->kernel_ns));
  else if (kernel)
    log_line (LOG_NORMAL,
	      _ ("Time in the kernel was left out; add --kernel to see it."));
  if (short_tasks)
    log_line (LOG_NORMAL,
	      _ ("%" PRIu64
		 " tasks ended, each with up to %.1f ms unsampled; add "
		 "--short-tasks to catch tasks shorter than a period."),
	      exits, clock_seconds (period) * 1000);
  if (kernel || short_tasks || session->collector->tracker->dropped_execs != 0)
    return;

  /* The kernel divides time between itself and the user by rare ticks.  */
  if (session->spec.attr.exclude_kernel)
    log_line (LOG_NORMAL,
	      _ ("%.2f s were spent in the kernel, or missed by its timer as "
		 "in a busy virtual machine; add --kernel to tell which."),
	      clock_seconds (gap));
  else
    log_line (
	LOG_NORMAL,
	_ ("The kernel's timer missed %.2f s, as it does when a virtual "
	   "machine is kept waiting or the rate is too high; try a lower -F."),
	clock_seconds (gap));
}

/* Say why the samples stand for more time than was used.  */
static void
explain_excess (const struct session *session)
{
  const struct profile *profile = session->profile;
  if (session->cpu_ns == 0 || profile->weight <= session->cpu_ns)
    return;
  uint64_t excess = profile->weight - session->cpu_ns;
  uint64_t stolen
      = (uint64_t) ((double) profile->weight * session->stolen_share);
  if (excess > stolen)
    excess = stolen;
  if (excess > session->cpu_ns / 50 + 5 * profile->event.period
      && excess > 2 * ACCOUNT_STEP_NS)
    log_line (
	LOG_NORMAL,
	_ ("Times are about %.0f%% too high, as the host of this virtual "
	   "machine took the CPU away and the timer ran on; compare "
	   "percentages, or run on a quieter host."),
	percent_of (excess, session->cpu_ns));
}

static void
print_time (const struct session *session)
{
  const struct profile *profile = session->profile;
  double elapsed = clock_seconds (profile->run.duration_ns);
  if (!profile->event.is_time)
    log_line (LOG_NORMAL, _ ("Sampled %" PRIu64 " %s in %.2f s elapsed."),
	      profile->weight, profile->event.name, elapsed);
  else if (session->cpu_ns == 0)
    log_line (LOG_NORMAL, _ ("Sampled %.2f s of CPU time in %.2f s elapsed."),
	      clock_seconds (profile->weight), elapsed);
  else
    log_line (
	LOG_NORMAL,
	_ ("Sampled %.2f s of the %.2f s of CPU time used in %.2f s elapsed."),
	clock_seconds (profile->weight), clock_seconds (session->cpu_ns),
	elapsed);

  if (profile->event.is_time)
    {
      explain_gap (session);
      explain_excess (session);
    }
  else if (session->counted != 0 && profile->samples != 0
	   && (profile->weight < session->counted - session->counted / 10
	       || profile->weight > session->counted + session->counted / 10))
    log_warning (_ ("the kernel counted %" PRIu64
		    " %s, so the samples give a poor estimate; run for "
		    "longer, or add a small :period=N to the event"),
		 session->counted, profile->event.name);
  if (!is_system_wide (session) && session->cpu_ns != 0
      && session->cpu_ns < profile->run.duration_ns / 2 && elapsed > 0.2)
    log_line (
	LOG_NORMAL,
	_ ("The program was on a CPU for only %.0f%% of the time; the rest it "
	   "slept or waited, which a CPU profile does not show."),
	percent_of (session->cpu_ns, profile->run.duration_ns));
}

static void
print_losses (const struct session *session)
{
  const struct profile_run *run = &session->profile->run;
  const struct tracker *tracker = session->collector->tracker;
  if (run->lost != 0)
    log_warning (_ ("%" PRIu64 " records (%.1f%%) were lost because we could "
		    "not read them in time; %s"),
		 run->lost, percent_of (run->lost, run->lost + run->received),
		 session->rings_were_shrunk
		     ? _ ("raise 'ulimit -l' for larger buffers, or lower -F "
			  "or --stack-size")
		     : _ ("lower -F or --stack-size"));
  if (session->skipped != 0)
    log_line (LOG_NORMAL,
	      _ ("The kernel skipped %" PRIu64
		 " samples (%.1f%%), as it does when its timer comes late; a "
		 "lower -F makes that rarer."),
	      session->skipped,
	      percent_of (session->skipped, session->skipped + run->received));
  if (session->lost_is_uncertain)
    log_warning (_ ("more records may have been lost at the end; only Linux "
		    "6.0 and later count those"));
  if (session->collector->account.doubtful_samples != 0 && run->lost != 0)
    log_warning (_ ("%" PRIu64
		    " samples are from processes that ended before their "
		    "mappings could be checked after that loss"),
		 session->collector->account.doubtful_samples);
  if (session->damaged_records != 0)
    log_warning (_ ("%" PRIu64 " damaged records were skipped"),
		 session->damaged_records);
  if (run->throttled_ns != 0)
    log_warning (
	_ ("the kernel throttled sampling for up to %.3f s, worth %" PRIu64
	   " samples; lower -F"),
	clock_seconds (run->throttled_ns),
	run->throttled_ns * spec_rate (&session->spec) / NS_PER_SECOND);
  if (tracker->dropped_execs != 0 && !is_system_wide (session)
      && !session->options->short_tasks)
    log_warning (
	_ ("the kernel stopped sampling at the exec of '%s', which is set-uid "
	   "or unreadable; run as root with --short-tasks"),
	tracker->dropped_name);
  if (session->cpus_changed)
    log_warning (_ ("CPUs went offline or online during the run, and were not "
		    "sampled after that; run again"));
  if (session->survivors != 0)
    log_warning (_ ("the run ended with the command, which left %zu processes "
		    "running; keep it in the foreground, or attach with -p"),
		 session->survivors);
}

static void
print_stacks (const struct session *session)
{
  const struct options *options = session->options;
  const uint64_t *ends = session->collector->account.ends;
  uint64_t all = session->profile->samples;
  double cut = percent_of (ends[UNWIND_STACK_CUT], all);
  double deep = percent_of (ends[UNWIND_TOO_DEEP], all);
  double no_cfi
      = percent_of (ends[UNWIND_NO_CFI] + ends[UNWIND_BAD_FRAME], all);
  double no_stack = percent_of (ends[UNWIND_NO_STACK], all);
  double other_cpu = percent_of (ends[UNWIND_OTHER_CPU], all);
  if (options->max_frames == 0 || arch_host () == NULL)
    return;

  if (options->max_frames == 1)
    log_line (LOG_NORMAL,
	      _ ("The caller was found for %.1f%% of the samples; -n 256 "
		 "makes gprof's inclusive times true."),
	      100 - cut - no_cfi - no_stack - other_cpu);
  else
    log_line (LOG_NORMAL,
	      _ ("Stacks: %.1f%% whole, %.1f%% truncated, %.1f%% failed."),
	      percent_of (ends[UNWIND_WHOLE], all), cut + deep,
	      no_cfi + no_stack + other_cpu);
  if (cut >= NOTABLE && options->stack_size < SAMPLER_STACK_LIMIT)
    log_line (LOG_NORMAL,
	      _ ("%.1f%% were deeper than the %" PRIu32
		 " bytes copied; try --stack-size=%" PRIu32 "."),
	      cut, options->stack_size,
	      options->stack_size < 8192    ? 4 * options->stack_size
	      : options->stack_size < 49152 ? 49152
					    : SAMPLER_STACK_LIMIT);
  else if (cut >= NOTABLE)
    log_line (LOG_NORMAL, _ ("%.1f%% were deeper than the kernel can copy."),
	      cut);
  if (deep >= NOTABLE && options->max_frames > 1)
    log_line (
	LOG_NORMAL,
	_ ("%.1f%% had more than %" PRIu32 " callers; try -n %" PRIu32 "."),
	deep, options->max_frames,
	options->max_frames < 256 ? 256 : 4 * options->max_frames);
  if (no_cfi >= NOTABLE)
    log_line (LOG_NORMAL,
	      _ ("%.1f%% met code without usable unwind information; build it "
		 "with -fasynchronous-unwind-tables or frame pointers."),
	      no_cfi);
  if (no_stack >= NOTABLE)
    log_line (
	LOG_NORMAL,
	_ ("%.1f%% had a stack that the kernel could not copy: during exec or "
	   "exit, past an untouched page, or on a second stack."),
	no_stack);
  if (other_cpu >= NOTABLE)
    log_line (LOG_NORMAL,
	      _ ("%.1f%% were of 32-bit programs, which cannot be unwound on "
		 "this CPU; build them for 64 bits."),
	      other_cpu);
  if (session->profile->folded_samples != 0)
    log_warning (_ ("the stack tree reached its limit, so %" PRIu64
		    " samples lack their middle frames and are marked %s; "
		    "lower -n or -t"),
		 session->profile->folded_samples,
		 profile_mark_name (MARK_TREE_FULL));
}

/* Return for each object the samples that fell in it, and after those the ones
   in code without a name.  */
static uint64_t *
count_by_object (const struct profile *profile)
{
  uint64_t *counts = xcalloc (2 * profile->objects.count, sizeof *counts);
  for (uint32_t i = 0; i < profile->locations.count; i++)
    {
      const struct location *at = &profile->locations.items[i];
      counts[at->object] += at->samples;
      if (at->place_count != 0
	  && profile->functions.items[profile_real_function (profile, i)]
		 .is_nameless)
	counts[profile->objects.count + at->object] += at->samples;
    }
  return counts;
}

static void
print_code (const struct session *session)
{
  const struct profile *profile = session->profile;
  uint64_t *counts = count_by_object (profile);
  uint64_t jit = 0;
  uint64_t nameless_jit = 0;
  uint64_t unknown = 0;
  const struct object *missing = NULL;
  for (size_t i = 0; i < profile->objects.count; i++)
    {
      const struct object *object = &profile->objects.items[i];
      uint64_t nameless = counts[profile->objects.count + i];
      jit += object->kind == OBJECT_JIT ? counts[i] : 0;
      nameless_jit += object->kind == OBJECT_JIT ? nameless : 0;
      unknown += object->kind == OBJECT_UNKNOWN ? counts[i] : 0;
      if (object->kind == OBJECT_UNKNOWN && object->path[0] == '/'
	  && counts[i] != 0
	  && (missing == NULL
	      || counts[i] > counts[missing - profile->objects.items]))
	missing = object;
      if (object->kind == OBJECT_FILE
	  && percent_of (nameless, profile->samples) >= LARGE)
	log_line (
	    LOG_NORMAL,
	    _ ("%.0f%% of the samples are in code of %s that has no names; "
	       "install its debug symbols, or set DEBUGINFOD_URLS."),
	    percent_of (nameless, profile->samples), object->path);
    }
  free (counts);

  if (missing != NULL)
    log_warning (
	_ ("%" PRIu64 " samples (%.1f%%) are in files that were gone, changed "
	   "or unreadable when we came to them, such as %s; keep "
	   "them in place, or run with sudo"),
	unknown, percent_of (unknown, profile->samples), missing->path);
  else if (unknown != 0)
    log_line (LOG_NORMAL,
	      _ ("%" PRIu64 " samples (%.1f%%) are outside any known code."),
	      unknown, percent_of (unknown, profile->samples));
  if (jit != 0 && session->options->has_gmon)
    log_line (LOG_NORMAL,
	      _ ("%" PRIu64
		 " samples (%.1f%%) are outside any file, in JIT code, "
		 "which gmon files cannot hold; use --folded."),
	      jit, percent_of (jit, profile->samples));
  if (session->collector->account.distrusted_maps != 0)
    log_warning (_ ("a /tmp/perf-PID.map was ignored because the process's "
		    "user does not own it; remove it and run again"));
  else if (percent_of (nameless_jit, profile->samples) >= LARGE)
    log_line (
	LOG_NORMAL,
	_ ("%.0f%% of the samples are in JIT code without names; have it "
	   "write /tmp/perf-PID.map, as with node --perf-basic-prof or java "
	   "-XX:+UnlockDiagnosticVMOptions -XX:+DumpPerfMapAtExit."),
	percent_of (nameless_jit, profile->samples));
}

void
summary_print (const struct session *session)
{
  print_time (session);
  if (session->profile->samples == 0)
    explain_emptiness (session);
  else
    {
      print_stacks (session);
      print_code (session);
    }
  if (session->collector->account.foreign_samples != 0)
    log_line (LOG_NORMAL,
	      _ ("%" PRIu64
		 " samples were of tasks that have no pid here, such as "
		 "those of other PID namespaces, and are left out."),
	      session->collector->account.foreign_samples);
  print_losses (session);

  int killer = session->target.launch.signal;
  if (killer != 0)
    log_line (LOG_NORMAL, _ ("The command was ended by signal %d (%s)."),
	      killer, strsignal (killer));
}
