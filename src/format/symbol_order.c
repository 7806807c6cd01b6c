/* The hot functions of a program, in an order for the linker.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

/* This is call-chain clustering, after Ottoni and Maher.  From the hottest
   down, each function's cluster is appended to that of its chief caller; then
   clusters are ranked by weight per byte.  */

#include "format/symbol_order.h"

#include <string.h>

#include "analysis/flat.h"
#include "elf/demangle.h"
#include "elf/symbols.h"
#include "output/program.h"
#include "util/alloc.h"
#include "util/i18n.h"

/* Beyond a huge page, being in one cluster brings code no closer.  */
#define CLUSTER_LIMIT ((uint64_t) 2 << 20)

/* A cluster takes in no callee that would thin it out more than this.  */
#define DILUTION_LIMIT 8

/* For a program whose file is gone.  */
#define ASSUMED_SIZE 256

/* A symbol.  Clones have their own, as they have their own sections.  */
struct unit
{
  const char *name;
  /* If it leads a cluster, these two are of all of that, and LAST ends it.  */
  uint64_t weight;
  uint64_t size;
  uint32_t last;
  /* Towards the leader, which has itself; and the next in the cluster.  */
  uint32_t leader;
  uint32_t next;
  uint32_t caller;
  uint64_t caller_weight;
};

struct order
{
  const struct profile *profile;
  const struct object *object;
  /* Numbered alike.  */
  struct intern names;
  VECTOR (struct unit) units;
};

/* Return the unit at VADDR, or PROFILE_NONE if the linker cannot move that.  */
static uint32_t
unit_at (struct order *order, uint64_t vaddr)
{
  const struct profile *profile = order->profile;
  uint64_t location = map_get (&order->object->locations, vaddr);
  const struct function *function
      = location != 0 ? &profile->functions.items[profile_real_function (
	    profile, (uint32_t) location - 1)]
		      : NULL;
  if (function == NULL || function->is_nameless
      || !program_is_symbol (function->linkage_name)
      || strcmp (function->linkage_name, "_start") == 0)
    return PROFILE_NONE;

  const struct symbol *symbol
      = order->object->binary != NULL
	    ? symbols_find (order->object->binary, vaddr)
	    : NULL;
  char *name = symbol != NULL ? xstrndup (
		   symbol->name, demangle_unversioned_length (symbol->name))
			      : xstrdup (function->linkage_name);
  uint32_t index = program_is_symbol (name)
		       ? intern_add (&order->names, name, strlen (name))
		       : PROFILE_NONE;
  free (name);
  if (index == order->units.count)
    {
      struct unit unit
	  = { .name = order->names.entries.items[index].bytes,
	      .size = symbol != NULL && symbol->size != 0 ? symbol->size
							  : ASSUMED_SIZE,
	      .last = index,
	      .leader = index,
	      .next = PROFILE_NONE,
	      .caller = PROFILE_NONE };
      VECTOR_PUSH (&order->units, unit);
    }
  return index;
}

static void
add_units (struct order *order, const struct flat_object *flat)
{
  for (size_t i = 0; i < flat->bins.count; i++)
    {
      uint32_t unit = unit_at (order, flat->bins.items[i].vaddr);
      if (unit != PROFILE_NONE)
	order->units.items[unit].weight += flat->bins.items[i].weight;
    }

  struct map sums = { 0 };
  for (size_t i = 0; i < flat->arcs.count; i++)
    {
      const struct flat_arc *arc = &flat->arcs.items[i];
      uint32_t from = unit_at (order, arc->from_vaddr);
      uint32_t to = unit_at (order, arc->to_vaddr);
      if (from == PROFILE_NONE || to == PROFILE_NONE || from == to
	  || arc->weight == 0)
	continue;
      uint64_t sum = *map_at (&sums, map_pair (from, to)) += arc->weight;
      struct unit *callee = &order->units.items[to];
      if (sum > callee->caller_weight)
	{
	  callee->caller = from;
	  callee->caller_weight = sum;
	}
    }
  map_clear (&sums);
}

static double
density (uint64_t weight, uint64_t size)
{
  return (double) weight / (double) size;
}

static int
compare_units (const void *first, const void *second)
{
  const struct unit *a = first;
  const struct unit *b = second;
  int result
      = COMPARE (density (b->weight, b->size), density (a->weight, a->size));
  return result != 0 ? result : strcmp (a->name, b->name);
}

/* Return copies of the leaders, densest first, and set *COUNT.  The caller frees
   them.  */
static struct unit *
rank_leaders (const struct order *order, size_t *count)
{
  struct unit *leaders = xcalloc (order->units.count, sizeof *leaders);
  *count = 0;
  for (size_t i = 0; i < order->units.count; i++)
    if (order->units.items[i].leader == i)
      leaders[(*count)++] = order->units.items[i];
  qsort (leaders, *count, sizeof *leaders, compare_units);
  return leaders;
}

/* Append the cluster that INDEX leads to that of its caller, if that pays.  */
static void
join_caller (struct unit *units, uint32_t index)
{
  struct unit *unit = &units[index];
  uint32_t leader = unit->caller;
  if (leader == PROFILE_NONE)
    return;
  while (units[leader].leader != leader)
    leader = units[leader].leader = units[units[leader].leader].leader;

  struct unit *host = &units[leader];
  uint64_t weight = host->weight + unit->weight;
  uint64_t size = host->size + unit->size;
  if (leader == index || size > CLUSTER_LIMIT
      || density (weight, size) * DILUTION_LIMIT
	     < density (host->weight, host->size))
    return;
  units[host->last].next = index;
  host->last = unit->last;
  host->weight = weight;
  host->size = size;
  unit->leader = leader;
}

bool
symbol_order_write (const struct output_job *job, struct failure *why)
{
  uint32_t object;
  if (!program_choose (job, &object, why))
    return false;
  struct order order = { .profile = job->profile,
			 .object = &job->profile->objects.items[object] };
  struct flat_object *flat = flat_begin (job->profile);
  add_units (&order, &flat[object]);
  flat_end (flat, job->profile);
  struct unit *units = order.units.items;
  if (units == NULL)
    return fail (why, 0,
		 _ ("cannot write '%s': '%s' has no symbols for its hot code; "
		    "profile a build that is not stripped"),
		 job->argument, order.object->path);

  size_t count;
  struct unit *leaders = rank_leaders (&order, &count);
  for (size_t i = 0; i < count; i++)
    join_caller (units, leaders[i].leader);
  free (leaders);

  leaders = rank_leaders (&order, &count);
  for (size_t i = 0; i < count; i++)
    for (uint32_t unit = leaders[i].leader; unit != PROFILE_NONE;
	 unit = units[unit].next)
      fprintf (job->stream, "%s\n", units[unit].name);
  free (leaders);
  free (units);
  intern_clear (&order.names);
  return true;
}
