/* Why stacks are not whole, and why code has no names.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "record/diagnose_frames.h"

#include "analysis/self.h"
#include "runtime/cpython_versions.h"

/* A share of the samples, in percent, that is worth a line and a cure.  */
#define NOTABLE 1.0
#define LARGE 10.0

static void
explain_broken_stacks (struct findings *out, const struct account *account,
		       enum runtime runtime, double share)
{
  switch (runtime)
    {
    case RUNTIME_NATIVE:
      ADVISE (
	  out,
	  account->lacks_capstone
	      ? _ (
		  "%.1f%% met code without usable unwind information; install "
		  "Capstone (Debian: libcapstone-dev, Fedora: capstone), with "
		  "which its instructions can be read.")
	      : _ ("%.1f%% met code without usable unwind information; build "
		   "it with -fasynchronous-unwind-tables or frame pointers."),
	  share);
      break;
    case RUNTIME_JAVA:
      ADVISE (
	  out,
	  _ ("%.1f%% met Java code that keeps no frame pointer; start java "
	     "with -XX:+PreserveFramePointer. If it has that, these are its "
	     "stubs, for which there is no cure."),
	  share);
      break;
    case RUNTIME_RUBY:
      ADVISE (out,
	      _ ("%.1f%% met JIT code that keeps no frame pointer; start "
		 "ruby, 3.3 or later, with --yjit-perf."),
	      share);
      break;
    default:
      STATE (
	  out,
	  _ ("%.1f%% met code of a JIT runtime that has neither usable unwind "
	     "information nor a frame pointer; self times are still true."),
	  share);
    }
}

static void
explain_nameless_jit (struct findings *out, const struct run_report *report,
		      enum runtime runtime, double share)
{
  static const char *const cures[RUNTIMES] = {
    [RUNTIME_JAVA] = (N_ ("start java with -XX:+UnlockDiagnosticVMOptions "
			  "-XX:+DumpPerfMapAtExit")),
    [RUNTIME_NODE] = N_ ("start node with --perf-basic-prof"),
    [RUNTIME_DOTNET] = (N_ ("start dotnet with DOTNET_PerfMapEnabled=1 and "
			    "DOTNET_PerfMapStubGranularity=2")),
    [RUNTIME_JULIA] = N_ ("start julia with ENABLE_JITPROFILING=1"),
    [RUNTIME_ERLANG] = N_ ("start erl with +JPperf true"),
    [RUNTIME_PYTHON]
    = N_ ("have the compiler that python uses write /tmp/perf-PID.map"),
    [RUNTIME_RUBY] = N_ ("start ruby, 3.3 or later, with --yjit-perf"),
    [RUNTIME_LUAJIT] = N_ ("use a LuaJIT built with -DLUAJIT_USE_PERFTOOLS"),
    [RUNTIME_OTHER_JIT] = N_ ("have it write /tmp/perf-PID.map"),
  };
  uint32_t pid = report->account.runtimes[runtime].running_pid;
  char jcmd[256];
  const char *cure = _ (cures[runtime]);
  if (runtime == RUNTIME_JAVA && pid != 0)
    {
      snprintf (jcmd, sizeof jcmd,
		_ ("run 'jcmd %" PRIu32 " Compiler.perfmap' before or "
		   "during the next run"),
		pid);
      cure = report->settings.command == NULL
		 ? jcmd
		 : _ ("run 'jcmd PID Compiler.perfmap' before sampling ends");
    }
  else if (runtime == RUNTIME_JAVA && report->settings.prepares_jit)
    cure = _ ("java writes them as it exits, so end it with SIGTERM or -t and "
	      "not SIGKILL");
  ADVISE (out,
	  runtime < RUNTIME_LUAJIT && !report->settings.prepares_jit
	      ? _ ("%.0f%% of the samples are in JIT code without names; %s, "
		   "or launch it with --jit.")
	      : _ ("%.0f%% of the samples are in JIT code without names; %s."),
	  share, cure);
}

/* CUT, BEYOND and DEEP are the percentages that ran out of the kernel's copy, of BPF's, and of
   frames, among ALL stacks.  */
static void
explain_truncation (struct findings *out, const struct run_report *report,
		    double cut, double beyond, double deep, uint64_t all)
{
  const struct run_settings *settings = &report->settings;
  if (beyond >= NOTABLE && settings->stack_limit < RUN_STACK_LIMIT)
    ADVISE (out,
	    _ ("%.1f%% were deeper than the %" PRIu32
	       " bytes that BPF copies; try --stack-limit=%" PRIu32 "."),
	    beyond, settings->stack_limit,
	    MIN (8 * settings->stack_limit, RUN_STACK_LIMIT));
  else if (beyond >= NOTABLE)
    STATE (out, _ ("%.1f%% were deeper than BPF can copy."), beyond);
  if (cut >= NOTABLE && settings->stack_size < SAMPLER_STACK_LIMIT)
    ADVISE (out,
	    _ ("%.1f%% were deeper than the %" PRIu32
	       " bytes copied; try --stack-size=%" PRIu32 "."),
	    cut, settings->stack_size,
	    settings->stack_size < 8192	   ? 8192
	    : settings->stack_size < 49152 ? 49152
					   : SAMPLER_STACK_LIMIT);
  else if (cut >= NOTABLE && report->obstacle != OBSTACLE_NONE)
    ADVISE (out, _ ("%.1f%% were deeper than the kernel can copy, and %s."),
	    cut, obstacle_text (report->obstacle));
  else if (cut >= NOTABLE)
    ADVISE (out,
	    _ ("%.1f%% were deeper than the kernel can copy, and came before "
	       "BPF knew of their stack or faster than we could read; try "
	       "--bpf=on, or a lower -F."),
	    cut);
  double unread = percent_of (report->account.ends[UNWIND_PYTHON_LIMIT], all);
  if (unread >= NOTABLE)
    STATE (out, _ ("%.1f%% had more Python frames than BPF reads."), unread);
  if (deep >= NOTABLE && settings->max_frames > 1
      && settings->max_frames < RUN_FRAME_LIMIT)
    ADVISE (
	out,
	_ ("%.1f%% had more than %" PRIu32 " callers; try -n %" PRIu32 "."),
	deep, settings->max_frames,
	settings->max_frames < 256		     ? 256
	: settings->max_frames < RUN_FRAME_LIMIT / 4 ? 4 * settings->max_frames
						     : RUN_FRAME_LIMIT);
}

/* ALL is the number of stacks.  */
static void
explain_python (struct findings *out, const struct run_report *report,
		uint64_t all)
{
  const uint64_t *lacks = report->account.python_lacks;
  unsigned minor = report->account.unknown_python;
  double share = percent_of (lacks[LACK_VERSION], all);
  if (share >= NOTABLE && minor > CPYTHON_NEWEST)
    ADVISE (out,
	    _ ("%.0f%% lack their Python frames, as we do not know Python "
	       "3.%u; use a later eu-stackprof, or add --jit."),
	    share, minor);
  else if (share >= NOTABLE)
    ADVISE (out,
	    _ ("%.0f%% lack their Python frames, as we do not know this "
	       "Python; use a 64-bit CPython from 3.%d to 3.%d."),
	    share, CPYTHON_OLDEST, CPYTHON_NEWEST);

  share = percent_of (lacks[LACK_BPF] + lacks[LACK_BPF_OR_JIT], all);
  if (share >= NOTABLE)
    ADVISE (out,
	    lacks[LACK_BPF_OR_JIT] > lacks[LACK_BPF]
		    && !report->settings.prepares_jit
		? _ ("%.0f%% lack their Python frames, as %s, or launch "
		     "Python with --jit.")
		: _ ("%.0f%% lack their Python frames, as %s."),
	    share, obstacle_text (report->obstacle));
  share = percent_of (lacks[LACK_TRACEPOINT], all);
  if (share >= NOTABLE)
    ADVISE (out,
	    _ ("%.0f%% lack their Python frames, as BPF does not run at "
	       "tracepoints; launch Python 3.12 or later with --jit."),
	    share);
  share = percent_of (lacks[LACK_MOMENT], all);
  if (share >= NOTABLE)
    STATE (out,
	   _ ("%.1f%% lack Python frames, as their process was new to us or "
	      "the interpreter was changing them."),
	   share);
}

void
diagnose_stacks (struct findings *out, const struct run_report *report)
{
  const struct run_settings *settings = &report->settings;
  const struct account *account = &report->account;
  const uint64_t *ends = account->ends;
  uint64_t all = account->folded_stacks;
  for (enum unwind_end end = 0; end < UNWIND_ENDS; end++)
    all += ends[end];
  double cut = percent_of (ends[UNWIND_STACK_CUT], all);
  double beyond = percent_of (ends[UNWIND_STACK_LIMIT], all);
  double deep = percent_of (ends[UNWIND_TOO_DEEP], all);
  double no_cfi
      = percent_of (ends[UNWIND_NO_CFI] + ends[UNWIND_BAD_FRAME], all);
  double no_stack = percent_of (ends[UNWIND_NO_STACK], all);
  double other_cpu = percent_of (ends[UNWIND_OTHER_CPU], all);
  if (all == 0 || settings->max_frames == 0 || !report->can_unwind)
    return;

  double skid = percent_of (ends[UNWIND_SKID], all);
  double no_register = percent_of (ends[UNWIND_NO_REGISTER], all);
  double failed = no_cfi + no_stack + other_cpu + skid + no_register
		  + percent_of (ends[UNWIND_NO_PYTHON], all);
  if (settings->max_frames == 1)
    ADVISE (out,
	    settings->has_gmon
		? _ ("The caller was found for %.1f%% of the samples; -n 256 "
		     "makes gprof's inclusive times true.")
		: _ ("The caller was found for %.1f%% of the samples; -n 256 "
		     "gives whole stacks."),
	    100 - cut - beyond - failed);
  else
    STATE (out, _ ("Stacks: %.1f%% whole, %.1f%% truncated, %.1f%% failed."),
	   percent_of (ends[UNWIND_WHOLE], all),
	   cut + beyond + deep
	       + percent_of (
		   account->folded_stacks + ends[UNWIND_PYTHON_LIMIT], all),
	   failed);
  explain_truncation (out, report, cut, beyond, deep, all);
  explain_python (out, report, all);
  for (enum runtime runtime = 0; runtime < RUNTIMES; runtime++)
    {
      double share
	  = percent_of (account->runtimes[runtime].broken_stacks, all);
      if (share >= NOTABLE)
	explain_broken_stacks (out, account, runtime, share);
    }
  if (percent_of (account->misled_stacks, all) >= NOTABLE)
    STATE (out,
	   _ ("%.1f%% met unwind information that leads nowhere, as where "
	      "assembly or a runtime such as Go's switches stacks; self times "
	      "are still true."),
	   percent_of (account->misled_stacks, all));
  if (skid >= NOTABLE)
    ADVISE (
	out,
	_ ("%.1f%% had left the sampled frame when their stack was copied; "
	   "leave out :precise for whole stacks."),
	skid);
  if (no_register >= NOTABLE)
    ADVISE (out,
	    _ ("%.1f%% were of waits, and needed a register that /proc does "
	       "not show; as root, waits that begin during the run have all."),
	    no_register);
  if (no_stack >= NOTABLE)
    STATE (
	out,
	_ ("%.1f%% had a stack that the kernel could not copy: during exec or "
	   "exit, past an untouched page, or on a second stack."),
	no_stack);
  if (other_cpu >= NOTABLE)
    ADVISE (out,
	    _ ("%.1f%% were of 32-bit programs, which cannot be unwound on "
	       "this CPU; build them for 64 bits."),
	    other_cpu);
  if (report->folded_samples != 0)
    WARN (out,
	  _ ("the stack tree reached its limit, so %" PRIu64
	     " samples lack their middle frames and are marked %s; "
	     "lower -n or -t"),
	  report->folded_samples, profile_mark_name (MARK_TREE_FULL));
}

/* Return for each object the samples that fell in its code without a name.  */
static uint64_t *
count_nameless (const struct profile *profile)
{
  uint64_t *counts = xcalloc (profile->objects.count, sizeof *counts);
  AUTO_FREE struct figure *self = self_figures (profile, SELF_BY_LOCATION);
  for (uint32_t i = 0; i < profile->locations.count; i++)
    if (profile->locations.items[i].frame_count != 0
	&& profile_function_at (profile, i)->is_nameless)
      counts[profile->locations.items[i].object] += self[i].samples;
  return counts;
}

void
diagnose_code (struct findings *out, const struct run_report *report,
	       const struct profile *profile)
{
  AUTO_FREE struct figure *self = self_figures (profile, SELF_BY_OBJECT);
  AUTO_FREE uint64_t *counts = count_nameless (profile);
  uint64_t all = profile->metric->samples;
  uint64_t of_all_events = 0;
  for (size_t i = 0; i < report->event_count; i++)
    of_all_events += report->events[i].samples;
  uint64_t jit = 0;
  uint64_t unknown = 0;
  const struct object *missing = NULL;
  uint64_t most_missing = 0;
  for (size_t i = 0; i < profile->objects.count; i++)
    {
      const struct object *object = &profile->objects.items[i];
      jit += object->kind == OBJECT_JIT ? self[i].samples : 0;
      unknown += object->kind == OBJECT_UNKNOWN ? self[i].samples : 0;
      if (object->kind == OBJECT_UNKNOWN && object->path[0] == '/'
	  && self[i].samples > most_missing)
	{
	  missing = object;
	  most_missing = self[i].samples;
	}
      if (object->kind == OBJECT_FILE && percent_of (counts[i], all) >= LARGE)
	ADVISE (out,
		report->has_debuginfod
		    ? _ ("%.0f%% of the samples are in code of %s that has no "
			 "names; install its debug symbols, or build it "
			 "without stripping.")
		    : _ ("%.0f%% of the samples are in code of %s that has no "
			 "names; install its debug symbols, or set "
			 "DEBUGINFOD_URLS."),
		percent_of (counts[i], all), object->path);
    }

  if (missing != NULL)
    WARN (out,
	  _ ("%" PRIu64
	     " samples (%.1f%%) are in files that were gone, changed "
	     "or unreadable when we came to them, such as %s; %s"),
	  unknown, percent_of (unknown, all), missing->path,
	  !report->is_root ? _ ("keep them in place, or run with sudo")
			   : _ ("keep them in place"));
  else if (unknown != 0)
    STATE (out, _ ("%" PRIu64 " samples (%.1f%%) are outside any known code."),
	   unknown, percent_of (unknown, all));
  if (jit != 0 && report->settings.has_gmon)
    ADVISE (out,
	    _ ("%" PRIu64
	       " samples (%.1f%%) are outside any file, in JIT code, "
	       "which gmon files cannot hold; use --folded."),
	    jit, percent_of (jit, all));
  if (report->account.broken_dumps != 0)
    WARN (out, _ ("a jit-PID.dump could not be read to its end, so JIT code "
		  "may lack names or keep old ones; leave the file in place, "
		  "and room on its disk"));
  if (report->account.distrusted_maps != 0)
    WARN (out, _ ("a /tmp/perf-PID.map was ignored because the process's "
		  "user does not own it; remove it and run again"));
  for (enum runtime runtime = 0; runtime < RUNTIMES; runtime++)
    {
      double share = percent_of (
	  report->account.runtimes[runtime].nameless_samples, of_all_events);
      if (share >= LARGE)
	explain_nameless_jit (out, report, runtime, share);
    }
}
