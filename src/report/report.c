/* The output of --report.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "analysis/paths.h"
#include "profile/select.h"
#include "profile/split.h"
#include "report/compare.h"
#include "report/print_flat.h"
#include "report/print_graph.h"
#include "report/ranks.h"
#include "util/alloc.h"
#include "util/clock.h"
#include "util/log.h"
#include "util/text.h"

enum report_section
{
  REPORT_FLAT = 1,
  REPORT_GRAPH = 2,
  REPORT_INDEX = 4
};

/* Return the sections that the LIST names, or zero if it names anything else.  */
static unsigned
report_sections (const char *list)
{
  static const char *const names[] = { "flat", "graph", "index" };
  unsigned sections = 0;
  for (;; list++)
    {
      size_t length = strcspn (list, ",");
      size_t i = text_find_word (list, length, names, COUNT_OF (names));
      if (i == COUNT_OF (names))
	return 0;
      sections |= 1U << i;
      list += length;
      if (*list == '\0')
	return sections;
    }
}

static bool
check_argument (const char *argument, struct failure *why)
{
  return report_sections (argument) != 0
	 || fail (why, 0,
		  _ ("--report takes flat, graph or index, with commas "
		     "between, not '%s'"),
		  argument);
}

static bool
report_check (const struct output_job *job, struct failure *why)
{
  return job->baseline == NULL || job->argument == NULL
	 || (report_sections (job->argument) & REPORT_GRAPH) == 0
	 || compare_check_totals (job->baseline, why);
}

static void
print_sections (struct sheet *sheet, const struct view *view,
		unsigned sections)
{
  if ((sections & REPORT_FLAT) != 0)
    {
      print_flat (sheet, view);
      ranks_print (sheet, view);
    }
  if ((sections & REPORT_GRAPH) != 0)
    print_graph (sheet, view);
  if ((sections & REPORT_INDEX) != 0)
    print_index (sheet, view);
}

static void
print_title (const struct sheet *sheet, const struct split *split,
	     const struct split_part *part)
{
  AUTO_FREE char *title = NULL;
  if (part->rank != RANK_NONE)
    text_append (&title, ", ", xasprintf (_ ("rank %" PRId32), part->rank));
  if (part->pid != 0 && part->process_name != NULL)
    text_append (&title, ", ",
		 xasprintf (_ ("process %" PRIu32 " (%s)"), part->pid,
			    part->process_name));
  else if (part->pid != 0)
    text_append (&title, ", ", xasprintf (_ ("process %" PRIu32), part->pid));
  if (part->thread_name != NULL)
    text_append (&title, ", ", xasprintf (_ ("thread %s"), part->thread_name));
  sheet_note (sheet, _ ("=== %s: %s %s, %.1f%% of all ==="),
	      title ?: _ ("other processes"),
	      sheet_amount (sheet, (double) part->weight).text,
	      sheet_unit (sheet),
	      percent_of (part->weight, split->profile->metric->weight));
}

/* Print the parts of PROFILE that the options ask for, unless it cannot be split
   so.  WHOLE is the view of it all.  */
static bool
print_parts (struct sheet *sheet, const struct profile *profile,
	     const struct view *whole, unsigned sections)
{
  const struct output_options *options = whole->options;
  AUTO (split_end) struct split split;
  split_begin (&split, profile, options->per_process, options->threads);
  bool has_processes = false;
  bool has_threads = false;
  VECTOR_FOREACH (part, &split.parts)
    {
      has_processes |= part->pid != 0 || part->rank != RANK_NONE;
      has_threads |= part->thread_name != NULL;
    }
  if (options->per_process && !has_processes && profile->metric->weight != 0)
    log_warning (_ ("the inputs do not tell processes apart; save the run "
		    "with --per-process or --pprof"));
  if (options->threads && !has_threads && profile->metric->weight != 0)
    log_warning (_ ("gmon files do not tell threads apart; save the run "
		    "with --pprof"));

  bool is_split = has_processes || has_threads;
  if (is_split && (sections & REPORT_FLAT) != 0)
    ranks_print (sheet, whole);
  for (size_t i = 0;
       is_split && i < split.parts.count && !ferror (sheet->stream); i++)
    {
      struct profile *part = split_extract (&split, &split.parts.items[i]);
      struct view view;
      view_begin (&view, part, options, NULL);
      print_title (sheet, &split, &split.parts.items[i]);
      print_sections (sheet, &view, sections);
      view_end (&view);
      profile_end (part);
    }
  return is_split;
}

/* Say what is in no figure of PROFILE, after its LABEL.  */
static void
print_losses (const struct sheet *sheet, const struct profile *profile,
	      const char *label)
{
  const struct profile_run *run = &profile->run;
  AUTO_FREE char *idle = paths_describe_idle (profile);
  if (idle != NULL)
    fprintf (sheet->stream, "%s %s\n\n", label, idle);
  if (run->lost != 0)
    sheet_note (sheet,
		ngettext ("%s %" PRIu64 " sample that the kernel dropped.",
			  "%s %" PRIu64 " samples that the kernel dropped.",
			  (unsigned long) run->lost),
		label, run->lost);
  if (run->skipped > run->received / 100 + 1)
    sheet_note (sheet, _ ("%s %" PRIu64 " samples that the kernel skipped."),
		label, run->skipped);
  if (run->throttled_ns >= NS_PER_MS)
    sheet_note (sheet,
		_ ("%s %.3f seconds in which the kernel took no samples, to "
		   "limit its load."),
		label, clock_seconds (run->throttled_ns));

  if (run->paused_ns != 0)
    sheet_note (sheet, _ ("%s %.3f seconds in which sampling was paused."),
		label, clock_seconds (run->paused_ns));

  /* Counts in gmon files may have been rounded.  */
  if (profile->is_flat
      && run->received > profile->metric->samples
			     + profile->metric->samples / 100
			     + profile->objects.count)
    sheet_note (
	sheet,
	_ ("%s %.1f%% of the samples taken, which are in gmon files that were "
	   "not read, or in code that gets none, such as JIT code."),
	label,
	percent_of (run->received - profile->metric->samples, run->received));
}

static void
print_selection (const struct sheet *sheet, const struct profile *profile,
		 const char *label)
{
  AUTO_FREE char *heading = select_describe (profile);
  if (heading != NULL)
    sheet_note (sheet, "%s%s", label, heading);
}

static bool
report_write (const struct output_job *job, struct failure *why)
{
  const struct output_options *options = job->options;
  unsigned sections = job->argument != NULL ? report_sections (job->argument)
		      : job->baseline != NULL
			  ? REPORT_FLAT
			  : REPORT_FLAT | REPORT_GRAPH | REPORT_INDEX;
  struct sheet sheet;
  sheet_begin (&sheet, job->stream, job->profile);

  /* Messages that share a terminal with the report come before it.  */
  log_flush ();
  print_selection (&sheet, job->profile, "");
  if (job->baseline != NULL)
    print_selection (&sheet, job->baseline, _ ("Baseline. "));
  bool ok;
  if (job->baseline != NULL)
    ok = compare_print (&sheet, job, sections != REPORT_GRAPH,
			(sections & REPORT_GRAPH) != 0, why);
  else
    {
      AUTO (view_end) struct view view;
      ok = view_begin (&view, job->profile, options, why);
      if (ok
	  && !((options->per_process || options->threads)
	       && print_parts (&sheet, job->profile, &view, sections)))
	print_sections (&sheet, &view, sections);
    }
  if (ok)
    print_losses (&sheet, job->profile, _ ("Not counted:"));
  if (ok && job->baseline != NULL)
    print_losses (&sheet, job->baseline, _ ("Not counted in the baseline:"));
  return ok;
}

const struct output_format report_output = {
  .name = "report",
  .argument = N_ ("SECTIONS"),
  .doc = N_ ("Print a flat profile, a call graph and an index, or those of "
	     "flat,graph,index named"),
  .target = TO_STDOUT,
  .needs = NEED_SYMBOLS | NEED_ACTIVE_THREADS | NEED_PYTHON_ALONE,
  .serves = SERVES_CODE | SERVES_BASELINE | SERVES_SYMSPECS | SERVES_MIN,
  .check_argument = check_argument,
  .check = report_check,
  .write = report_write,
};
