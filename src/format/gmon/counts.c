/* Adding the records of a gmon file to a profile.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "format/gmon/counts.h"

#include "store/symbols.h"
#include "util/clock.h"
#include "util/log.h"
#include "util/sort.h"

/* Bins start at multiples of this, unless they are narrower.  */
#define UNIT 2

/* The most padding that compilers put between functions.  */
#define PADDING_LIMIT 64

/* glibc rounds a caller's address down to at most this.  */
#define CALLER_ROUNDING 16

/* More than the functions of any program.  A small file could cover them without end.  */
#define SPLIT_LIMIT 5000000

struct counter
{
  struct sum *sum;
  const char *path;
  const struct counts_meaning *meaning;
  struct counts_totals *totals;
  struct failure *why;
  /* NULL if it was not found.  */
  struct binary *binary;
  /* The fraction of a sample that has not been placed yet.  */
  double carried;
  /* How often a bin has been shared with one more function.  */
  uint64_t splits;
};

static uint32_t
location_at (const struct counter *counter, uint64_t vaddr)
{
  return profile_location (counter->sum->profile, counter->meaning->object,
			   vaddr);
}

static bool
is_stray (const struct counter *counter, uint64_t vaddr)
{
  return counter->binary != NULL
	 && binary_segment (counter->binary, vaddr) == NULL;
}

/* Set *BEFORE and *AFTER to the symbols that start at most at VADDR and next
   after it, or to NULL.  */
static void
find_neighbours (const struct counter *counter, uint64_t vaddr,
		 const struct symbol **before, const struct symbol **after)
{
  *before = *after = NULL;
  if (counter->binary == NULL)
    return;
  const struct symtab *symbols = symbols_of (counter->binary);
  size_t rank = SORT_RANK_IN (&symbols->all, vaddr);
  if (rank != 0)
    *before = &symbols->all.items[rank - 1];
  if (rank < symbols->all.count)
    *after = &symbols->all.items[rank];
}

/* Return whether VADDR lies in the padding that follows the symbol BEFORE.  */
static bool
is_padding (const struct counter *counter, const struct symbol *before,
	    uint64_t vaddr)
{
  struct fde_range range;
  return before != NULL && vaddr - before->vaddr >= before->size
	 && vaddr - before->vaddr - before->size < PADDING_LIMIT
	 && !symbols_range (counter->binary, vaddr, &range);
}

static void
add_piece (struct counter *counter, uint64_t vaddr, uint64_t weight,
	   double samples)
{
  counter->carried += samples;
  uint64_t whole = counter->carried < 1e18 ? (uint64_t) counter->carried : 0;
  counter->carried -= (double) whole;
  counter->totals->weight += weight;
  counter->totals->stray_weight += is_stray (counter, vaddr) ? weight : 0;
  log_trace (TRACE_LOOKUPS, "weight %" PRIu64 " goes to 0x%" PRIx64, weight,
	     vaddr);
  profile_add_bin (counter->sum->profile, counter->meaning->task, 0,
		   location_at (counter, vaddr),
		   (struct figure){ whole, weight });
}

/* Share WEIGHT among the functions in the units from FIRST to END.  As in gprof,
   a unit belongs to the last function that starts in it or before it.  */
static void
spread (struct counter *counter, uint64_t first, uint64_t end, uint64_t weight,
	double samples, bool is_wide)
{
  uint64_t left = weight;
  for (uint64_t unit = first, stop; unit < end; unit = stop)
    {
      const struct symbol *before;
      const struct symbol *after;
      uint64_t vaddr = unit * UNIT;
      find_neighbours (counter, vaddr + UNIT - 1, &before, &after);
      stop = after != NULL && after->vaddr / UNIT < end ? after->vaddr / UNIT
							: end;
      if (before != NULL && before->vaddr > vaddr)
	vaddr = before->vaddr;
      else if (before != NULL && is_wide
	       && is_padding (counter, before, vaddr))
	vaddr = before->vaddr + before->size - 1;

      uint64_t part
	  = stop == end ? left : weight / (end - first) * (stop - unit);
      left -= part;
      counter->splits += stop != end;
      add_piece (counter, vaddr, part,
		 samples * (double) (stop - unit) / (double) (end - first));
    }
}

/* Return the weight of COUNT at RATE, or UINT64_MAX if that is too large.  */
static uint64_t
weigh (const struct counts_meaning *meaning, uint64_t count, uint32_t rate)
{
  uint64_t unit = meaning->is_time && rate != meaning->rate
		      ? clock_reciprocal (rate)
		      : meaning->unit;
  uint64_t weight;
  return __builtin_mul_overflow (count, unit, &weight) ? UINT64_MAX : weight;
}

static bool
add_bin (void *context, const struct records_histogram *histogram,
	 uint32_t index, unsigned count)
{
  struct counter *counter = context;
  const struct counts_meaning *meaning = counter->meaning;
  uint64_t weight = weigh (meaning, count, histogram->rate);
  if (!sum_has_room (counter->sum, counter->path, weight, 0, counter->why))
    return false;
  counter->totals->has_full_bin |= count == UINT16_MAX;
  double samples = meaning->is_weighted
		       ? meaning->sample_density * (double) weight
		       : count;

  /* The width need not be whole.  */
  uint64_t span = histogram->high - histogram->low;
  uint64_t low = histogram->low + meaning->load_base;
  struct object *object
      = &counter->sum->profile->objects.items[meaning->object];
  unsigned size = (unsigned) ((span - 1) / histogram->bins + 1);
  object->bin_size = MAX (object->bin_size, size);
  if (span / histogram->bins < UNIT)
    {
      double width = (double) span / histogram->bins;
      add_piece (counter, low + (uint64_t) (width * index), weight, samples);
      return true;
    }
  uint64_t units = span / UNIT;
  double width = (double) units / histogram->bins;
  uint64_t first = low / UNIT + (uint64_t) (width * index);
  uint64_t end = low / UNIT + (uint64_t) (width * (index + 1.0));
  spread (counter, first, end > first ? end : first + 1, weight, samples,
	  units > histogram->bins);
  return counter->splits <= SPLIT_LIMIT
	 || fail (counter->why, 0,
		  _ ("'%s' has so many bins that span several functions that "
		     "it must be damaged; copy it again or repeat the run"),
		  counter->path);
}

static uint32_t
caller_at (const struct counter *counter, uint64_t vaddr)
{
  if (is_stray (counter, vaddr) || vaddr == 0)
    return profile_unknown (counter->sum->profile, "[unknown]");
  if (!counter->meaning->has_calls)
    return location_at (counter, vaddr);

  /* Padding makes no calls.  The address was rounded down to there, or follows a
     call that never returns.  */
  const struct symbol *before;
  const struct symbol *after;
  find_neighbours (counter, vaddr, &before, &after);
  if (before != NULL && is_padding (counter, before, vaddr))
    vaddr = after != NULL && after->vaddr - vaddr < CALLER_ROUNDING
		    && vaddr != before->vaddr + before->size
		? after->vaddr
		: before->vaddr + before->size - 1;
  return location_at (counter, vaddr);
}

static bool
add_arc (void *context, uint64_t from_vaddr, uint64_t to_vaddr, uint64_t count)
{
  struct counter *counter = context;
  const struct counts_meaning *meaning = counter->meaning;
  if (count == 0)
    return true;
  counter->totals->arcs++;
  from_vaddr += from_vaddr != 0 ? meaning->load_base : 0;
  to_vaddr += meaning->load_base;
  if (is_stray (counter, to_vaddr))
    {
      counter->totals->stray_arcs++;
      return true;
    }

  if (!meaning->has_calls)
    count = weigh (meaning, count, meaning->rate);
  if (!sum_arc_kind (counter->sum, counter->path, meaning->has_calls,
		     counter->why)
      || !sum_has_room (counter->sum, counter->path, 0, count, counter->why))
    return false;
  if (meaning->has_return_addresses && from_vaddr != 0)
    from_vaddr--;
  uint32_t from = caller_at (counter, from_vaddr);
  profile_add_arc (counter->sum->profile,
		   (struct arc){ meaning->task, 0, from,
				 location_at (counter, to_vaddr), count });
  return true;
}

static bool
add_block (void *context, uint64_t vaddr, uint64_t count)
{
  struct counter *counter = context;
  log_trace (TRACE_BLOCKS, "block 0x%" PRIx64 " ran %" PRIu64 " times", vaddr,
	     count);
  if (!sum_has_room (counter->sum, counter->path, 0, count, counter->why))
    return false;
  profile_add_block (counter->sum->profile,
		     (struct block){ location_at (counter, vaddr), count });
  return true;
}

bool
counts_add (struct sum *sum, const struct records_file *file,
	    const struct counts_meaning *meaning, struct counts_totals *totals,
	    struct failure *why)
{
  struct counter counter
      = { .sum = sum,
	  .path = file->path,
	  .meaning = meaning,
	  .totals = totals,
	  .why = why,
	  .binary = sum->profile->objects.items[meaning->object].binary,
	  .carried = 0.5 };
  struct records_visitor visitor = { &counter, add_bin, add_arc, add_block };
  struct records_summary summary;
  *totals = (struct counts_totals){ 0 };
  bool ok = records_read (file, &visitor, &summary, why);
  if (ok)
    log_trace (TRACE_BLOCKS, "%s has %" PRIu64 " basic blocks", file->path,
	       summary.blocks);
  return ok;
}
