/* Writing the outputs in the middle of a run.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "cli/snapshot.h"

#include <errno.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "profile/scale.h"
#include "util/i18n.h"
#include "util/log.h"

bool
snapshot_is_done (struct snapshot *snapshot, bool wait)
{
  int status = 0;
  if (snapshot->writer != 0
      && TEMP_FAILURE_RETRY (
	     waitpid (snapshot->writer, &status, wait ? 0 : WNOHANG))
	     == 0)
    return false;
  if (status != 0 && !wait)
    log_warning (_ ("the outputs are not up to date; sampling goes on, and "
		    "they will be tried again"));
  snapshot->writer = 0;
  return true;
}

void
snapshot_start (struct snapshot *snapshot, struct collector *collector,
		uint64_t duration_ns, double scale,
		const struct priority *priority)
{
  log_clear_status ();
  log_flush ();

  pid_t parent = getpid ();
  pid_t pid = fork ();
  if (pid == 0)
    {
      /* Once we are killed, the files may be a later run's.  */
      prctl (PR_SET_PDEATHSIG, SIGKILL);
      if (getppid () != parent)
	_exit (EXIT_FAILURE);
      priority_end (priority);
      collector->profile->run.duration_ns = duration_ns;
      collect_finish (collector);
      scale_profile (collector->profile, 0, scale);
      if (!log_wants (LOG_BINARIES))
	log_settings.level = LOG_QUIET;
      bool ok = results_write_files (snapshot->results);
      log_flush ();
      _exit (ok ? EXIT_SUCCESS : EXIT_FAILURE);
    }

  if (pid < 0)
    log_warning (_ ("cannot make a process to write the outputs: %s; they "
		    "will be tried again"),
		 strerror (errno));
  else
    snapshot->writer = pid;
  snapshot->results->options->output.is_rewrite = true;
}
