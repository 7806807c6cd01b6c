/* Where the time of --wall went, and how well its stacks are known.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "record/diagnose_wall.h"

#include "util/clock.h"

/* Shares, in percent, that are worth a line.  */
#define NOTABLE 5.0
#define LARGE 10.0

static void
explain_denial (struct findings *out, const struct run_report *report,
		double share)
{
  const char *name = report->account.wall.denied_name;
  if (report->is_root && report->ptrace_scope < 3)
    WARN (out,
	  _ ("%.0f%% of the waiting has no stack, as ptrace access to '%s' "
	     "was denied; a container needs the capability SYS_PTRACE"),
	  share, name);
  else if (report->ptrace_scope >= 3)
    WARN (out,
	  _ ("%.0f%% of the waiting has no stack, as kernel.yama.ptrace_scope "
	     "is 3 and denies all access to '%s'; as root, waits that begin "
	     "during the run have stacks"),
	  share, name);
  else if (report->ptrace_scope == 2
	   || (report->ptrace_scope == 1 && report->settings.command == NULL))
    WARN (out,
	  _ ("%.0f%% of the waiting has no stack, as kernel.yama.ptrace_scope "
	     "is %ld and denies access to '%s'; run with sudo, or set it with "
	     "'sudo sysctl kernel.yama.ptrace_scope=0'"),
	  share, report->ptrace_scope, name);
  else
    WARN (out,
	  _ ("%.0f%% of the waiting has no stack, as ptrace access to '%s' "
	     "was denied, which protects itself or has other privileges; run "
	     "with sudo"),
	  share, name);
}

/* Say why probes found no stack for a part of ALL_NS of waiting.  */
static void
explain_unprobed (struct findings *out, const struct account_wall *wall,
		  uint64_t all_ns)
{
  uint64_t unattended_ns = MIN (wall->unattended_ns, wall->unseen_ns);
  double unattended = percent_of (unattended_ns, all_ns);
  double missed = percent_of (wall->unseen_ns - unattended_ns, all_ns);
  if (unattended >= 1)
    ADVISE (out,
	    _ ("%.0f%% was in waits that passed while the profiler was held "
	       "up, for as long as %.2f s; stop other work, or run with sudo "
	       "to take stacks at the switches."),
	    unattended, clock_seconds (wall->longest_delay_ns));
  if (missed >= NOTABLE)
    ADVISE (out,
	    _ ("%.0f%% was in waits that were too short or too many to probe; "
	       "run with sudo to take stacks at the switches."),
	    missed);
}

static void
explain_stacks (struct findings *out, const struct run_report *report)
{
  /* Idle threads would drown the others here too.  */
  const struct account_wall *whole = &report->account.wall;
  const struct account_wall idle
      = { .seen_ns = whole->idle_ns - whole->idle_unseen_ns,
	  .unseen_ns = whole->idle_unseen_ns };
  const struct account_wall *wall = whole->threads != 0 ? whole : &idle;
  uint64_t all = wall->seen_ns + wall->shared_ns + wall->unseen_ns
		 + wall->unseen_preempted_ns;
  double unseen = percent_of (wall->unseen_ns, all);
  double preempted = percent_of (wall->unseen_preempted_ns, all);
  double denied = percent_of (whole->unseen_ns + whole->idle_unseen_ns,
			      wall == whole ? all + whole->idle_ns : all);
  if (all != 0)
    STATE (
	out,
	_ ("Waiting: %.1f%% with its own stack, %.1f%% shared among sampled "
	   "stacks, %.1f%% without a stack."),
	percent_of (wall->seen_ns, all), percent_of (wall->shared_ns, all),
	unseen + preempted);
  if (percent_of (wall->cut_ns, all) >= NOTABLE
      && report->settings.max_frames > 1)
    STATE (out, _ ("%.0f%% of the waiting has a stack that is not whole."),
	   percent_of (wall->cut_ns, all));
  if (whole->denied_name[0] != '\0' && MAX (unseen, denied) >= 1)
    explain_denial (out, report, MAX (unseen, denied));
  else if (!report->has_switch_stacks)
    explain_unprobed (out, wall, all);
  else if (unseen >= NOTABLE)
    ADVISE (out,
	    _ ("%.0f%% was in waits too many to take a stack of each, or that "
	       "ended before the first probe; run for longer."),
	    unseen);
  if (preempted >= LARGE && !report->has_switch_stacks)
    ADVISE (out,
	    _ ("%.0f%% was of threads that were preempted, which a probe "
	       "cannot see into; run with sudo to get their stacks."),
	    preempted);
}

void
diagnose_wall (struct findings *out, const struct run_report *report)
{
  const struct account_wall *wall = &report->account.wall;
  uint64_t all = wall->running_ns + wall->blocked_ns + wall->queued_ns
		 + wall->stopped_ns + wall->lost_ns;
  if (wall->threads != 0)
    STATE (
	out,
	ngettext ("Wall time: %.2f s in %" PRIu64
		  " thread that ran: %.1f%% on a CPU, %.1f%% blocked, %.1f%% "
		  "waiting for a CPU, %.1f%% stopped.",
		  "Wall time: %.2f s in %" PRIu64
		  " threads that ran: %.1f%% on a CPU, %.1f%% blocked, %.1f%% "
		  "waiting for a CPU, %.1f%% stopped.",
		  (unsigned long) wall->threads),
	clock_seconds (all), wall->threads, percent_of (wall->running_ns, all),
	percent_of (wall->blocked_ns, all), percent_of (wall->queued_ns, all),
	percent_of (wall->stopped_ns, all));
  else if (wall->idle_threads != 0)
    STATE (out,
	   ngettext (
	       "Wall time: %.2f s in %" PRIu64 " thread, which never ran.",
	       "Wall time: %.2f s in %" PRIu64 " threads, none of which ran.",
	       (unsigned long) wall->idle_threads),
	   clock_seconds (wall->idle_ns), wall->idle_threads);
  if (wall->threads != 0 && wall->idle_threads != 0
      && report->settings.with_children)
    STATE (out,
	   _ ("Threads that never ran have %.2f s more; --task or --focus "
	      "picks out the workers."),
	   clock_seconds (wall->idle_ns));
  explain_stacks (out, report);

  if (percent_of (wall->queued_ns, all) >= LARGE
      && percent_of (wall->unchecked_ns, all) >= LARGE)
    STATE (out,
	   _ ("%.2f s that count as blocked include the wait for a CPU after "
	      "waking, as their threads or the run ended before that could be "
	      "read."),
	   clock_seconds (wall->unchecked_ns));
  if (percent_of (wall->lost_ns, all) >= 1)
    findings_add (out, LOG_WARNING, false,
		  xasprintf (_ ("lost records leave %.1f%% of the wall time "
				"unexplained, which is shown as [lost]"),
			     percent_of (wall->lost_ns, all)));
}
