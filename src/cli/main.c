/* eu-stackprof: a sampling profiler for Linux.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include <errno.h>
#include <locale.h>

#include "cli/results.h"
#include "cli/signals.h"
#include "cli/tables.h"
#include "record/findings.h"
#include "util/alloc.h"
#include "util/hash.h"
#include "util/i18n.h"
#include "util/log.h"

/* With a command, the statuses below this are its own.  */
#define STATUS_OUR_FAILURE 125

static int
report (const struct failure *why)
{
  log_error ("%s", why->message);
  return log_settings.failure_status;
}

static int
list_events (void)
{
  struct failure why;
  if (!spec_list (stdout, &why))
    return report (&why);
  if (fflush (stdout) == 0 || errno == EPIPE)
    return EXIT_SUCCESS;
  failure_set (&why, errno, _ ("cannot write to %s"), _ ("standard output"));
  return report (&why);
}

static void
print_ending (const struct session *session, const struct profile *selected)
{
  const struct options *options = session->options;
  if (!options->has_gmon || log_wants (LOG_BINARIES))
    tables_processes (&session->collector->account);
  tables_total (session->profile, &session->collector->account);
  if (options->has_gmon && log_wants (LOG_NORMAL))
    tables_build_ids (selected);
  summary_print (session);
  if (options->destinations.count == 0 && log_wants (LOG_NORMAL))
    tables_hottest (selected, options->output.inlines);
}

static int
profile_saved (struct results *results)
{
  struct failure why;
  if (!results_open (results, &why) || !results_load (results, &why))
    return report (&why);
  results_select (results);
  if (results->options->destinations.count == 0)
    tables_hottest (results->selected, results->options->output.inlines);
  return results_write (results) ? EXIT_SUCCESS : EXIT_FAILURE;
}

static int
profile_live (struct results *results)
{
  struct options *options = results->options;
  struct failure why;
  struct session session;
  int status;
  options->output.run_id = hash_random () | 1;
  if (!session_begin (&session, results, &why)
      || !results_open (results, &why))
    status = report (&why);
  else if (!session_run (&session, &why))
    {
      report (&why);
      status = session.target.launch.status;
    }
  else
    {
      results_select (results);
      print_ending (&session, results->selected);
      bool ok = results_write (results);
      log_flush ();
      target_wait (&session.target);
      status = ok ? session.target.launch.status : log_settings.failure_status;
    }
  session_end (&session);
  return status;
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
  if (options.command != NULL)
    log_settings.failure_status = STATUS_OUR_FAILURE;
  signals_prepare ();
  alloc_prepare ();

  struct profile *profile = profile_begin ();
  struct binaries *binaries = binaries_begin (&access_live);
  binaries->debug_path = options.debug_path;
  struct results results
      = { .options = &options, .profile = profile, .binaries = binaries };
  int status = options.list_events	       ? list_events ()
	       : options.inputs.all.count != 0 ? profile_saved (&results)
					       : profile_live (&results);

  results_close (&results);
  binaries_end (binaries);
  profile_end (profile);
  options_free (&options);
  return status;
}
