/* The section lines.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "report/print_lines.h"

#include "annotate/quote.h"
#include "output/symspec.h"
#include "report/roster.h"
#include "report/table.h"
#include "util/log.h"

/* In percent.  */
#define LEAST_LINE 0.5

/* Where a row is from.  */
struct origin
{
  int side;
  uint32_t line;
  /* The real function, if it stands for all lines of that; or PROFILE_NONE.  */
  uint32_t function;
};

struct lines
{
  struct table table;
  struct subjects subjects[2];
  struct sources sources[2];
  struct hotlines hotlines[2];
  VECTOR (struct origin) origins;
  /* With a baseline: the functions, and the build-ids that each side has.  */
  struct roster roster;
  struct intern build_ids[2];
};

/* Return the row for the total at INDEX of SIDE.  Lines move as code changes, so those of two
   builds are compared by function.  */
static uint32_t
find_row (struct lines *lines, int side, size_t index)
{
  const struct hotlines *hotlines = &lines->hotlines[side];
  struct origin origin = { side, hotlines->lines[index], PROFILE_NONE };
  const struct hotline *line = &hotlines->all.items[origin.line];
  const struct object *object
      = &hotlines->profile->objects.items[line->object];
  AUTO_FREE char *key = NULL;
  if (!section_compares (lines->table.section))
    key = xasprintf ("%" PRIu32, origin.line);
  else if (line->file != NULL && object->build_id != NULL
	   && intern_has (&lines->build_ids[!side], object->build_id))
    key = xasprintf ("%s:%" PRIu32 ":%s:%s", object->build_id, line->number,
		     line->file, line->name);
  else
    {
      origin.function = hotlines->functions[index];
      key = xasprintf ("%" PRIu32,
		       lines->roster.numbers[side][origin.function]);
    }
  bool is_new;
  uint32_t number
      = ranking_find (&lines->table.ranking, key, strlen (key), &is_new);
  if (is_new)
    {
      VECTOR_PUSH (&lines->origins, origin);
      lines->table.ranking.rows.items[number].is_hidden = true;
    }
  return number;
}

/* Add the lines of SIDE, and show those of the functions that are CHOSEN.  If they are ALONE, the
   others do not count at all.  */
static void
add_side (struct lines *lines, int side, const bool *chosen, bool is_alone)
{
  const struct section *section = lines->table.section;
  const struct profile *profile = section->profiles[side];
  struct hotlines *hotlines = &lines->hotlines[side];
  lines->subjects[side] = (struct subjects){
    profile,
    .search = { section->binaries, .folder = section->options->kernel_dir }
  };
  lines->sources[side]
      = (struct sources){ .folders = &section->options->source_dirs,
			  .run = &profile->run };
  hotlines->sources = &lines->sources[side];
  hotlines->profile = profile;
  hotlines->subjects = &lines->subjects[side];
  hotlines_begin (hotlines);

  AUTO (map_clear) struct map known = { 0 };
  for (size_t i = 0; i < profile->totals.count; i++)
    {
      const struct hotline *line = &hotlines->all.items[hotlines->lines[i]];
      bool is_chosen = chosen[hotlines->functions[i]];
      if (is_alone && !is_chosen)
	continue;
      uint64_t key = map_pair (hotlines->lines[i], hotlines->functions[i]);
      uint32_t number = map_get_index (&known, key);
      if (number == PROFILE_NONE)
	map_put_index (&known, key, number = find_row (lines, side, i));
      struct ranking_row *row = &lines->table.ranking.rows.items[number];
      row->weights[side] += profile->totals.items[i].figure.weight;
      row->is_hidden &= !is_chosen || line->is_unread;
    }
}

static void
lines_end (struct lines *lines)
{
  table_clear (&lines->table);
  free (lines->origins.items);
  roster_end (&lines->roster);
  for (int side = BEFORE; side <= AFTER; side++)
    {
      hotlines_end (&lines->hotlines[side]);
      source_clear (&lines->sources[side]);
      subjects_end (&lines->subjects[side]);
      intern_clear (&lines->build_ids[side]);
    }
}

/* Say how to get the lines of the first row, if no row has any.  */
static void
explain_lack (struct lines *lines)
{
  const struct ranking *ranking = &lines->table.ranking;
  struct subject *subject = NULL;
  for (size_t i = ranking->shown; i-- > 0;)
    {
      const struct origin *origin
	  = &lines->origins.items[ranking->rows.items[i].number];
      const struct hotlines *hotlines = &lines->hotlines[origin->side];
      const struct hotline *line = &hotlines->all.items[origin->line];
      const struct object *object
	  = &hotlines->profile->objects.items[line->object];
      if (line->file != NULL)
	return;
      if (object->kind == OBJECT_FILE || object->kind == OBJECT_KERNEL)
	subject = subjects_get (hotlines->subjects, line->object);
    }
  if (subject != NULL && subject->lack != NULL)
    subject_explain (subject);
  else if (subject != NULL)
    log_warning (
	_ ("no source lines for the hot code of %s; build it with -g, "
	   "or set DEBUGINFOD_URLS"),
	subject->object->path);
}

static void
print_rows (struct lines *lines, double least)
{
  const struct section *section = lines->table.section;
  const struct profile *profile = section->profiles[AFTER];
  const struct ranking *ranking = &lines->table.ranking;
  table_cut (&lines->table, least);
  AUTO_FREE struct calltree_sum *sums
      = section_compares (section) || profile->is_flat
	    ? NULL
	    : hotlines_totals (&lines->hotlines[AFTER]);
  AUTO (quotes_clear) struct quotes quotes = { .sheet = section->sheet };
  for (size_t i = 0; i < ranking->shown; i++)
    {
      const struct origin *origin
	  = &lines->origins.items[ranking->rows.items[i].number];
      quotes_add (&quotes, &lines->hotlines[origin->side], origin->line,
		  origin->function);
    }
  explain_lack (lines);
  quotes_explain (&quotes);

  int used = table_heads (&lines->table, _ ("self"));
  int indent = sums != NULL ? sheet_cell (section->sheet, SECTION_SHARE_WIDTH,
					  _ ("total"))
			    : 0;
  quotes_print_heads (&quotes, used + indent);
  for (size_t i = 0; i < ranking->shown; i++)
    {
      const struct ranking_row *row = &ranking->rows.items[i];
      uint32_t line = lines->origins.items[row->number].line;
      used = table_figures (&lines->table, row);
      if (sums != NULL)
	used += section_share (
	    section, lines->hotlines[AFTER].all.items[line].file != NULL
			 ? sums[line].total
			 : 0);
      quotes_print (&quotes, i, used);
    }
  table_finish (&lines->table, indent);
}

/* Return, for the caller to free, whether --only and --exclude let each real function of PROFILE
   show.  One is asked for by the name of any that is inlined in it.  */
static bool *
choose (const struct profile *profile, const struct output_options *options)
{
  AUTO_FREE bool *matched = symspec_select (profile, options, NULL);
  bool *chosen = xcalloc (profile->functions.count, sizeof *chosen);
  VECTOR_FOREACH (at, &profile->locations)
    {
      const struct source_frame *frames = profile_frames (profile, at);
      for (size_t i = options->only.count != 0 ? 0 : at->frame_count - 1;
	   i < at->frame_count; i++)
	chosen[frames[at->frame_count - 1].function]
	    |= matched[frames[i].function];
    }
  return chosen;
}

size_t
print_lines (const struct section *section)
{
  if (!section_start (section, "Hottest lines:"))
    return 0;
  const struct output_options *options = section->options;
  double least = options->only.count != 0 ? 0 : LEAST_LINE;
  AUTO (lines_end) struct lines lines = { .table.section = section };
  if (section_compares (section))
    {
      roster_begin (&lines.roster, section);
      for (int side = BEFORE; side <= AFTER; side++)
	VECTOR_FOREACH (object, &section->profiles[side]->objects)
	  intern_string (&lines.build_ids[side], object->build_id);
    }
  for (int side = AFTER; side >= BEFORE && section->profiles[side] != NULL;
       side--)
    {
      AUTO_FREE bool *chosen = choose (section->profiles[side], options);
      lines.hotlines[side].with_headers = options->inlines;
      lines.hotlines[side].wanted = options->only.count != 0 ? chosen : NULL;
      lines.hotlines[side].least
	  = section_compares (section) ? 0 : section_least (section, least);
      add_side (&lines, side, chosen, false);
    }
  print_rows (&lines, least);
  if (section_compares (section))
    sheet_note (section->sheet,
		_ ("Lines move as code changes, so two builds of an "
		   "object are compared by function."));
  else if (!options->inlines)
    sheet_note (section->sheet,
		_ ("Self includes the code from system headers that a line "
		   "calls; --inlines shows that by itself."));
  return lines.table.ranking.shown;
}

void
print_lines_of (const struct section *section, uint32_t function)
{
  const struct profile *profile = section->profiles[AFTER];
  AUTO_FREE bool *chosen = xcalloc (profile->functions.count, sizeof *chosen);
  chosen[function] = true;
  AUTO (lines_end) struct lines lines = { .table.section = section };
  lines.hotlines[AFTER].wanted = chosen;
  add_side (&lines, AFTER, chosen, true);
  print_rows (&lines, 0);
}
