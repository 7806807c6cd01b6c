/* Feeding --top with a live run or a saved profile.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "cli/watch.h"

#include <poll.h>
#include <signal.h>

#include "annotate/source.h"
#include "cli/digest.h"
#include "cli/signals.h"
#include "output/filterspec.h"
#include "output/symspec.h"
#include "util/file.h"
#include "util/log.h"

/* A view that takes more than one part in so many of the time skips a second, or two.  */
#define VIEW_PARTS 700
#define LONGEST_VIEW_NS (2500 * NS_PER_MS)

bool
watch_begin (struct watch *watch, struct results *results, struct failure *why)
{
  watch->results = results;
  watch->top = (struct top){ results->options->plan.options,
			     .binaries = results->binaries,
			     .is_live = results->options->inputs.count == 0 };
  /* Inlined functions would take DWARF, which is too slow to read between batches.  */
  watch->top.options.inlines &= !watch->top.is_live;
  return source_check_folders (&watch->top.options, why)
	 && top_begin (&watch->top, results->options->run.command != NULL,
		       why);
}

void
watch_end (struct watch *watch)
{
  top_end (&watch->top);
  if (watch->recent.recorder != NULL)
    recent_end (&watch->recent);
}

static bool
enter (struct watch *watch, struct failure *why)
{
  watch->top.selection = results_selection (
      watch->results, NEED_ACTIVE_THREADS | NEED_PYTHON_ALONE);
  return watch->has_screen = top_enter (&watch->top, why);
}

bool
watch_enter (struct watch *watch, struct recorder *recorder,
	     struct failure *why)
{
  recent_begin (&watch->recent, recorder,
		plan_is_top_alone (&watch->results->options->plan));
  watch->top.status.is_sampling = !run_starts_off (&recorder->report.settings);
  return enter (watch, why);
}

void
watch_leave (struct watch *watch)
{
  if (watch->has_screen)
    top_leave (&watch->top);
  watch->has_screen = false;
}

void
watch_advance (struct watch *watch)
{
  const struct recorder *recorder = watch->recent.recorder;
  struct top *top = &watch->top;
  if (!recent_advance (&watch->recent))
    return;
  top->status
      = (struct top_status){ recorder_elapsed (recorder),
			     recorder->profile->run.lost, recorder->is_on };
  if (top->is_paused)
    top_refresh (top);
  if (top->is_paused || recorder->read_time < watch->look_time)
    return;
  recent_look (&watch->recent);
  uint64_t start = clock_ns (CLOCK_THREAD_CPUTIME_ID);
  top_choose (top, watch->recent.profile);
  top_refresh (top);
  watch->look_time
      = recorder->read_time
	+ MIN (VIEW_PARTS * (clock_ns (CLOCK_THREAD_CPUTIME_ID) - start),
	       LONGEST_VIEW_NS);
}

bool
watch_take_input (struct watch *watch, int number)
{
  if (watch->has_screen && (number == SIGWINCH || number == SIGCONT))
    top_resize (&watch->top);
  return watch->has_quit |= watch->has_screen && top_take_input (&watch->top);
}

bool
watch_saved (struct watch *watch, struct failure *why)
{
  AUTO_CLOSE int fd = signals_watch (why);
  if (fd < 0 || !enter (watch, why))
    return false;
  watch->top.status.lost = watch->results->profile->run.lost;
  top_choose (&watch->top, watch->results->profile);
  top_refresh (&watch->top);
  struct pollfd polls[] = { { fd, POLLIN, 0 },
			    { terminal_fd (watch->top.terminal), POLLIN, 0 } };
  for (int number = 0; !watch_take_input (watch, number);)
    {
      bool from_terminal;
      poll (polls, COUNT_OF (polls), -1);
      number = signals_next (fd, &from_terminal);
      if (number != 0 && number != SIGCHLD && !signals_is_of_screen (number))
	break;
    }
  watch_leave (watch);
  signals_allow_interruption (0, false);
  return true;
}

const struct profile *
watch_last (struct watch *watch)
{
  recent_finish (&watch->recent);
  top_choose (&watch->top, watch->recent.profile);
  return watch->recent.profile;
}

void
watch_recall (const struct watch *watch)
{
  const struct profile *selected = watch->top.selected;
  bool is_by_place = false;
  VECTOR_FOREACH (spec, &watch->top.options.focus)
    is_by_place |= symspec_needs_lines (*spec);
  struct filter filter
      = filterspec_make (watch->top.whole, &watch->top.options, !is_by_place);
  filter_clear (&filter);
  if (is_by_place && selected->metric->weight == 0)
    log_warning (
	_ ("nothing is selected, and a live view knows no source files; give "
	   "--focus a function's name, or save the run with --pprof"));
  if (selected->metric->weight == 0 || !log_wants (LOG_NORMAL))
    return;
  AUTO_FREE char *part = select_describe (selected);
  log_line (LOG_NORMAL, _ ("The figures below are of the last %.1f s.%s%s"),
	    clock_seconds (selected->run.duration_ns), part != NULL ? " " : "",
	    part ?: "");
  double share;
  digest_print (selected, false, &share);
}
