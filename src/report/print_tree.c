/* The sections tree and callers.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "report/print_tree.h"

#include "analysis/callers.h"
#include "output/labels.h"
#include "output/symspec.h"
#include "report/pruning.h"
#include "report/roster.h"
#include "util/text.h"

/* In percent.  Less is a few samples of a short run.  */
#define LEAST_BRANCH 0.5

#define INDENT 2

struct printer
{
  const struct section *section;
  bool is_inverted;
  struct roster roster;
  unsigned char *traits;
  bool has_wanted;
  struct outline outline;
  struct pruning pruning;
  struct labels labels;
};

static void
printer_begin (struct printer *printer, const struct section *section,
	       bool is_inverted)
{
  *printer = (struct printer){ section, .is_inverted = is_inverted };
  roster_begin (&printer->roster, section);
  printer->traits = xcalloc (printer->roster.entries.count, 1);
}

static void
printer_end (struct printer *printer)
{
  labels_clear (&printer->labels);
  free (printer->pruning.rows.items);
  outline_end (&printer->outline);
  free (printer->traits);
  roster_end (&printer->roster);
}

static void
mark (struct printer *printer, const struct string_list *specs,
      unsigned traits)
{
  for (int side = section_compares (printer->section) ? BEFORE : AFTER;
       side <= AFTER; side++)
    {
      const struct profile *profile = printer->section->profiles[side];
      AUTO_FREE bool *matched = symspec_match_all (profile, "", specs, false);
      for (size_t i = 0; i < profile->functions.count; i++)
	if (matched[i])
	  printer->traits[printer->roster.numbers[side][i]]
	      |= (unsigned char) traits;
    }
}

static void
add_label (struct printer *printer, uint32_t function)
{
  const struct roster_entry *entry = &printer->roster.entries.items[function];
  labels_add (&printer->labels, entry->profile, &entry->function);
}

static const char *
label_of (const struct printer *printer, uint32_t function)
{
  return labels_text (&printer->labels,
		      &printer->roster.entries.items[function].function);
}

static const struct roster_entry *
entry_of (const struct printer *printer, const struct outline_node *node)
{
  return &printer->roster.entries.items[node->label];
}

/* Return the name of the object or process of NODE, or "" for the top.  */
static const char *
home_of (const struct printer *printer, const struct outline_node *node)
{
  if (node->is_process)
    return printer->outline.processes.entries.items[node->label].bytes;
  if (node->label == PROFILE_NONE)
    return "";
  const struct roster_entry *entry = entry_of (printer, node);
  return object_name (&entry->profile->objects.items[entry->function.object]);
}

/* A stripped function is known by what it calls.  Return the first function with a name on the
   heaviest way down from ROW, if no row shows that way; or else PROFILE_NONE.  */
static uint32_t
find_clue (const struct printer *printer, const struct pruning_row *row)
{
  const struct outline_node *nodes = printer->outline.nodes.items;
  const struct outline_node *node = &nodes[row->node];
  if (printer->is_inverted || row->kind != ROW_NODE || node->is_process
      || !entry_of (printer, node)->function.is_nameless
      || node->first_child == PROFILE_NONE
      || difference_size (nodes[node->first_child].total)
	     >= printer->pruning.least)
    return PROFILE_NONE;
  while (node->first_child != PROFILE_NONE
	 && !nodes[node->first_child].is_hidden)
    {
      node = &nodes[node->first_child];
      const struct roster_entry *entry = entry_of (printer, node);
      if (!entry->function.is_nameless
	  && object_is_code (
	      &entry->profile->objects.items[entry->function.object]))
	return node->label;
    }
  return PROFILE_NONE;
}

static void
make_rows (struct printer *printer)
{
  const struct section *section = printer->section;
  mark (printer, &section->options->focus, OUTLINE_PINNED);
  uint64_t least
      = section_least (section, printer->has_wanted ? 0 : LEAST_BRANCH);
  struct outline_source source
      = { section->profiles,	printer->roster.numbers,
	  printer->traits,	least,
	  printer->has_wanted,	section->options->inlines,
	  !printer->is_inverted };
  if (printer->is_inverted)
    callers_begin (&printer->outline, &source, printer->roster.entries.count);
  else
    outline_begin (&printer->outline, &source);
  printer->pruning
      = (struct pruning){ &printer->outline, least,
			  section_has_min (section) ? 0 : section->row_limit,
			  .favours_start = printer->is_inverted };
  pruning_make (&printer->pruning);
}

/* Give the rows labels that fit after USED columns.  */
static void
make_labels (struct printer *printer, int used)
{
  uint32_t depth = 0;
  VECTOR_FOREACH (row, &printer->pruning.rows)
    {
      const struct outline_node *node
	  = &printer->outline.nodes.items[row->node];
      depth = MAX (depth, row->depth);
      if (row->kind == ROW_NODE && !node->is_process)
	add_label (printer, node->label);
      if (row->kind == ROW_NODE && node->recurs_from != PROFILE_NONE)
	add_label (printer, node->recurs_from);
      if (find_clue (printer, row) != PROFILE_NONE)
	add_label (printer, find_clue (printer, row));
    }
  labels_finish (&printer->labels, sheet_room (printer->section->sheet) - used
				       - INDENT * (int) depth);
}

/* Print a space and RAW, which this frees, if that fits in *ROOM; and take it from there.  */
static bool
print_if_room (const struct sheet *sheet, int *room, char *raw)
{
  AUTO_FREE char *text = text_escape (raw);
  free (raw);
  bool fits = 1 + sheet_columns (text) <= *room;
  *room -= fits ? sheet_cell (sheet, 0, text) : 0;
  return fits;
}

/* An object is named where the calls enter it.  That of a process goes without saying.  */
static void
print_function (const struct printer *printer, const struct pruning_row *row,
		int room)
{
  const struct sheet *sheet = printer->section->sheet;
  const struct outline_node *nodes = printer->outline.nodes.items;
  const struct outline_node *node = &nodes[row->node];
  const struct roster_entry *entry = entry_of (printer, node);
  const char *label = label_of (printer, node->label);
  const char *object = labels_object (entry->profile, &entry->function);
  fputs (label, sheet->stream);
  room -= sheet_columns (label);
  if (object != NULL
      && strcmp (object, home_of (printer, &nodes[node->parent])) != 0)
    print_if_room (sheet, &room, xasprintf ("(%s)", object));
  if (node->recurs_from != PROFILE_NONE
      && (node->recurs_from == node->label
	  || !print_if_room (
	      sheet, &room,
	      xasprintf (_ ("[recursive, through %s]"),
			 label_of (printer, node->recurs_from)))))
    print_if_room (sheet, &room, xstrdup (_ ("[recursive]")));
  uint32_t clue = find_clue (printer, row);
  if (clue != PROFILE_NONE)
    print_if_room (sheet, &room,
		   xasprintf (_ ("[leads to %s]"), label_of (printer, clue)));
}

static void
print_name (const struct printer *printer, const struct pruning_row *row,
	    int room)
{
  FILE *stream = printer->section->sheet->stream;
  const struct outline_node *node = &printer->outline.nodes.items[row->node];
  if (row->kind == ROW_REST)
    fprintf (stream, _ ("(%" PRIu32 " more)"), row->count);
  else if (row->kind == ROW_CHAIN)
    fprintf (stream, _ ("... %" PRIu32 " frames ..."), row->count);
  else if (!node->is_process)
    print_function (printer, row, room);
  else
    {
      const char *name = home_of (printer, node);
      AUTO_FREE char *safe = text_escape (name[0] != '\0' ? name : "?");
      AUTO_FREE char *shorter = sheet_shorten (safe, room);
      fputs (shorter, stream);
    }
  fputc ('\n', stream);
}

/* Print the rows, and return the weight of the branches that have none.  */
static uint64_t
print_rows (struct printer *printer)
{
  const struct section *section = printer->section;
  const struct sheet *sheet = section->sheet;
  bool has_self = !printer->is_inverted && !section_compares (section);
  int used = section_heads (
      section,
      printer->is_inverted && !printer->has_wanted ? _ ("self") : _ ("total"));
  used += has_self ? sheet_cell (sheet, SECTION_SHARE_WIDTH, _ ("self")) : 0;
  used += sheet_cell (sheet, SECTION_SHARE_WIDTH, _ ("small"));
  fprintf (sheet->stream, "  %s\n",
	   printer->is_inverted ? _ ("function, and below it its callers")
				: _ ("function, and below it what it calls"));
  make_labels (printer, used + 2);

  /* For each fork above the row, whether a further branch of it is to come.  */
  AUTO_FREE bool *is_open
      = xcalloc (printer->pruning.rows.count + 1, sizeof *is_open);
  uint64_t summed = 0;
  VECTOR_FOREACH (row, &printer->pruning.rows)
    {
      used = section_figures (section, row->total);
      used += has_self ? section_share (section, row->self) : 0;
      used += section_share (section, row->small);
      used += sheet_cell (sheet, 1, "");
      if (row->is_branch)
	is_open[row->depth] = !row->is_last;
      for (uint32_t i = 1; i <= row->depth; i++)
	fputs (i == row->depth && row->is_branch ? "+ "
	       : is_open[i]			 ? "| "
						 : "  ",
	       sheet->stream);
      print_name (printer, row,
		  sheet_room (sheet) - used - INDENT * (int) row->depth);
      summed += row->kind == ROW_REST ? row->total[AFTER] : row->small;
    }
  fputc ('\n', sheet->stream);
  return summed;
}

static size_t
print_outline (const struct section *section, bool is_inverted)
{
  const struct output_options *options = section->options;
  AUTO (printer_end) struct printer printer;
  printer_begin (&printer, section, is_inverted);
  printer.has_wanted = options->only.count != 0;
  mark (&printer, &options->only, OUTLINE_WANTED | OUTLINE_PINNED);
  mark (&printer, &options->exclude, OUTLINE_UNWANTED);
  make_rows (&printer);
  uint64_t summed = print_rows (&printer);

  double least
      = section_has_min (section)
	    ? options->min
	    : percent_of (printer.pruning.least, section_whole (section));
  AUTO_FREE char *legend = xstrdup (
      _ ("A + starts a branch; any other row follows from the one above."));
  if (summed != 0 && printer.pruning.least > 1)
    text_append (&legend, " ",
		 xasprintf (_ ("Branches under %.*f%% are summed as \"more\" "
			       "or \"small\"; see --min and --focus."),
			    least < 0.1 ? 3 : 1, least));
  if (summed != 0
      && (options->exclude.count != 0 || (printer.has_wanted && !is_inverted)))
    text_append (
	&legend, " ",
	xstrdup (_ ("Those sums have what --only and --exclude hide.")));
  sheet_note (section->sheet, "%s %s", legend,
	      _ ("Recursion is folded, and start-up frames are left out."));
  return printer.pruning.rows.count;
}

size_t
print_tree (const struct section *section)
{
  return section_start (section, "Call tree:") ? print_outline (section, false)
					       : 0;
}

size_t
print_callers (const struct section *section)
{
  return section_start (section, "Callers:") ? print_outline (section, true)
					     : 0;
}

void
print_callers_of (const struct section *section, uint32_t function)
{
  AUTO (printer_end) struct printer printer;
  printer_begin (&printer, section, true);
  printer.has_wanted = true;
  printer.traits[printer.roster.numbers[AFTER][function]]
      = OUTLINE_WANTED | OUTLINE_PINNED;
  make_rows (&printer);
  print_rows (&printer);
}
