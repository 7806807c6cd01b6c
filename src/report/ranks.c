/* How the time of each function differs between the ranks of a parallel job.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "report/ranks.h"

#include <inttypes.h>

#include "profile/split.h"
#include "util/alloc.h"
#include "util/i18n.h"

#define RANK_WIDTH 6

/* The times of one function.  Ranks are met in rising order.  */
struct spread
{
  uint64_t sum;
  uint64_t least;
  uint64_t greatest;
  /* Places in the list of ranks.  */
  uint32_t least_place;
  uint32_t greatest_place;
  /* How many ranks in a row, from the first, have time here.  */
  uint32_t unbroken;
  /* Of the rank in hand, and the last stack that counted, plus one.  */
  uint64_t current;
  uint32_t last_stack;
};

struct tally
{
  const struct view *view;
  const struct profile *profile;
  bool is_inclusive;
  /* One for each function, and a last for them all.  */
  struct spread *spreads;
  VECTOR (uint32_t) touched;
  VECTOR (uint32_t) ranks;
  uint64_t rankless_weight;
};

static void
add_weight (struct tally *tally, uint32_t function, uint64_t weight,
	    uint32_t stack)
{
  struct spread *spread = &tally->spreads[function];
  if (weight == 0 || spread->last_stack == stack + 1)
    return;
  if (spread->current == 0)
    VECTOR_PUSH (&tally->touched, function);
  spread->current += weight;
  spread->last_stack = stack + 1;
}

static void
add_location (struct tally *tally, uint32_t location, uint64_t weight,
	      uint32_t stack)
{
  const struct location *at = &tally->profile->locations.items[location];
  const struct place *places = &tally->profile->places.items[at->first_place];
  uint32_t first = tally->view->options->inlines ? 0 : at->place_count - 1;
  for (uint32_t i = first;
       i < (tally->is_inclusive ? at->place_count : first + 1); i++)
    add_weight (tally, places[i].function, weight, stack);
}

/* INDEX is that of a node or, without stacks, of a share.  */
static void
add_samples (struct tally *tally, uint32_t index)
{
  const struct profile *profile = tally->profile;
  const struct node *nodes = profile->nodes.items;
  bool has_stacks = profile_has_stacks (profile);
  uint64_t weight
      = has_stacks ? nodes[index].weight : profile->shares.items[index].weight;
  add_weight (tally, (uint32_t) profile->functions.count, weight, index);
  add_location (tally,
		has_stacks ? nodes[index].location
			   : profile->shares.items[index].location,
		weight, index);
  if (tally->is_inclusive)
    for (uint32_t i = index; nodes[i].parent != PROFILE_NONE;
	 i = nodes[i].parent)
      add_location (tally, nodes[i].location, weight, index);
}

static void
finish_rank (struct tally *tally, uint32_t rank)
{
  uint32_t place = (uint32_t) tally->ranks.count;
  VECTOR_PUSH (&tally->ranks, rank);
  for (size_t i = 0; i < tally->touched.count; i++)
    {
      struct spread *spread = &tally->spreads[tally->touched.items[i]];
      if (spread->sum == 0 || spread->current < spread->least)
	{
	  spread->least = spread->current;
	  spread->least_place = place;
	}
      if (spread->current > spread->greatest)
	{
	  spread->greatest = spread->current;
	  spread->greatest_place = place;
	}
      spread->unbroken += spread->unbroken == place;
      spread->sum += spread->current;
      spread->current = 0;
    }
  tally->touched.count = 0;
}

static void
tally_ranks (struct tally *tally, const struct split *split)
{
  for (size_t i = 0; i < split->parts.count; i++)
    {
      const struct split_part *part = &split->parts.items[i];
      if (part->origin.rank == 0)
	{
	  tally->rankless_weight += part->weight;
	  continue;
	}
      for (size_t j = 0; j < part->samples.count; j++)
	add_samples (tally, part->samples.items[j]);
      if (i + 1 == split->parts.count
	  || part[1].origin.rank != part->origin.rank)
	finish_rank (tally, part->origin.rank - 1);
    }
}

static void
print_row (const struct sheet *sheet, const struct tally *tally,
	   uint32_t index)
{
  const struct spread *spread = &tally->spreads[index];
  const uint32_t *ranks = tally->ranks.items;
  bool is_everywhere = spread->unbroken == tally->ranks.count;
  int used = sheet_weight (sheet, is_everywhere ? (double) spread->least : 0);
  used += sheet_weight (sheet,
			(double) spread->sum / (double) tally->ranks.count);
  used += sheet_weight (sheet, (double) spread->greatest);
  used += sheet_figure (
      sheet, RANK_WIDTH, "%" PRIu32,
      ranks[is_everywhere ? spread->least_place : spread->unbroken]);
  used += sheet_figure (sheet, RANK_WIDTH, "%" PRIu32,
			ranks[spread->greatest_place]);
  used += sheet_cell (sheet, 1, "");
  if (index == tally->profile->functions.count)
    sheet_name (sheet, used, _ ("<all functions>"), NULL, "");
  else
    sheet_name (sheet, used, tally->view->entries[index].name,
		view_object (tally->view, index), "");
}

static void
print_table (const struct sheet *sheet, const struct tally *tally)
{
  uint32_t count = (uint32_t) tally->profile->functions.count;
  struct view_keys rows = { 0 };
  for (uint32_t i = 0; i < count; i++)
    if (tally->spreads[i].sum != 0 && tally->view->entries[i].is_chosen)
      view_add_key (tally->view, &rows, i, i,
		    (double) tally->spreads[i].greatest,
		    tally->spreads[i].sum);
  view_sort (&rows);

  sheet_note (sheet,
	      tally->is_inclusive
		  ? _ ("Total %s over %zu ranks, callees included:")
		  : _ ("Self %s over %zu ranks:"),
	      sheet_unit (sheet), tally->ranks.count);
  sheet_cell (sheet, sheet->amount_width, _ ("least"));
  sheet_cell (sheet, sheet->amount_width, _ ("mean"));
  sheet_cell (sheet, sheet->amount_width, _ ("greatest"));
  sheet_cell (sheet, RANK_WIDTH, _ ("low"));
  sheet_cell (sheet, RANK_WIDTH, _ ("high"));
  fprintf (sheet->stream, "  %s\n", _ ("name"));
  print_row (sheet, tally, count);
  for (size_t i = 0; i < rows.all.count; i++)
    print_row (sheet, tally, rows.all.items[i].index);
  fputc ('\n', sheet->stream);
  free (rows.all.items);

  if (tally->is_inclusive)
    return;
  sheet_note (sheet, "%s",
	      _ ("Low and high are the ranks that spent least and most."));
  if (tally->rankless_weight != 0)
    sheet_note (sheet, _ ("%s %s of no known rank are left out."),
		sheet_amount (sheet, (double) tally->rankless_weight).text,
		sheet_unit (sheet));
}

static bool
has_several_ranks (const struct profile *profile)
{
  uint32_t first = 0;
  for (size_t i = 0; i < profile->tasks.count + profile->shares.count; i++)
    {
      uint32_t rank
	  = i < profile->tasks.count
		? profile_task_rank (profile, &profile->tasks.items[i])
		: profile->shares.items[i - profile->tasks.count].origin.rank;
      if (rank != 0 && first != 0 && rank != first)
	return true;
      first = first != 0 ? first : rank;
    }
  return false;
}

void
ranks_print (const struct sheet *sheet, const struct view *view)
{
  const struct profile *profile = view->graph.profile;
  if (!has_several_ranks (profile))
    return;
  struct split split;
  split_begin (&split, profile, true, false);
  for (int round = 0; round < 1 + profile_has_stacks (profile); round++)
    {
      struct tally tally = { .view = view,
			     .profile = profile,
			     .is_inclusive = round != 0,
			     .spreads = xcalloc (profile->functions.count + 1,
						 sizeof (struct spread)) };
      tally_ranks (&tally, &split);
      if (tally.ranks.count > 1)
	print_table (sheet, &tally);
      free (tally.spreads);
      free (tally.touched.items);
      free (tally.ranks.items);
    }
  split_end (&split);
}
