/* The account of a run: what was seen, what was not, and why.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "record/findings.h"

#include <inttypes.h>
#include <string.h>

#include "record/findings_code.h"
#include "util/clock.h"
#include "util/i18n.h"
#include "util/log.h"
#include "util/percent.h"

/* /proc counts CPU time in steps of this.  */
#define ACCOUNT_STEP_NS (10 * NS_PER_MS)

/* The scheduler charges a task from the moment that it is woken to run, but its
   timer starts with the switch.  In a virtual machine up to this much lies
   between the two.  */
#define UNSEEN_PER_SWITCH_NS 50000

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
	 && exits * session->profile->metric->period > least_ns && exits > 5;
}

static const char *
more_samples (const struct session *session)
{
  return spec_rate_cure (&session->spec, true);
}

static const char *
fewer_samples (const struct session *session)
{
  return spec_rate_cure (&session->spec, false);
}

static void
explain_no_events (const struct session *session)
{
  const struct spec *spec = &session->spec;
  const struct sampler_totals *totals = &session->totals;
  if (totals->enabled_ns != 0
      && totals->lacking_ns + totals->multiplexed_ns >= totals->enabled_ns)
    log_warning (_ ("no samples: the event never had a counter"));
  else if (totals->count != 0 && !spec->attr.freq)
    log_warning (_ ("no samples: too few %s happened; %s"), spec->name,
		 more_samples (session));
  else if (spec->attr.exclude_kernel)
    log_warning (
	_ ("no samples: too few %s happened in user code; add --kernel, "
	   "or run more work"),
	spec->name);
  else
    log_warning (_ ("no samples: too few %s happened; run more work"),
		 spec->name);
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
  else if (profile->run.lost != 0)
    log_warning (_ ("no samples: all that were taken were lost"));
  else if (session->unsampled_children != 0)
    log_warning (
	_ ("no samples: the process itself did next to nothing, and its "
	   "children were not sampled; add them to -p as shown above"));
  else if (!metric_is_time (profile->metric))
    explain_no_events (session);
  else if (session->spec.attr.exclude_user
	   && session->cpu_ns > 4 * profile->metric->period)
    log_warning (_ ("no samples: the event leaves out user code; take :k off "
		    "it, and add --kernel"));
  else if (!session->target.is_command && session->cpu_ns < NS_PER_MS)
    log_warning (_ ("no samples: what was profiled slept or waited all the "
		    "time; give it work while it is sampled"));
  else if (has_short_tasks (session, session->cpu_ns / 2))
    log_warning (_ ("no samples: each task ended before it had used the %.1f "
		    "ms of a period; add --short-tasks, or %s"),
		 clock_seconds (profile->metric->period) * 1000,
		 more_samples (session));
  else if (without_kernel && session->kernel_ns > session->cpu_ns / 2
	   && session->cpu_ns > 4 * profile->metric->period)
    log_warning (_ ("no samples: the %.3f s of CPU time were spent mostly in "
		    "the kernel; add --kernel"),
		 clock_seconds (session->cpu_ns));
  else
    log_warning (
	_ ("no samples: %.3f s of CPU time were used, and a task is sampled "
	   "once per %.3f s of its own; run more work, or %s"),
	clock_seconds (session->cpu_ns),
	clock_seconds (profile->metric->period), more_samples (session));
}

/* Say where the CPU time went that no sample stands for.  */
static void
explain_gap (const struct session *session)
{
  const struct profile *profile = session->profile;
  uint64_t period = profile->metric->period;
  uint64_t seen
      = (profile->run.received + profile->run.lost + profile->run.skipped)
	    * period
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

  uint64_t timeslice = runqueue_timeslice (&session->runqueue);

  /* The kernel divides time between itself and the user by rare ticks.  */
  if (session->spec.attr.exclude_kernel)
    log_line (LOG_NORMAL,
	      _ ("%.2f s were spent in the kernel, or missed by its timer as "
		 "in a busy virtual machine; add --kernel to tell which."),
	      clock_seconds (gap));
  else if (timeslice != 0
	   && session->cpu_ns / timeslice >= gap / UNSEEN_PER_SWITCH_NS)
    log_line (LOG_NORMAL,
	      _ ("%.2f s were probably spent in context switches, which no "
		 "rate can sample: the threads ran for about %.1f "
		 "microseconds at a time."),
	      clock_seconds (gap), (double) timeslice / 1000);
  else
    log_line (LOG_NORMAL,
	      _ ("The kernel's timer missed %.2f s, as it does when a virtual "
		 "machine is kept waiting or the rate is too high; %s."),
	      clock_seconds (gap), fewer_samples (session));
}

/* Say why the samples stand for more time than was used.  */
static void
explain_excess (const struct session *session)
{
  const struct profile *profile = session->profile;
  if (session->cpu_ns == 0 || profile->metric->weight <= session->cpu_ns)
    return;
  uint64_t excess = profile->metric->weight - session->cpu_ns;
  uint64_t stolen
      = (uint64_t) ((double) profile->metric->weight * session->stolen_share);
  if (excess > stolen)
    excess = stolen;
  if (excess > session->cpu_ns / 50 + 5 * profile->metric->period
      && excess > 2 * ACCOUNT_STEP_NS)
    log_line (
	LOG_NORMAL,
	_ ("Times are about %.0f%% too high, as the host of this virtual "
	   "machine took the CPU away and the timer ran on; compare "
	   "percentages, or run on a quieter host."),
	percent_of (excess, session->cpu_ns));
}

/* Say what the program did while it was on no CPU, if that was most of the time.  */
static void
explain_idleness (const struct session *session)
{
  uint64_t elapsed = session->profile->run.duration_ns;
  if (is_system_wide (session) || session->cpu_ns == 0
      || session->cpu_ns >= elapsed / 2 || elapsed < NS_PER_SECOND / 5)
    return;

  double busy = percent_of (session->cpu_ns, elapsed);
  double queued
      = percent_of (runqueue_estimate (&session->runqueue, session->cpu_ns),
		    elapsed)
	- busy;
  if (queued > 0.8 * (100 - busy))
    log_line (
	LOG_NORMAL,
	_ ("The program was on a CPU for only %.0f%% of the time; the rest "
	   "it was ready to run and waited for a CPU; stop other work, or "
	   "allow it more CPUs or a larger quota."),
	busy);
  else if (queued >= 10)
    log_line (
	LOG_NORMAL,
	_ ("The program was on a CPU for only %.0f%% of the time; for about "
	   "%.0f%% it waited for a CPU, and the rest it slept or waited, "
	   "which a CPU profile does not show."),
	busy, queued);
  else if (session->unsampled_children == 0)
    log_line (
	LOG_NORMAL,
	_ ("The program was on a CPU for only %.0f%% of the time; the rest "
	   "it slept or waited, which a CPU profile does not show."),
	busy);
  else if (session->profile->metric->samples != 0)
    log_line (
	LOG_NORMAL,
	_ ("The program was on a CPU for only %.0f%% of the time, without "
	   "its children; add them to -p as shown above."),
	busy);
}

static void
print_time (const struct session *session)
{
  const struct profile *profile = session->profile;
  double elapsed = clock_seconds (profile->run.duration_ns);
  if (!metric_is_time (profile->metric))
    log_line (LOG_NORMAL, _ ("Sampled %" PRIu64 " %s in %.2f s elapsed."),
	      profile->metric->weight, profile->metric->name, elapsed);
  else if (session->cpu_ns == 0)
    log_line (LOG_NORMAL, _ ("Sampled %.2f s of CPU time in %.2f s elapsed."),
	      clock_seconds (profile->metric->weight), elapsed);
  else
    log_line (
	LOG_NORMAL,
	_ ("Sampled %.2f s of the %.2f s of CPU time used in %.2f s elapsed."),
	clock_seconds (profile->metric->weight),
	clock_seconds (session->cpu_ns), elapsed);

  if (metric_is_time (profile->metric))
    {
      explain_gap (session);
      explain_excess (session);
    }
  else if (session->counted != 0 && profile->metric->samples != 0
	   && profile->run.lost == 0 && profile->run.throttled_ns == 0
	   && (profile->metric->weight
		   < session->counted - session->counted / 10
	       || profile->metric->weight
		      > session->counted + session->counted / 10))
    log_warning (_ ("the kernel counted %" PRIu64
		    " %s, so the samples give a poor estimate; run for "
		    "longer, or %s"),
		 session->counted, profile->metric->name,
		 more_samples (session));
  explain_idleness (session);
}

/* Say for how much of the time a hardware event was not counted.  */
static void
print_coverage (const struct session *session)
{
  const struct sampler_totals *totals = &session->totals;
  uint64_t possible_ns = totals->enabled_ns - totals->lacking_ns;
  if (session->lacking_cpus != 0)
    log_line (
	totals->lacking_ns > totals->enabled_ns / 100 ? LOG_QUIET : LOG_NORMAL,
	_ ("%zu of the CPUs lack the event, so %.1f%% of the time was not "
	   "sampled; keep the program on the others with taskset, or "
	   "sample an event that all have."),
	session->lacking_cpus,
	percent_of (totals->lacking_ns, totals->enabled_ns));
  if (session->scale > 1)
    log_warning (
	_ ("the event had a counter for only %.0f%% of the time, so its "
	   "figures are estimates, scaled up by %.2f; stop what else "
	   "uses the counters, such as perf or the NMI watchdog"),
	100 / session->scale, session->scale);
  else if (possible_ns != 0 && totals->multiplexed_ns >= possible_ns)
    log_warning (_ ("other events held all the counters; stop what else uses "
		    "them, such as perf or the NMI watchdog"));
}

static void
print_losses (const struct session *session)
{
  const struct profile_run *run = &session->profile->run;
  const struct tracker *tracker = session->collector->tracker;
  if (run->lost != 0)
    log_warning (_ ("%" PRIu64 " records (%.1f%%) were lost because we could "
		    "not read them in time; %s%s%s"),
		 run->lost, percent_of (run->lost, run->lost + run->received),
		 session->rings_were_shrunk
		     ? _ ("raise 'ulimit -l' for larger buffers, or ")
		     : "",
		 fewer_samples (session),
		 session->options->stack_size == 0 ? ""
		 : session->spec.has_own_rate ? _ (", or lower --stack-size")
					      : _ (" or --stack-size"));
  if (run->skipped != 0)
    log_line (
	LOG_NORMAL,
	session->spec.is_time
	    ? _ ("The kernel skipped %" PRIu64
		 " samples (%.1f%%), as it does when its timer comes late; "
		 "%s to make that rarer.")
	    : _ ("The kernel skipped %" PRIu64
		 " samples (%.1f%%) that the CPU did not record properly; "
		 "%s to make that rarer."),
	run->skipped, percent_of (run->skipped, run->skipped + run->received),
	fewer_samples (session));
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
  if (run->throttled_ns != 0 && spec_rate (&session->spec) != 0)
    log_warning (
	_ ("the kernel throttled sampling for up to %.3f s, worth %" PRIu64
	   " samples; %s"),
	clock_seconds (run->throttled_ns),
	run->throttled_ns * spec_rate (&session->spec) / NS_PER_SECOND,
	fewer_samples (session));
  else if (run->throttled_ns != 0)
    log_warning (_ ("the kernel throttled sampling for up to %.3f s; %s"),
		 clock_seconds (run->throttled_ns), fewer_samples (session));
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

void
summary_print (const struct session *session)
{
  print_time (session);
  if (session->profile->metric->samples == 0)
    explain_emptiness (session);
  else
    summary_code_print (session);
  print_coverage (session);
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
