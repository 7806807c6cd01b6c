/* What a live run says as it starts, and its account.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "cli/notices.h"

#include "cli/tables.h"
#include "record/diagnose.h"

#define LISTED_PIDS 64

/* Warn of TEXT, which this frees, now and in the account of PROFILE.  */
static void
warn_early (struct profile *profile, char *text)
{
  log_warning ("%s", text);
  profile_add_remark (profile, (struct remark){ text, true });
  free (text);
}

/* Only children that start from now on inherit the events, and the work of a
   server or a script is often done by those that it has already.  */
static void
warn_of_children (struct profile *profile, const struct target *target)
{
  const struct id_list *family = &target->family;
  size_t count = target->unsampled_count;
  if (target->settings->with_children)
    {
      warn_early (profile,
		  xasprintf (_ ("%zu of the descendants are another user's or "
				"set-uid, and are not sampled; run with sudo"),
			     count));
      return;
    }
  char list[LISTED_PIDS * sizeof ",4294967295"] = "";
  for (size_t i = 0, used = 0; i < family->count && i < LISTED_PIDS; i++)
    used += (size_t) sprintf (list + used, ",%" PRIu32, family->items[i]);
  warn_early (
      profile,
      xasprintf (ngettext ("%zu child process is running already, and is not "
			   "sampled; to add it, give -p %s%s",
			   "%zu child processes are running already, and are "
			   "not sampled; to add them, give -p %s%s",
			   count),
		 count, list + 1, family->count > LISTED_PIDS ? ",..." : ""));
  log_line (LOG_NORMAL, _ ("--children adds all descendants."));
}

void
notices_warn (struct profile *profile, const struct run_report *report,
	      const struct target *target)
{
  if (report->unsampled_children != 0)
    warn_of_children (profile, target);
  if (report->lacks_kallsyms)
    warn_early (
	profile,
	xstrdup (_ ("kernel code will have no names, as /proc/kallsyms hides "
		    "its addresses; run with sudo, and with the sysctl "
		    "kernel.kptr_restrict below 2")));
  if (!report->can_unwind && report->settings.max_frames != 0)
    warn_early (
	profile,
	xstrdup (_ ("cannot unwind stacks on this kind of CPU, so the profile "
		    "will be flat; -n 0 asks for just that")));
}

/* Scripts search for these lines, so they are not translated.  */
void
notices_announce (const struct run_report *report, const struct target *target)
{
  const struct id_list *pids = &target->pids;
  size_t named
      = report->settings.with_children ? target->named_count : pids->count;
  for (size_t i = 0; i < report->event_count; i++)
    {
      const struct perf_event_attr *attr = &report->events[i].spec.attr;
      log_line (LOG_NORMAL,
		"perf_event_attr configuration type=%" PRIx32
		" config=%" PRIx64 " %s=%" PRIu64,
		attr->type, (uint64_t) attr->config,
		attr->freq ? "sample_freq" : "sample_period",
		(uint64_t) attr->sample_period);
    }
  if (report->settings.cgroup != NULL)
    log_line (LOG_NORMAL, "Starting stack profile collection cgroup %s",
	      report->settings.cgroup);
  else if (pids->count == 0)
    log_line (LOG_NORMAL, "Starting stack profile collection systemwide");
  for (size_t i = 0; i < named; i++)
    log_line (LOG_NORMAL, "Starting stack profile collection pid %" PRIu32,
	      pids->items[i]);
  if (report->settings.with_children)
    log_line (LOG_NORMAL, _ ("Descendants that are sampled too: %zu"),
	      pids->count - named);
  if (report->settings.starts_paused)
    log_line (LOG_NORMAL,
	      _ ("Sampling is off; switch it with 'kill -USR2 %d'."),
	      (int) getpid ());
}

void
notices_give_account (struct results *results, const struct run_report *report,
		      const struct profile *named)
{
  if (!report->settings.has_gmon || log_wants (LOG_BINARIES))
    tables_processes (&report->account);
  tables_total (results->profile, &report->account);
  if (report->settings.has_gmon && log_wants (LOG_NORMAL))
    tables_build_ids (results);

  struct findings findings = { 0 };
  diagnose_run (report, named, &findings);
  VECTOR_FOREACH (finding, &findings)
    {
      AUTO_FREE char *text
	  = xasprintf ("%s%s%s", finding->cause,
		       finding->cure != NULL ? "; " : "", finding->cure ?: "");
      log_line (finding->level, "%s", text);
      profile_add_remark (
	  results->profile,
	  (struct remark){ text, finding->level == LOG_WARNING });
    }
  findings_clear (&findings);
}
