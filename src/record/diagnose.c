/* What the account of a run means: what was seen, what was not, and why.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "record/diagnose.h"

#include "profile/select.h"
#include "record/diagnose_frames.h"
#include "record/diagnose_wall.h"
#include "util/clock.h"

/* /proc counts CPU time in steps of this.  */
#define ACCOUNT_STEP_NS (10 * NS_PER_MS)

/* The scheduler charges a task from the moment that it is woken to run, but its
   timer starts with the switch.  In a virtual machine up to this much lies
   between the two.  */
#define UNSEEN_PER_SWITCH_NS 50000

/* A task takes the rest of its last period to the grave.  Return whether that
   may add up to more than LEAST_NS.  */
static bool
has_short_tasks (const struct run_report *report, uint64_t least_ns)
{
  uint64_t exits = report->account.exits;
  return run_follows_tasks (&report->settings)
	 && exits * report->events[report->lead].spec.period > least_ns
	 && exits > 5;
}

static const char *
more_samples (const struct run_event *event)
{
  return !event->spec.has_own_rate ? _ ("raise -F")
	 : event->spec.attr.freq   ? _ ("raise the event's :freq")
				   : _ ("lower the event's :period");
}

static const char *
fewer_samples (const struct run_event *event)
{
  return !event->spec.has_own_rate ? _ ("lower -F")
	 : event->spec.attr.freq   ? _ ("lower the event's :freq")
				   : _ ("raise the event's :period");
}

static void
explain_no_events (struct findings *out, const struct run_event *event)
{
  const struct spec *spec = &event->spec;
  const struct sampler_totals *totals = &event->totals;
  if (totals->enabled_ns != 0
      && totals->lacking_ns + totals->multiplexed_ns >= totals->enabled_ns)
    WARN (out, _ ("no samples: the event never had a counter"));
  else if (totals->count != 0 && !spec->attr.freq)
    WARN (out, _ ("no samples: too few %s happened; %s"), spec->name,
	  more_samples (event));
  else if (spec->attr.exclude_kernel)
    WARN (out,
	  _ ("no samples: too few %s happened in user code; add --kernel, "
	     "or run more work"),
	  spec->name);
  else
    WARN (out, _ ("no samples: too few %s happened; run more work"),
	  spec->name);
}

static void
explain_emptiness (struct findings *out, const struct run_report *report,
		   const struct run_event *event)
{
  if (report->account.dropped_execs != 0
      && !run_is_system_wide (&report->settings))
    WARN (out,
	  _ ("no samples: the kernel would not let the program be sampled"));
  else if (event->received != 0)
    WARN (
	out,
	_ ("no samples from this PID namespace: all that ran was outside it"));
  else if (report->run.lost != 0)
    WARN (out, _ ("no samples: all that were taken were lost"));
  else if (report->unsampled_children != 0)
    WARN (out,
	  _ ("no samples: the process itself did next to nothing, and its "
	     "children were not sampled; add them to -p as shown above"));
  else if (!event->spec.is_time)
    explain_no_events (out, event);
  else if (event->spec.attr.exclude_user
	   && report->cpu_ns > 4 * event->spec.period)
    WARN (out, _ ("no samples: the event leaves out user code; take :k off "
		  "it, and add --kernel"));
  else if (report->settings.command == NULL && report->cpu_ns < NS_PER_MS)
    WARN (out, _ ("no samples: what was profiled slept or waited all the "
		  "time; give it work while it is sampled"));
  else if (has_short_tasks (report, report->cpu_ns / 2))
    WARN (out,
	  _ ("no samples: each task ended before it had used the %.1f "
	     "ms of a period; add --short-tasks, or %s"),
	  clock_seconds (event->spec.period) * 1000, more_samples (event));
  else if (event->spec.attr.exclude_kernel
	   && report->kernel_ns > report->cpu_ns / 2
	   && report->cpu_ns > 4 * event->spec.period)
    WARN (out,
	  _ ("no samples: the %.3f s of CPU time were spent mostly in "
	     "the kernel; add --kernel"),
	  clock_seconds (report->cpu_ns));
  else
    WARN (out,
	  _ ("no samples: %.3f s of CPU time were used, and a task is sampled "
	     "once per %.3f s of its own; run more work, or %s"),
	  clock_seconds (report->cpu_ns), clock_seconds (event->spec.period),
	  more_samples (event));
}

/* Say where the CPU time went that no sample stands for.  */
static void
explain_gap (struct findings *out, const struct run_report *report,
	     const struct run_event *event)
{
  uint64_t period = event->spec.period;
  uint64_t seen
      = (event->received + report->run.lost + report->run.skipped) * period
	+ report->run.throttled_ns + report->account.fetching_ns;
  uint64_t gap = report->cpu_ns > seen ? report->cpu_ns - seen : 0;
  uint64_t slack = report->cpu_ns / 20 + 5 * period;
  if (gap <= slack)
    return;

  if (event->spec.attr.exclude_user)
    {
      ADVISE (out, _ ("Time in user code was left out; take :k off "
		      "the event and add --kernel to see both."));
      return;
    }

  uint64_t exits = report->account.exits;
  bool short_tasks = has_short_tasks (report, slack);
  bool kernel
      = event->spec.attr.exclude_kernel
	&& (!report->knows_kernel_time || report->kernel_ns > slack / 2);
  if (kernel && report->knows_kernel_time)
    ADVISE (out,
	    _ ("%.2f s were spent in the kernel and left out; add --kernel "
	       "to see them."),
	    clock_seconds (report->kernel_ns));
  else if (kernel)
    ADVISE (out,
	    _ ("Time in the kernel was left out; add --kernel to see it."));
  if (short_tasks)
    ADVISE (out,
	    _ ("%" PRIu64
	       " tasks ended, each with up to %.1f ms unsampled; add "
	       "--short-tasks to catch tasks shorter than a period."),
	    exits, clock_seconds (period) * 1000);
  if (kernel || short_tasks || report->account.dropped_execs != 0)
    return;

  /* The kernel divides time between itself and the user by rare ticks.  */
  if (event->spec.attr.exclude_kernel)
    ADVISE (out,
	    _ ("%.2f s were spent in the kernel, or missed by its timer as "
	       "in a busy virtual machine; add --kernel to tell which."),
	    clock_seconds (gap));
  else if (report->timeslice_ns != 0
	   && report->cpu_ns / report->timeslice_ns
		  >= gap / UNSEEN_PER_SWITCH_NS)
    STATE (out,
	   _ ("%.2f s were probably spent in context switches, which no "
	      "rate can sample: the threads ran for about %.1f "
	      "microseconds at a time."),
	   clock_seconds (gap), (double) report->timeslice_ns / 1000);
  else
    ADVISE (out,
	    _ ("The kernel's timer missed %.2f s, as it does when a virtual "
	       "machine is kept waiting or the rate is too high; %s."),
	    clock_seconds (gap), fewer_samples (event));
}

/* Say why the samples stand for more time than was used.  */
static void
explain_excess (struct findings *out, const struct run_report *report,
		const struct run_event *event)
{
  if (report->cpu_ns == 0 || event->weight <= report->cpu_ns)
    return;
  uint64_t excess = event->weight - report->cpu_ns;
  uint64_t stolen = (uint64_t) ((double) event->weight * report->stolen_share);
  excess = MIN (excess, stolen);
  if (excess > report->cpu_ns / 50 + 5 * event->spec.period
      && excess > 2 * ACCOUNT_STEP_NS)
    ADVISE (out,
	    _ ("Times are about %.0f%% too high, as the host of this virtual "
	       "machine took the CPU away and the timer ran on; compare "
	       "percentages, or run on a quieter host."),
	    percent_of (excess, report->cpu_ns));
}

/* Say what the program did while it was on no CPU, if that was most of the time.  */
static void
explain_idleness (struct findings *out, const struct run_report *report)
{
  uint64_t elapsed = report->run.duration_ns;
  if (run_is_system_wide (&report->settings) || report->cpu_ns == 0
      || report->cpu_ns >= elapsed / 2 || elapsed < NS_PER_SECOND / 5)
    return;

  double busy = percent_of (report->cpu_ns, elapsed);
  double queued = percent_of (report->ready_ns, elapsed) - busy;
  if (queued > 0.8 * (100 - busy))
    ADVISE (
	out,
	_ ("The program was on a CPU for only %.0f%% of the time; the rest "
	   "it was ready to run and waited for a CPU; stop other work, or "
	   "allow it more CPUs or a larger quota."),
	busy);
  else if (queued >= 10)
    STATE (
	out,
	_ ("The program was on a CPU for only %.0f%% of the time; for about "
	   "%.0f%% it waited for a CPU, and the rest it slept or waited, "
	   "which a CPU profile does not show."),
	busy, queued);
  else if (report->unsampled_children == 0)
    STATE (out,
	   _ ("The program was on a CPU for only %.0f%% of the time; the rest "
	      "it slept or waited, which a CPU profile does not show."),
	   busy);
  else if (report->events[report->lead].samples != 0)
    ADVISE (out,
	    _ ("The program was on a CPU for only %.0f%% of the time, without "
	       "its children; add them to -p as shown above."),
	    busy);
}

bool
diagnose_wants_wall (const struct run_report *report)
{
  uint64_t elapsed = report->run.duration_ns;
  return !report->settings.with_wall && !run_is_system_wide (&report->settings)
	 && report->cpu_ns < elapsed / 2 && elapsed >= NS_PER_SECOND / 5
	 && (report->cpu_ns != 0 || report->knows_kernel_time)
	 && report->unsampled_children == 0
	 && report->account.dropped_execs == 0;
}

static void
suggest_wall (struct findings *out, const struct run_report *report)
{
  uint64_t elapsed = report->run.duration_ns;
  if (!diagnose_wants_wall (report))
    return;
  uint64_t queued_ns = MAX (report->ready_ns, report->cpu_ns) - report->cpu_ns;
  ADVISE (out, queued_ns > (elapsed - report->cpu_ns) / 2
		   ? _ ("It was mostly starved of a CPU; add --wall to see "
			"for how long in each thread.")
		   : _ ("It was mostly blocked; add --wall to see where."));
}

static void
explain_time (struct findings *out, const struct run_report *report,
	      const struct run_event *event)
{
  double elapsed = clock_seconds (report->run.duration_ns);
  if (!event->spec.is_time)
    STATE (out, _ ("Sampled %" PRIu64 " %s in %.2f s elapsed."), event->weight,
	   event->spec.name, elapsed);
  else if (report->cpu_ns == 0)
    STATE (out, _ ("Sampled %.2f s of CPU time in %.2f s elapsed."),
	   clock_seconds (event->weight), elapsed);
  else
    STATE (
	out,
	_ ("Sampled %.2f s of the %.2f s of CPU time used in %.2f s elapsed."),
	clock_seconds (event->weight), clock_seconds (report->cpu_ns),
	elapsed);

  if (event->spec.is_time)
    {
      if (report->account.fetching_ns > event->weight / 20)
	ADVISE (out,
		_ ("%.2f s went into reading deep stacks, and are left out; "
		   "%s to slow the program less."),
		clock_seconds (report->account.fetching_ns),
		fewer_samples (event));
      explain_gap (out, report, event);
      explain_excess (out, report, event);
    }
  else if (event->counted != 0 && event->samples != 0 && report->run.lost == 0
	   && report->run.throttled_ns == 0
	   && (event->weight < event->counted - event->counted / 10
	       || event->weight > event->counted + event->counted / 10))
    WARN (out,
	  _ ("the kernel counted %" PRIu64
	     " %s, so the samples give a poor estimate; run for "
	     "longer, or %s"),
	  event->counted, event->spec.name, more_samples (event));
}

/* Return the event that took the most samples, whose rate is the one to lower.  */
static const struct run_event *
busiest_event (const struct run_report *report)
{
  const struct run_event *busiest = report->events;
  for (size_t i = 1; i < report->event_count; i++)
    if (report->events[i].received > busiest->received)
      busiest = &report->events[i];
  return busiest;
}

/* Say for how much of the time a hardware event was not counted.  */
static void
explain_coverage (struct findings *out, const struct run_event *event)
{
  const struct sampler_totals *totals = &event->totals;
  uint64_t possible_ns = totals->enabled_ns - totals->lacking_ns;
  if (event->lacking_cpus != 0)
    findings_add (
	out,
	totals->lacking_ns > totals->enabled_ns / 100 ? LOG_QUIET : LOG_NORMAL,
	true,
	xasprintf (_ ("%zu of the CPUs lack the event, so %.1f%% of the time "
		      "was not sampled; keep the program on the others with "
		      "taskset, or sample an event that all have."),
		   event->lacking_cpus,
		   percent_of (totals->lacking_ns, totals->enabled_ns)));
  if (event->scale > 1)
    WARN (out,
	  _ ("the event had a counter for only %.0f%% of the time, so its "
	     "figures are estimates, scaled up by %.2f; stop what else "
	     "uses the counters, such as perf or the NMI watchdog"),
	  100 / event->scale, event->scale);
  else if (possible_ns != 0 && totals->multiplexed_ns >= possible_ns)
    WARN (out, _ ("other events held all the counters; stop what else uses "
		  "them, such as perf or the NMI watchdog"));
}

static void
explain_losses (struct findings *out, const struct run_report *report,
		const struct run_event *event)
{
  const struct profile_run *run = &report->run;
  if (run->lost != 0)
    WARN (out,
	  _ ("%" PRIu64 " records (%.1f%%) were lost because we could "
	     "not read them in time; %s%s%s"),
	  run->lost, percent_of (run->lost, run->lost + run->received),
	  report->rings_were_shrunk
	      ? _ ("raise 'ulimit -l' for larger buffers, or ")
	      : "",
	  fewer_samples (event),
	  report->settings.stack_size == 0 ? ""
	  : event->spec.has_own_rate	   ? _ (", or lower --stack-size")
					   : _ (" or --stack-size"));
  if (run->skipped != 0)
    ADVISE (
	out,
	event->spec.is_time
	    ? _ ("The kernel skipped %" PRIu64
		 " samples (%.1f%%), as it does when its timer comes late; "
		 "%s to make that rarer.")
	    : _ ("The kernel skipped %" PRIu64
		 " samples (%.1f%%) that the CPU did not record properly; "
		 "%s to make that rarer."),
	run->skipped, percent_of (run->skipped, run->skipped + run->received),
	fewer_samples (event));
  if (!event->totals.knows_lost && report->account.unconfirmed_losses != 0)
    findings_add (
	out, LOG_WARNING, false,
	xstrdup (_ ("more records may have been lost at the end; only Linux "
		    "6.0 and later count those")));
  if (report->account.doubtful_samples != 0 && run->lost != 0)
    WARN (out,
	  _ ("%" PRIu64 " samples are from processes that ended before their "
	     "mappings could be checked after that loss"),
	  report->account.doubtful_samples);
  if (report->damaged_records != 0)
    WARN (out, _ ("%" PRIu64 " damaged records were skipped"),
	  report->damaged_records);
  if (run->throttled_ns != 0 && spec_rate (&event->spec) != 0)
    WARN (out,
	  _ ("the kernel throttled sampling for up to %.3f s, worth %" PRIu64
	     " samples; %s"),
	  clock_seconds (run->throttled_ns),
	  run->throttled_ns * spec_rate (&event->spec) / NS_PER_SECOND,
	  fewer_samples (event));
  else if (run->throttled_ns != 0)
    WARN (out, _ ("the kernel throttled sampling for up to %.3f s; %s"),
	  clock_seconds (run->throttled_ns), fewer_samples (event));
  if (report->account.dropped_execs != 0
      && run_follows_tasks (&report->settings))
    WARN (
	out,
	_ ("the kernel stopped sampling at the exec of '%s', which is set-uid "
	   "or unreadable; run as root with --short-tasks"),
	report->account.dropped_name);
  if (report->cpus_changed)
    WARN (out, _ ("CPUs went offline or online during the run, and were not "
		  "sampled after that; run again"));
  if (report->survivors != 0)
    WARN (out,
	  _ ("the run ended with the command, which left %zu processes "
	     "running; keep it in the foreground, or attach with -p"),
	  report->survivors);
}

static void
explain_samples (struct findings *out, const struct run_report *report,
		 const struct profile *profile)
{
  if (report->settings.starts_paused)
    STATE (
	out,
	ngettext ("Sampling was on %" PRIu64
		  " time, and off for %.2f s, which the figures leave out.",
		  "Sampling was on %" PRIu64
		  " times, and off for %.2f s, which the figures leave out.",
		  (unsigned long) report->spells),
	report->spells, clock_seconds (report->run.paused_ns));
  for (size_t i = 0; i < report->event_count; i++)
    explain_time (out, report, &report->events[i]);
  if (report->settings.with_wall)
    diagnose_wall (out, report);
  else
    {
      explain_idleness (out, report);
      suggest_wall (out, report);
    }

  /* A program that only waits has given --wall its answer.  */
  for (size_t i = 0; i < report->event_count; i++)
    if (report->events[i].samples == 0
	&& !(i == report->lead
	     && report->account.wall.threads
			+ report->account.wall.idle_threads
		    != 0))
      explain_emptiness (out, report, &report->events[i]);
  diagnose_stacks (out, report);
  const struct run_event *busiest = busiest_event (report);
  if (busiest->samples != 0)
    {
      const struct profile *selected = select_begin (
	  profile,
	  &(struct selection){ .metric = (uint32_t) (busiest - report->events),
			       .elision = report->settings.wants_names
					      ? ELIDE_INTERPRETER
					      : ELIDE_NOTHING });
      diagnose_code (out, report, selected);
      select_end (selected);
    }
  for (size_t i = 0; i < report->event_count; i++)
    explain_coverage (out, &report->events[i]);
  if (report->account.foreign_samples != 0)
    STATE (out,
	   _ ("%" PRIu64
	      " samples were of tasks that have no pid here, such as "
	      "those of other PID namespaces, and are left out."),
	   report->account.foreign_samples);
  explain_losses (out, report, busiest);
}

void
diagnose_run (const struct run_report *report, const struct profile *profile,
	      struct findings *out)
{
  if (report->spells == 0 && run_starts_off (&report->settings))
    WARN (out, report->settings.starts_paused
		   ? _ ("no samples: sampling was never switched on; send us "
			"SIGUSR2 during the run, or leave out --paused")
		   : _ ("no samples: the run ended before the delay did; "
			"lower --delay"));
  else
    explain_samples (out, report, profile);

  int killer = report->command_signal;
  if (killer != 0)
    STATE (out, _ ("The command was ended by signal %d (%s)."), killer,
	   strsignal (killer));
}
