/* The output of --report.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "analysis/paths.h"
#include "annotate/source.h"
#include "output/symspec.h"
#include "profile/select.h"
#include "profile/split.h"
#include "report/compare.h"
#include "report/print_flat.h"
#include "report/print_graph.h"
#include "report/print_lines.h"
#include "report/print_objects.h"
#include "report/print_tasks.h"
#include "report/print_tree.h"
#include "report/ranks.h"
#include "util/alloc.h"
#include "util/clock.h"
#include "util/log.h"
#include "util/text.h"

/* The rows of a short report and the lines that each section adds to them, which is about two screens;
   and the fewest rows that a section gets.  */
#define LINE_LIMIT 66
#define SECTION_LINES 7
#define LEAST_ROWS 10

/* In the order of printing.  Those of gprof come last, and share a view.  */
enum report_section
{
  REPORT_PROCESSES,
  REPORT_THREADS,
  REPORT_OBJECTS,
  REPORT_TREE,
  REPORT_CALLERS,
  REPORT_LINES,
  REPORT_FLAT,
  REPORT_GRAPH,
  REPORT_INDEX
};

static const char *const names[]
    = { "processes", "threads", "objects", "tree", "callers",
	"lines",     "flat",	"graph",   "index" };

static size_t (*const short_sections[]) (const struct section *)
    = { print_processes, print_threads, print_objects,
	print_tree,	 print_callers, print_lines };

#define BIT(section) (1U << (section))
#define SHORT_SECTIONS (BIT (REPORT_FLAT) - 1)
#define GPROF_SECTIONS \
 (BIT (REPORT_FLAT) | BIT (REPORT_GRAPH) | BIT (REPORT_INDEX))

/* Return the bits of the sections that the LIST names, or zero if it names anything else.  */
static unsigned
report_sections (const char *list)
{
  unsigned sections = 0;
  for (;; list++)
    {
      size_t length = strcspn (list, ",");
      size_t i = text_find_word (list, length, names, COUNT_OF (names));
      if (i == COUNT_OF (names))
	return 0;
      sections |= BIT (i);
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
		     "between, not '%s'; or tree, callers, lines, processes, "
		     "threads or objects"),
		  argument);
}

static unsigned
argument_needs (const char *argument)
{
  unsigned sections = report_sections (argument);
  bool has_tasks
      = (sections & (BIT (REPORT_PROCESSES) | BIT (REPORT_THREADS))) != 0;
  return (has_tasks ? NEED_IDS | NEED_PIDS : 0)
	 | ((sections & BIT (REPORT_LINES)) != 0 ? NEED_SOURCES | NEED_DWARF
						 : 0);
}

static unsigned
sections_of (const struct output_job *job)
{
  return job->argument != NULL	 ? report_sections (job->argument)
	 : job->baseline != NULL ? BIT (REPORT_FLAT)
				 : GPROF_SECTIONS;
}

/* Fail if PROFILE, which is that of JOB or its baseline, is too flat for a section.  */
static bool
check_profile (const struct output_job *job, const struct profile *profile,
	       struct failure *why)
{
  unsigned sections = sections_of (job);
  if (!profile->is_flat)
    return true;
  bool has_processes = false;
  VECTOR_FOREACH (task, &profile->tasks)
    has_processes |= task->pid != 0 || task->rank != RANK_NONE;
  unsigned lacking
      = sections
	& (BIT (REPORT_TREE) | BIT (REPORT_CALLERS) | BIT (REPORT_THREADS)
	   | (has_processes ? 0 : BIT (REPORT_PROCESSES)));
  if (lacking != 0)
    return fail (
	why, 0,
	_ ("--report=%s needs more than these gmon files hold; save the "
	   "run with --pprof, or ask for flat, graph, lines or objects"),
	names[__builtin_ctz (lacking)]);
  return job->baseline == NULL || (sections & BIT (REPORT_GRAPH)) == 0
	 || compare_check_totals (profile, why);
}

static bool
report_check (const struct output_job *job, struct failure *why)
{
  return source_check_folders (job->options, why)
	 && (job->baseline == NULL || check_profile (job, job->baseline, why));
}

/* Return how many parts of a report's rows go to SECTIONS.  A tree has two.  */
static int
claim_of (unsigned sections)
{
  return __builtin_popcount (sections)
	 + __builtin_popcount (sections
			       & (BIT (REPORT_TREE) | BIT (REPORT_CALLERS)));
}

/* Print the short sections of JOB for PROFILE, which may be a part of its own.  */
static void
print_short (const struct sheet *sheet, const struct output_job *job,
	     const struct profile *profile)
{
  unsigned sections = sections_of (job) & SHORT_SECTIONS;
  struct section section = { sheet, job->options, job->binaries,
			     .profiles = { job->baseline, profile } };
  if (sections != 0 && job->baseline == NULL && profile->metric->weight != 0)
    print_scale (sheet, profile->metric);

  /* What one section does not need is left to those after it.  */
  int rows = LINE_LIMIT - __builtin_popcount (sections) * SECTION_LINES;
  for (size_t i = 0; i < COUNT_OF (short_sections); i++)
    if ((sections & BIT (i)) != 0)
      {
	section.row_limit = (size_t) MAX (rows * claim_of (BIT (i))
					      / MAX (claim_of (sections), 1),
					  LEAST_ROWS);
	size_t used = short_sections[i](&section);
	rows -= (int) MIN (used, section.row_limit);
	sections -= BIT (i);
      }
}

/* Print the sections of JOB for PROFILE.  WHY is as for view_begin.  */
static bool
print_sections (struct sheet *sheet, const struct output_job *job,
		const struct profile *profile, struct failure *why)
{
  unsigned sections = sections_of (job);
  if ((sections & GPROF_SECTIONS) == 0)
    {
      AUTO_FREE bool *chosen = symspec_select (profile, job->options, why);
      if (chosen != NULL)
	print_short (sheet, job, profile);
      return chosen != NULL;
    }

  AUTO (view_end) struct view view;
  if (!view_begin (&view, profile, job->options, why))
    return false;
  print_short (sheet, job, profile);
  if ((sections & BIT (REPORT_FLAT)) != 0)
    {
      print_flat (sheet, &view);
      ranks_print (sheet, &view);
    }
  if ((sections & BIT (REPORT_GRAPH)) != 0)
    print_graph (sheet, &view);
  if ((sections & BIT (REPORT_INDEX)) != 0)
    print_index (sheet, &view);
  return true;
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

/* Print the parts of the profile that the options ask for, or the whole if it cannot be split
   so.  */
static bool
print_parts (struct sheet *sheet, const struct output_job *job,
	     struct failure *why)
{
  const struct output_options *options = job->options;
  const struct profile *profile = job->profile;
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

  if (!has_processes && !has_threads)
    return print_sections (sheet, job, profile, why);

  AUTO (view_end) struct view whole;
  if (!view_begin (&whole, profile, options, why))
    return false;
  if ((sections_of (job) & BIT (REPORT_FLAT)) != 0)
    ranks_print (sheet, &whole);
  for (size_t i = 0; i < split.parts.count && !ferror (sheet->stream); i++)
    {
      struct profile *part = split_extract (&split, &split.parts.items[i]);
      print_title (sheet, &split, &split.parts.items[i]);
      print_sections (sheet, job, part, NULL);
      profile_end (part);
    }
  return true;
}

static bool
print_changes (struct sheet *sheet, const struct output_job *job,
	       struct failure *why)
{
  unsigned sections = sections_of (job);
  if (!compare_start (sheet, job, why))
    return false;
  print_short (sheet, job, job->profile);
  if ((sections & (BIT (REPORT_FLAT) | BIT (REPORT_INDEX))) != 0)
    compare_print (sheet, job, false);
  if ((sections & BIT (REPORT_GRAPH)) != 0)
    compare_print (sheet, job, true);
  compare_finish (sheet);
  return true;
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
  if (!check_profile (job, job->profile, why))
    return false;
  struct sheet sheet;
  sheet_begin (&sheet, job->stream, job->profile);

  /* Messages that share a terminal with the report come before it.  */
  log_flush ();
  print_selection (&sheet, job->profile, "");
  if (job->baseline != NULL)
    print_selection (&sheet, job->baseline, _ ("Baseline. "));
  bool ok = job->baseline != NULL ? print_changes (&sheet, job, why)
	    : options->per_process || options->threads
		? print_parts (&sheet, job, why)
		: print_sections (&sheet, job, job->profile, why);
  if (ok)
    print_losses (&sheet, job->profile, _ ("Not counted:"));
  if (ok && job->baseline != NULL)
    print_losses (&sheet, job->baseline, _ ("Not counted in the baseline:"));
  return ok;
}

const struct output_format report_output = {
  .name = "report",
  .argument = N_ ("SECTIONS"),
  .doc = N_ ("Print some of tree, callers, lines, processes, threads and "
	     "objects, which are short; or of flat, graph and index, the "
	     "default"),
  .target = TO_STDOUT,
  .needs = NEED_SYMBOLS | NEED_ACTIVE_THREADS | NEED_PYTHON_ALONE,
  .serves = SERVES_CODE | SERVES_BASELINE | SERVES_SYMSPECS | SERVES_MIN,
  .argument_needs = argument_needs,
  .check_argument = check_argument,
  .check = report_check,
  .write = report_write,
};
