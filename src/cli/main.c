/* eu-stackprof: a sampling profiler for Linux.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include <locale.h>

#include "cli/answer.h"
#include "cli/live.h"
#include "cli/recount.h"
#include "cli/signals.h"
#include "cli/watch.h"
#include "perf/libpfm.h"
#include "perf/tracepoint.h"
#include "util/alloc.h"
#include "util/log.h"

/* With a command, the statuses below this are its own.  */
#define STATUS_OUR_FAILURE 125

static int
list_events (void)
{
  struct failure why;
  if (!libpfm_list (stdout, &why))
    return log_failure (&why);
  tracepoint_list (stdout);
  if (fflush (stdout) == 0 || errno == EPIPE)
    return EXIT_SUCCESS;
  failure_set (&why, errno, _ ("cannot write to %s"), _ ("standard output"));
  return log_failure (&why);
}

static int
profile_saved (struct results *results)
{
  struct failure why;
  bool has_top = results->options->plan.has_top;
  AUTO (watch_end) struct watch watch = { 0 };
  if ((has_top && !watch_begin (&watch, results, &why))
      || !results_open (results, &why) || !results_load (results, &why))
    {
      VECTOR_FOREACH (destination, &results->options->plan.destinations)
	folder_unmake (&destination->folder);
      return log_failure (&why);
    }
  recount_saved (results->profile);
  results_name (results);
  if (has_top && !watch_saved (&watch, &why))
    return log_failure (&why);
  return answer_give (results, NULL) ? EXIT_SUCCESS : EXIT_FAILURE;
}

int
main (int argc, char **argv)
{
  setlocale (LC_ALL, "");
  bindtextdomain (PACKAGE, LOCALEDIR);
  textdomain (PACKAGE);

  /* The log decides when to flush, so that -vvv is cheap and lines stay whole.  */
  static char log_buffer[65536];
  setvbuf (stderr, log_buffer, _IOFBF, sizeof log_buffer);

  struct options options;
  options_parse (argc, argv, &options);
  if (options.run.command != NULL)
    log_settings.failure_status = STATUS_OUR_FAILURE;
  signals_prepare ();
  alloc_prepare ();

  struct profile *profile = profile_begin ();
  struct binaries *binaries = binaries_begin (&access_live);
  binaries->debug_path = options.debug_path;
  struct results results
      = { .options = &options, .profile = profile, .binaries = binaries };
  int status = options.list_events	   ? list_events ()
	       : options.inputs.count != 0 ? profile_saved (&results)
					   : live_run (&results);

  results_close (&results);
  binaries_end (binaries);
  profile_end (profile);
  options_free (&options);
  return status;
}
