/* The part of the account that is about stacks and names.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "record/findings_code.h"

#include <inttypes.h>
#include <unistd.h>

#include "util/alloc.h"
#include "util/i18n.h"
#include "util/log.h"
#include "util/percent.h"

/* A share of the samples, in percent, that is worth a line and a cure.  */
#define NOTABLE 1.0
#define LARGE 10.0

static void
explain_broken_stacks (enum runtime runtime, double share)
{
  switch (runtime)
    {
    case RUNTIME_NATIVE:
      log_line (
	  LOG_NORMAL,
	  _ ("%.1f%% met code without usable unwind information; build it "
	     "with -fasynchronous-unwind-tables or frame pointers."),
	  share);
      break;
    case RUNTIME_JAVA:
      log_line (
	  LOG_NORMAL,
	  _ ("%.1f%% met Java code that keeps no frame pointer; start java "
	     "with -XX:+PreserveFramePointer. If it has that, these are its "
	     "stubs, for which there is no cure."),
	  share);
      break;
    case RUNTIME_RUBY:
      log_line (LOG_NORMAL,
		_ ("%.1f%% met JIT code that keeps no frame pointer; start "
		   "ruby, 3.3 or later, with --yjit-perf."),
		share);
      break;
    default:
      log_line (
	  LOG_NORMAL,
	  _ ("%.1f%% met code of a JIT runtime that has neither usable unwind "
	     "information nor a frame pointer; self times are still true."),
	  share);
    }
}

static void
explain_nameless_jit (const struct session *session, enum runtime runtime,
		      double share)
{
  uint32_t pid = session->collector->account.runtimes[runtime].running_pid;
  char *cure;
  if (runtime == RUNTIME_JAVA && pid != 0 && !session->target.is_command)
    cure = xasprintf (_ ("run 'jcmd %" PRIu32 " Compiler.perfmap' before or "
			 "during the next run"),
		      pid);
  else
    cure = xstrdup (
	runtime == RUNTIME_JAVA && pid != 0
	    ? _ ("run 'jcmd PID Compiler.perfmap' before sampling ends")
	: runtime == RUNTIME_JAVA
	    ? _ ("start java with -XX:+UnlockDiagnosticVMOptions "
		 "-XX:+DumpPerfMapAtExit")
	: runtime == RUNTIME_NODE ? _ ("start node with --perf-basic-prof")
	: runtime == RUNTIME_RUBY
	    ? _ ("start ruby, 3.3 or later, with --yjit-perf")
	: runtime == RUNTIME_LUAJIT
	    ? _ ("use a LuaJIT built with -DLUAJIT_USE_PERFTOOLS")
	    : _ ("have it write /tmp/perf-PID.map"));
  log_line (LOG_NORMAL,
	    _ ("%.0f%% of the samples are in JIT code without names; %s."),
	    share, cure);
  free (cure);
}

/* CUT and DEEP are the percentages that ran out of stack and of frames.  */
static void
explain_truncation (const struct options *options, double cut, double deep)
{
  if (cut >= NOTABLE && options->stack_size < SAMPLER_STACK_LIMIT)
    log_line (LOG_NORMAL,
	      _ ("%.1f%% were deeper than the %" PRIu32
		 " bytes copied; try --stack-size=%" PRIu32 "."),
	      cut, options->stack_size,
	      options->stack_size < 8192    ? 8192
	      : options->stack_size < 49152 ? 49152
					    : SAMPLER_STACK_LIMIT);
  else if (cut >= NOTABLE)
    log_line (LOG_NORMAL, _ ("%.1f%% were deeper than the kernel can copy."),
	      cut);
  if (deep >= NOTABLE && options->max_frames > 1
      && options->max_frames < OPTIONS_FRAME_LIMIT)
    log_line (
	LOG_NORMAL,
	_ ("%.1f%% had more than %" PRIu32 " callers; try -n %" PRIu32 "."),
	deep, options->max_frames,
	options->max_frames < 256 ? 256
	: options->max_frames < OPTIONS_FRAME_LIMIT / 4
	    ? 4 * options->max_frames
	    : OPTIONS_FRAME_LIMIT);
}

static void
print_stacks (const struct session *session)
{
  const struct options *options = session->options;
  const struct account *account = &session->collector->account;
  const uint64_t *ends = account->ends;
  uint64_t all = session->profile->metric->samples;
  double cut = percent_of (ends[UNWIND_STACK_CUT], all);
  double deep = percent_of (ends[UNWIND_TOO_DEEP], all);
  double no_cfi
      = percent_of (ends[UNWIND_NO_CFI] + ends[UNWIND_BAD_FRAME], all);
  double no_stack = percent_of (ends[UNWIND_NO_STACK], all);
  double other_cpu = percent_of (ends[UNWIND_OTHER_CPU], all);
  if (options->max_frames == 0 || arch_host () == NULL)
    return;

  double skid = percent_of (ends[UNWIND_SKID], all);
  double failed = no_cfi + no_stack + other_cpu + skid;
  if (options->max_frames == 1)
    log_line (
	LOG_NORMAL,
	options->has_gmon
	    ? _ ("The caller was found for %.1f%% of the samples; -n 256 "
		 "makes gprof's inclusive times true.")
	    : _ ("The caller was found for %.1f%% of the samples; -n 256 "
		 "gives whole stacks."),
	100 - cut - failed);
  else
    log_line (LOG_NORMAL,
	      _ ("Stacks: %.1f%% whole, %.1f%% truncated, %.1f%% failed."),
	      percent_of (ends[UNWIND_WHOLE], all),
	      cut + deep + percent_of (account->folded_stacks, all), failed);
  explain_truncation (options, cut, deep);
  for (enum runtime runtime = 0; runtime < RUNTIMES; runtime++)
    {
      double share
	  = percent_of (account->runtimes[runtime].broken_stacks, all);
      if (share >= NOTABLE)
	explain_broken_stacks (runtime, share);
    }
  if (percent_of (account->misled_stacks, all) >= NOTABLE)
    log_line (
	LOG_NORMAL,
	_ ("%.1f%% met unwind information that leads nowhere, as where "
	   "assembly or a runtime such as Go's switches stacks; self times "
	   "are still true."),
	percent_of (account->misled_stacks, all));
  if (skid >= NOTABLE)
    log_line (
	LOG_NORMAL,
	_ ("%.1f%% had left the sampled frame when their stack was copied; "
	   "leave out :precise for whole stacks."),
	skid);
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
  for (size_t i = 0; i < profile->totals.count; i++)
    {
      const struct total *total = &profile->totals.items[i];
      uint32_t leaf = profile_leaf (profile, total);
      const struct location *at = &profile->locations.items[leaf];
      counts[at->object] += total->figure.samples;
      if (at->frame_count != 0
	  && profile->functions.items[profile_real_function (profile, leaf)]
		 .is_nameless)
	counts[profile->objects.count + at->object] += total->figure.samples;
    }
  return counts;
}

static void
print_code (const struct session *session)
{
  const struct profile *profile = session->profile;
  uint64_t *counts = count_by_object (profile);
  uint64_t jit = 0;
  uint64_t unknown = 0;
  const struct object *missing = NULL;
  const char *servers = getenv ("DEBUGINFOD_URLS");
  bool has_servers = servers != NULL && servers[0] != '\0';
  for (size_t i = 0; i < profile->objects.count; i++)
    {
      const struct object *object = &profile->objects.items[i];
      uint64_t nameless = counts[profile->objects.count + i];
      jit += object->kind == OBJECT_JIT ? counts[i] : 0;
      unknown += object->kind == OBJECT_UNKNOWN ? counts[i] : 0;
      if (object->kind == OBJECT_UNKNOWN && object->path[0] == '/'
	  && counts[i] != 0
	  && (missing == NULL
	      || counts[i] > counts[missing - profile->objects.items]))
	missing = object;
      if (object->kind == OBJECT_FILE
	  && percent_of (nameless, profile->metric->samples) >= LARGE)
	log_line (
	    LOG_NORMAL,
	    has_servers ? _ (
		"%.0f%% of the samples are in code of %s that has no names; "
		"install its debug symbols, or build it without stripping.")
			: _ ("%.0f%% of the samples are in code of %s that "
			     "has no names; "
			     "install its debug symbols, or set "
			     "DEBUGINFOD_URLS."),
	    percent_of (nameless, profile->metric->samples), object->path);
    }
  free (counts);

  if (missing != NULL)
    log_warning (
	_ ("%" PRIu64 " samples (%.1f%%) are in files that were gone, changed "
	   "or unreadable when we came to them, such as %s; %s"),
	unknown, percent_of (unknown, profile->metric->samples), missing->path,
	geteuid () != 0 ? _ ("keep them in place, or run with sudo")
			: _ ("keep them in place"));
  else if (unknown != 0)
    log_line (LOG_NORMAL,
	      _ ("%" PRIu64 " samples (%.1f%%) are outside any known code."),
	      unknown, percent_of (unknown, profile->metric->samples));
  if (jit != 0 && session->options->has_gmon)
    log_line (LOG_NORMAL,
	      _ ("%" PRIu64
		 " samples (%.1f%%) are outside any file, in JIT code, "
		 "which gmon files cannot hold; use --folded."),
	      jit, percent_of (jit, profile->metric->samples));
  if (session->collector->account.distrusted_maps != 0)
    log_warning (_ ("a /tmp/perf-PID.map was ignored because the process's "
		    "user does not own it; remove it and run again"));
  for (enum runtime runtime = 0; runtime < RUNTIMES; runtime++)
    {
      double share = percent_of (
	  session->collector->account.runtimes[runtime].nameless_samples,
	  profile->metric->samples);
      if (share >= LARGE)
	explain_nameless_jit (session, runtime, share);
    }
}

void
summary_code_print (const struct session *session)
{
  print_stacks (session);
  print_code (session);
}
