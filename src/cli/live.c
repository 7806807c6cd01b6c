/* A live run as its user meets it: signals, progress, snapshots and status.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "cli/live.h"

#include <sys/wait.h>

#include "cli/answer.h"
#include "cli/notices.h"
#include "cli/signals.h"
#include "cli/watch.h"
#include "record/recorder.h"
#include "util/clock.h"
#include "util/file.h"
#include "util/hash.h"
#include "util/log.h"

/* How often the output of a command that outlasts --top is passed on.  */
#define OUTPUT_MS 100

struct live
{
  struct results *results;
  struct recorder recorder;
  /* It has begun only for --top.  */
  struct watch watch;
  int signal_fd;
  /* Whether a signal has asked us, or a command, to stop; and for the
     outputs.  */
  bool was_signalled;
  bool wants_snapshot;
  /* The child that is writing a snapshot, or zero.  */
  pid_t writer;
  uint64_t seconds_shown;
  bool was_on;
};

static void
prepare_command (void *context)
{
  const struct live *live = context;
  signals_restore ();
  if (live->results->options->plan.has_top)
    capture_command (&live->watch.top.capture);
}

static bool
take_input (void *context)
{
  struct live *live = context;
  struct launch *launch = &live->recorder.target.launch;
  bool from_terminal;
  for (int number;
       (number = signals_next (live->signal_fd, &from_terminal)) != 0;)
    if (number == SIGCHLD)
      launch_has_ended (launch);
    else if (signals_is_of_screen (number))
      watch_take_input (&live->watch, number);
    else if (number == SIGUSR1)
      live->wants_snapshot = true;
    else if (number == SIGUSR2 && live->results->options->run.starts_paused)
      live->recorder.wants_on = !live->recorder.wants_on;
    else
      {
	live->was_signalled = true;
	signals_pass_on (launch->pid, number, from_terminal);
      }
  return watch_take_input (&live->watch, 0)
	 || (live->was_signalled && launch->pid == 0);
}

static void
show_progress (void *context, uint64_t elapsed_ns)
{
  struct live *live = context;
  const struct profile_run *run = &live->results->profile->run;
  bool is_on = live->recorder.is_on;
  if (is_on != live->was_on && live->results->options->run.starts_paused)
    log_line (LOG_NORMAL,
	      is_on ? _ ("Sampling is on at %.3f s.")
		    : _ ("Sampling is off at %.3f s."),
	      clock_seconds (elapsed_ns));
  live->was_on = is_on;
  log_flush ();
  if (elapsed_ns / NS_PER_SECOND == live->seconds_shown
      || live->results->options->run.command != NULL
      || log_wants (LOG_SAMPLES))
    return;
  live->seconds_shown = elapsed_ns / NS_PER_SECOND;
  log_status (is_on ? _ ("%" PRIu64 " s, %" PRIu64 " samples, %" PRIu64
			 " lost; Ctrl-C to finish")
		    : _ ("%" PRIu64 " s, %" PRIu64 " samples, %" PRIu64
			 " lost; sampling is off"),
	      live->seconds_shown, run->received, run->lost);
}

/* A child does the writing, so that sampling goes on however slow the disk is.
   A failure is only reported, since the next time may go better.  */
static bool
write_snapshot (struct live *live, bool is_due)
{
  int status = 0;
  if (live->writer != 0 && waitpid (live->writer, &status, WNOHANG) == 0)
    return false;
  live->writer = 0;
  if (status != 0)
    log_warning (_ ("the outputs are not up to date; sampling goes on, and "
		    "they will be tried again"));
  if (!is_due && !live->wants_snapshot)
    return false;

  log_clear_status ();
  log_flush ();
  pid_t pid = recorder_fork (&live->recorder);
  if (pid == 0)
    {
      if (!log_wants (LOG_BINARIES))
	log_settings.level = LOG_QUIET;
      bool ok = results_write_files (live->results);
      log_flush ();
      _exit (ok ? EXIT_SUCCESS : EXIT_FAILURE);
    }
  if (pid < 0)
    log_warning (_ ("cannot make a process to write the outputs: %s; they "
		    "will be tried again"),
		 strerror (errno));
  else
    live->writer = pid;
  live->wants_snapshot = false;
  live->results->options->plan.options.is_rewrite = true;
  return true;
}

static bool
end_batch (void *context, bool is_due)
{
  struct live *live = context;
  if (live->watch.has_screen)
    watch_advance (&live->watch);
  return write_snapshot (live, is_due);
}

static bool
begin (struct live *live, struct failure *why)
{
  struct results *results = live->results;
  bool has_top = results->options->plan.has_top;
  if (has_top && !watch_begin (&live->watch, results, why))
    return false;
  struct recorder_hooks hooks
      = { .context = live,
	  .prepare_command = prepare_command,
	  .signal_fd = live->signal_fd,
	  .key_fd = has_top ? terminal_fd (live->watch.top.terminal) : -1,
	  .take_input = take_input,
	  .waiting = show_progress,
	  .snapshot = end_batch };
  if (!recorder_begin (&live->recorder, &results->options->run, &hooks,
		       results->profile, results->binaries, why))
    return false;

  notices_warn (results->profile, &live->recorder.report,
		&live->recorder.target);
  return results_open (results, why);
}

bool
live_conclude (struct results *results, const struct run_report *report)
{
  results_name (results);
  notices_give_account (results, report, results->profile);
  return answer_give (results, report);
}

/* Wait for any command, and return the status that stands for it.  */
static int
await_command (struct live *live)
{
  const struct launch *launch = &live->recorder.target.launch;
  bool has_top = live->results->options->plan.has_top;
  signals_forbid_interruption ();
  uint64_t patience_end = live->watch.has_quit
			      ? clock_ns (CLOCK_MONOTONIC) + NS_PER_SECOND
			      : UINT64_MAX;
  while (launch->pid != 0)
    {
      if (clock_ns (CLOCK_MONOTONIC) > patience_end)
	{
	  log_line (
	      LOG_QUIET,
	      _ ("Waiting for %s (pid %d), which SIGTERM has not ended."),
	      launch->name, (int) launch->pid);
	  patience_end = UINT64_MAX;
	}
      poll (&(struct pollfd){ .fd = live->signal_fd, .events = POLLIN }, 1,
	    has_top ? OUTPUT_MS : -1);
      take_input (live);
      if (has_top)
	capture_release (&live->watch.top.capture);
    }
  return live->watch.has_quit && launch->signal == SIGTERM ? EXIT_SUCCESS
							   : launch->status;
}

/* Record and write the profile, and return the exit status.  */
static int
run (struct live *live)
{
  struct failure why;
  const struct plan *plan = &live->results->options->plan;
  const struct run_report *report = &live->recorder.report;
  const struct launch *launch = &live->recorder.target.launch;
  notices_announce (report, &live->recorder.target);
  if (plan->has_top && !watch_enter (&live->watch, &live->recorder, &why))
    return log_failure (&why);
  log_settings.is_buffered = true;
  bool has_run = recorder_run (&live->recorder, &why);
  watch_leave (&live->watch);
  if (!has_run)
    {
      log_failure (&why);
      return launch->status;
    }
  log_settings.is_buffered = false;
  log_clear_status ();
  log_flush ();
  if (live->watch.has_quit && launch->pid != 0)
    launch_terminate (launch);

  /* Scripts end the process of -p and then us.  */
  signals_allow_interruption (launch->pid,
			      live->was_signalled || launch->signal != 0
				  || report->settings.command == NULL);
  if (live->writer != 0)
    TEMP_FAILURE_RETRY (waitpid (live->writer, NULL, 0));
  bool ok = true;
  if (plan_is_top_alone (plan))
    {
      notices_give_account (live->results, report, watch_last (&live->watch));
      watch_recall (&live->watch);
    }
  else
    ok = live_conclude (live->results, report);
  log_flush ();
  int status = await_command (live);
  return ok ? status : log_settings.failure_status;
}

int
live_run (struct results *results)
{
  struct failure why;
  struct live live = { .results = results,
		       .recorder.target.cgroup = -1,
		       .signal_fd = signals_watch (&why) };
  if (live.signal_fd < 0)
    return log_failure (&why);
  results->options->plan.options.run_id = hash_random () | 1;
  int status = begin (&live, &why) ? run (&live) : log_failure (&why);
  watch_end (&live.watch);
  recorder_end (&live.recorder);
  file_close (live.signal_fd);
  return status;
}
