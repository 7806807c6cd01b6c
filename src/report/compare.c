/* A report of what changed since a baseline.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "report/compare.h"

#include <math.h>

#include "analysis/difference.h"
#include "output/symspec.h"
#include "report/pairing.h"
#include "report/section.h"
#include "util/alloc.h"
#include "util/clock.h"
#include "util/log.h"
#include "util/text.h"

#define PERCENT_WIDTH 8

static void
print_row (const struct sheet *sheet, const struct change *row,
	   enum verdict verdict)
{
  double change = difference_of (row);
  int used = sheet_figure (sheet, sheet->amount_width, "%s%s",
			   change < 0 ? "-" : "+",
			   sheet_amount (sheet, fabs (change)).text);
  used += sheet_weight (sheet, (double) row->weights[BEFORE]);
  used += sheet_weight (sheet, (double) row->weights[AFTER]);
  if (row->weights[BEFORE] == 0)
    used += sheet_cell (sheet, PERCENT_WIDTH, _ ("new"));
  else
    used += sheet_figure (sheet, PERCENT_WIDTH, "%+.1f%%",
			  percent_of (change, row->weights[BEFORE]));
  used += sheet_cell (sheet, SECTION_VERDICT_WIDTH,
		      section_verdict (sheet, verdict));
  used += sheet_cell (sheet, 1, "");
  AUTO_FREE char *name = text_escape (row->name);
  sheet_name (sheet, used, name, NULL, "");
}

void
compare_print (const struct sheet *sheet, const struct output_job *job,
	       bool is_inclusive)
{
  AUTO_FREE bool *before = symspec_select (job->baseline, job->options, NULL);
  AUTO_FREE bool *after = symspec_select (job->profile, job->options, NULL);
  AUTO (pairing_end) struct pairing pairing;
  pairing_begin (&pairing, job->baseline, job->profile);
  AUTO (difference_end)
  struct difference difference
      = { .profiles = { job->baseline, job->profile },
	  .chosen = { before, after },
	  .functions = { pairing.functions[BEFORE].items,
			 pairing.functions[AFTER].items },
	  .inlines = job->options->inlines,
	  .is_inclusive = is_inclusive };
  difference_begin (&difference);

  sheet_note (sheet,
	      is_inclusive ? _ ("Change in total %s, callees included:")
			   : _ ("Change in self %s:"),
	      sheet_unit (sheet));
  sheet_cell (sheet, sheet->amount_width, _ ("change"));
  sheet_cell (sheet, sheet->amount_width, _ ("before"));
  sheet_cell (sheet, sheet->amount_width, _ ("after"));
  sheet_cell (sheet, PERCENT_WIDTH, "%");
  sheet_cell (sheet, SECTION_VERDICT_WIDTH, "");
  fprintf (sheet->stream, "  %s\n", _ ("name"));

  uint64_t least = section_least (
      &(struct section){ .options = job->options,
			 .profiles = { job->baseline, job->profile } },
      0);
  struct change rest = { 0 };
  size_t rest_count = 0;
  VECTOR_FOREACH (row, &difference.changes)
    if (row->is_chosen && difference_size (row->weights) >= least)
      print_row (sheet, row, difference_verdict (&difference, row));
    else if (row->is_chosen && difference_size (row->weights) != 0)
      {
	rest.weights[BEFORE] += row->weights[BEFORE];
	rest.weights[AFTER] += row->weights[AFTER];
	rest_count++;
      }

  /* Totals overlap, so they have no sum.  */
  AUTO_FREE char *name = section_rest_name (rest_count);
  rest.name = name;
  if (rest_count != 0 && is_inclusive)
    fprintf (sheet->stream, " %s\n", name);
  else if (rest_count != 0)
    print_row (sheet, &rest, difference_verdict (&difference, &rest));
  fputc ('\n', sheet->stream);
}

/* A function that is gone may still be asked for.  */
static bool
check_choice (const struct output_job *job, struct failure *why)
{
  AUTO_FREE bool *matched
      = xcalloc (job->baseline->functions.count, sizeof *matched);
  size_t count = 0;
  VECTOR_FOREACH (spec, &job->options->only)
    count += symspec_match (job->baseline, *spec, matched);
  if (count != 0)
    return true;
  bool *chosen = symspec_select (job->profile, job->options, why);
  if (chosen == NULL)
    return false;
  free (chosen);
  return true;
}

static bool
lacks_counts (const struct metric *metric)
{
  return metric->weight != 0 && metric_sample_weight (metric) == 0;
}

/* Say what bears on every row, before the first.  */
static void
print_caveats (const struct sheet *sheet, const struct output_job *job)
{
  const struct profile *before = job->baseline;
  const struct profile *after = job->profile;
  if (sheet->metric->unit != UNIT_CPU_NANOSECONDS)
    sheet_note (sheet, _ ("The event is %s."), sheet->metric->name);
  if (before->run.duration_ns != 0 && after->run.duration_ns != 0)
    sheet_note (sheet, _ ("Elapsed: %.2f seconds before, %.2f after."),
		clock_seconds (before->run.duration_ns),
		clock_seconds (after->run.duration_ns));
  if (profile_lost_weight (before) + profile_lost_weight (after) != 0)
    sheet_note (
	sheet,
	_ ("Lost or throttled samples leave out about %s %s before, %s after. "
	   "A change that this could explain is marked ~lost."),
	sheet_amount (sheet, profile_lost_weight (before)).text,
	sheet_unit (sheet),
	sheet_amount (sheet, profile_lost_weight (after)).text);
  if (lacks_counts (before->metric) || lacks_counts (after->metric))
    sheet_note (sheet,
		_ ("A profile does not say how many samples it has, so noise "
		   "may show as a change."));
}

bool
compare_check_totals (const struct profile *profile, struct failure *why)
{
  return !profile->is_flat
	 || fail (
	     why, 0,
	     _ ("totals can be compared only between whole stacks, which gmon "
		"files do not hold; save both runs with --pprof, or use "
		"--report=flat"));
}

bool
compare_start (struct sheet *sheet, const struct output_job *job,
	       struct failure *why)
{
  if (!check_choice (job, why))
    return false;
  const struct output_options *options = job->options;
  if (options->per_process || options->threads || options->unused
      || options->static_call_graph)
    log_warning (_ ("a report with --baseline ignores --per-process, "
		    "--threads, --unused and --static-call-graph; for "
		    "those, report on each profile by itself"));

  sheet_widen (sheet, job->baseline);
  sheet_note (
      sheet, _ ("In all: %s %s before, %s after."),
      sheet_amount (sheet, (double) job->baseline->metric->weight).text,
      sheet_unit (sheet),
      sheet_amount (sheet, (double) job->profile->metric->weight).text);
  print_caveats (sheet, job);
  return true;
}

void
compare_finish (const struct sheet *sheet)
{
  sheet_note (
      sheet,
      _ ("Functions are matched by name. A change marked ~noise is within "
	 "three standard deviations of what sampling alone gives, and one "
	 "marked ~lost within that and the samples that a run lacks. Less is "
	 "a gain only if as much work got done, and other load on the "
	 "machine shows too, so compare runs that do the same work under the "
	 "same load."));
}
