/* A report of what changed since a baseline.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "report/compare.h"

#include <math.h>
#include <string.h>

#include "analysis/calltree.h"
#include "output/symspec.h"
#include "profile/metric.h"
#include "util/alloc.h"
#include "util/clock.h"
#include "util/i18n.h"
#include "util/log.h"
#include "util/text.h"

/* In standard deviations.  Chance passes this once in 370 times.  */
#define NOISE_LIMIT 3

#define PERCENT_WIDTH 8
#define VERDICT_WIDTH 7

enum
{
  BEFORE,
  AFTER
};

/* All the functions of one name.  */
struct row
{
  const char *name;
  uint64_t weights[2];
  bool is_chosen;
};

struct comparison
{
  const struct sheet *sheet;
  const struct output_options *options;
  const struct profile *profiles[2];
  /* A name has the number of its row.  */
  struct intern names;
  VECTOR (struct row) rows;
  /* The builds that both profiles have.  */
  struct intern shared_ids;
};

static void
find_shared_builds (struct comparison *comparison)
{
  struct intern before = { 0 };
  for (int side = BEFORE; side <= AFTER; side++)
    for (size_t i = 0; i < comparison->profiles[side]->objects.count; i++)
      {
	const char *id = comparison->profiles[side]->objects.items[i].build_id;
	if (side == BEFORE)
	  intern_string (&before, id);
	else if (id != NULL
		 && intern_find (&before, id, strlen (id)) != INTERN_ABSENT)
	  intern_string (&comparison->shared_ids, id);
      }
  intern_clear (&before);
}

/* A name that was made from an address means nothing in another build.  */
static uint32_t
row_of (struct comparison *comparison, int side,
	const struct function *function)
{
  const struct object *object
      = &comparison->profiles[side]->objects.items[function->object];
  const char *id = object->build_id;
  char *name
      = function->is_nameless && id != NULL
		&& intern_find (&comparison->shared_ids, id, strlen (id))
		       == INTERN_ABSENT
	    ? xasprintf (_ ("<unnamed code in %s>"),
			 text_base_name (object->path))
	    : xstrdup (function->name);
  uint32_t index = intern_add (&comparison->names, name, strlen (name));
  struct row row = { .name = comparison->names.entries.items[index].bytes };
  if (comparison->rows.items == NULL || index == comparison->rows.count)
    VECTOR_PUSH (&comparison->rows, row);
  free (name);
  return index;
}

/* Each stack counts once for each row, which may hold several of its frames.  */
static void
add_totals (struct comparison *comparison, int side, const uint32_t *rows)
{
  struct calltree tree;
  calltree_make (
      comparison->profiles[side],
      (struct calltree_options){ .inlines = comparison->options->inlines },
      &tree);
  uint32_t *stand_ins = xcalloc (comparison->rows.count, sizeof *stand_ins);
  size_t count = comparison->profiles[side]->functions.count;
  for (uint32_t i = 0; i < count; i++)
    stand_ins[rows[i]] = i;
  for (size_t i = 0; i < tree.nodes.count; i++)
    if (tree.nodes.items[i].function != PROFILE_NONE)
      tree.nodes.items[i].function
	  = stand_ins[rows[tree.nodes.items[i].function]];
  uint64_t *totals = calltree_inclusive (&tree, comparison->profiles[side]);
  for (size_t i = 0; i < count; i++)
    comparison->rows.items[rows[i]].weights[side] += totals[i];
  free (totals);
  free (stand_ins);
  free (tree.nodes.items);
}

static void
add_side (struct comparison *comparison, int side, bool is_inclusive)
{
  const struct profile *profile = comparison->profiles[side];
  bool *chosen = symspec_select (profile, comparison->options, NULL);
  uint32_t *rows = xcalloc (profile->functions.count, sizeof *rows);
  for (size_t i = 0; i < profile->functions.count; i++)
    {
      rows[i] = row_of (comparison, side, &profile->functions.items[i]);
      comparison->rows.items[rows[i]].is_chosen |= chosen[i];
    }
  if (is_inclusive)
    add_totals (comparison, side, rows);
  for (uint32_t i = 0; !is_inclusive && i < profile->locations.count; i++)
    {
      const struct location *at = &profile->locations.items[i];
      uint32_t function = comparison->options->inlines
			      ? profile->places.items[at->first_place].function
			      : profile_real_function (profile, i);
      comparison->rows.items[rows[function]].weights[side] += at->weight;
    }
  free (rows);
  free (chosen);
}

static double
change_of (const struct row *row)
{
  return (double) row->weights[AFTER] - (double) row->weights[BEFORE];
}

/* Return whether sampling alone could give ROW a CHANGE of this size.  A number of
   samples has itself as its variance.  */
static bool
is_noise (const struct comparison *comparison, const struct row *row,
	  double change)
{
  double variance = 0;
  for (int side = BEFORE; side <= AFTER; side++)
    {
      const struct profile *profile = comparison->profiles[side];
      if (profile->samples != 0)
	variance += (double) row->weights[side] * (double) profile->weight
		    / (double) profile->samples;
    }

  /* Events that were all counted have no sampling noise.  */
  if (comparison->profiles[BEFORE]->event.period == 1
      && comparison->profiles[AFTER]->event.period == 1)
    variance = 0;
  return change <= 0
	 || change * change <= NOISE_LIMIT * NOISE_LIMIT * variance;
}

/* Return how much of the change of ROW may be weight that its lower side lacks.
   Samples are lost in bursts, so all of them may have been of this one function.  */
static double
lost_from (const struct comparison *comparison, const struct row *row)
{
  int side = change_of (row) < 0 ? AFTER : BEFORE;
  const struct profile *profile = comparison->profiles[side];
  double lost = profile_lost_weight (profile);

  /* Its code may have got no gmon file, or one that was not read.  */
  if (row->weights[side] == 0 && !profile_has_stacks (profile)
      && profile->samples != 0 && profile->run.received > profile->samples)
    lost += (double) (profile->run.received - profile->samples)
	    * (double) profile->weight / (double) profile->samples;
  return lost;
}

static int
compare_rows (const void *first, const void *second)
{
  const struct row *a = first;
  const struct row *b = second;
  int order = COMPARE (fabs (change_of (b)), fabs (change_of (a)));
  return order != 0 ? order : strcmp (a->name, b->name);
}

static const char *
verdict_of (const struct comparison *comparison, const struct row *row)
{
  const struct profile_event *event = comparison->sheet->event;
  double size = fabs (change_of (row));
  if (is_noise (comparison, row, size))
    return _ ("~noise");
  if (is_noise (comparison, row, size - lost_from (comparison, row)))
    return _ ("~lost");
  if (change_of (row) > 0)
    return _ ("more");
  return event->is_time || event->unit != NULL ? _ ("less") : _ ("fewer");
}

static void
print_row (const struct comparison *comparison, const struct row *row)
{
  const struct sheet *sheet = comparison->sheet;
  double change = change_of (row);
  int used = sheet_figure (sheet, sheet->amount_width, "%s%s",
			   change < 0 ? "-" : "+",
			   sheet_amount (sheet, fabs (change)).text);
  used += sheet_weight (sheet, (double) row->weights[BEFORE]);
  used += sheet_weight (sheet, (double) row->weights[AFTER]);
  if (row->weights[BEFORE] == 0)
    used += sheet_cell (sheet, PERCENT_WIDTH, _ ("new"));
  else
    used += sheet_figure (
	sheet, PERCENT_WIDTH, "%+.1f%%",
	sheet_percent (change, (double) row->weights[BEFORE]));
  used += sheet_cell (sheet, VERDICT_WIDTH, verdict_of (comparison, row));
  used += sheet_cell (sheet, 1, "");
  char *name = text_escape (row->name);
  sheet_name (sheet, used, name, NULL, "");
  free (name);
}

static void
print_table (struct comparison *comparison, bool is_inclusive)
{
  const struct sheet *sheet = comparison->sheet;
  add_side (comparison, BEFORE, is_inclusive);
  add_side (comparison, AFTER, is_inclusive);
  VECTOR_SORT (&comparison->rows, compare_rows);

  sheet_note (sheet,
	      is_inclusive ? _ ("Change in total %s, callees included:")
			   : _ ("Change in self %s:"),
	      sheet_unit (sheet));
  sheet_cell (sheet, sheet->amount_width, _ ("change"));
  sheet_cell (sheet, sheet->amount_width, _ ("before"));
  sheet_cell (sheet, sheet->amount_width, _ ("after"));
  sheet_cell (sheet, PERCENT_WIDTH, "%");
  sheet_cell (sheet, VERDICT_WIDTH, "");
  fprintf (sheet->stream, "  %s\n", _ ("name"));
  for (size_t i = 0; i < comparison->rows.count; i++)
    {
      const struct row *row = &comparison->rows.items[i];
      if (row->is_chosen && (row->weights[BEFORE] | row->weights[AFTER]) != 0)
	print_row (comparison, row);
    }
  fputc ('\n', sheet->stream);
  comparison->rows.count = 0;
  intern_clear (&comparison->names);
}

/* A function that is gone may still be asked for.  */
static bool
check_choice (const struct output_job *job, struct failure *why)
{
  const struct string_list *only = &job->options->only;
  bool *matched = xcalloc (job->baseline->functions.count, sizeof *matched);
  size_t count = 0;
  for (size_t i = 0; i < only->all.count; i++)
    count += symspec_match (job->baseline, only->all.items[i], matched);
  free (matched);
  if (count != 0)
    return true;
  bool *chosen = symspec_select (job->profile, job->options, why);
  if (chosen == NULL)
    return false;
  free (chosen);
  return true;
}

/* Say what bears on every row, before the first.  */
static void
print_caveats (const struct sheet *sheet, const struct output_job *job)
{
  const struct profile *before = job->baseline;
  const struct profile *after = job->profile;
  if (!metric_is_cpu_time (sheet->event))
    sheet_note (sheet, _ ("The event is %s."), sheet->event->name);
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
  if (!profile_has_counts (before) || !profile_has_counts (after))
    sheet_note (sheet, "%s",
		_ ("A profile does not say how many samples it has, so noise "
		   "may show as a change."));
}

bool
compare_check_totals (const struct profile *profile, struct failure *why)
{
  return profile_has_stacks (profile)
	 || fail (
	     why, 0,
	     _ ("totals can be compared only between whole stacks, which gmon "
		"files do not hold; save both runs with --pprof, or use "
		"--report=flat"));
}

bool
compare_print (struct sheet *sheet, const struct output_job *job,
	       bool with_self, bool with_totals, struct failure *why)
{
  if ((with_totals
       && !(compare_check_totals (job->profile, why)
	    && compare_check_totals (job->baseline, why)))
      || !check_choice (job, why))
    return false;
  const struct output_options *options = job->options;
  if (options->per_process || options->threads || options->unused
      || options->static_call_graph)
    log_warning ("%s", _ ("a report with --baseline ignores --per-process, "
			  "--threads, --unused and --static-call-graph; for "
			  "those, report on each profile by itself"));

  struct comparison comparison
      = { .sheet = sheet,
	  .options = job->options,
	  .profiles = { job->baseline, job->profile } };
  find_shared_builds (&comparison);
  sheet_widen (sheet, job->baseline);
  sheet_note (sheet, _ ("In all: %s %s before, %s after."),
	      sheet_amount (sheet, (double) job->baseline->weight).text,
	      sheet_unit (sheet),
	      sheet_amount (sheet, (double) job->profile->weight).text);
  print_caveats (sheet, job);
  if (with_self)
    print_table (&comparison, false);
  if (with_totals)
    print_table (&comparison, true);
  sheet_note (
      sheet, "%s",
      _ ("Functions are matched by name. A change marked ~noise is within "
	 "three standard deviations of what sampling alone gives, and one "
	 "marked ~lost within that and the samples that a run lacks. Less is "
	 "a gain only if as much work got done, and other load on the "
	 "machine shows too, so compare runs that do the same work under the "
	 "same load."));
  free (comparison.rows.items);
  intern_clear (&comparison.shared_ids);
  return true;
}
