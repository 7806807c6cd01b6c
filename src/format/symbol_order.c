/* The hot functions of a program, in an order for the linker.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

/* This is call-chain clustering, after Ottoni and Maher.  From the hottest
   down, each function's cluster is appended to that of its chief caller; then
   clusters are ranked by weight per byte.  */

#include "analysis/flat.h"
#include "elf/demangle.h"
#include "output/program.h"
#include "store/symbols.h"
#include "util/alloc.h"

/* Beyond a huge page, being in one cluster brings code no closer.  */
#define CLUSTER_LIMIT ((uint64_t) 2 << 20)

/* A cluster takes in no callee that would thin it out more than this.  */
#define DILUTION_LIMIT 8

/* For a program whose file is gone.  */
#define ASSUMED_SIZE 256

/* A symbol.  Clones have their own, as they have their own sections.  */
struct section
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
  VECTOR (struct section) sections;
};

/* Return the section at VADDR, or PROFILE_NONE if the linker cannot move
   that.  */
static uint32_t
section_at (struct order *order, uint64_t vaddr)
{
  uint32_t location = profile_find_location (order->object, vaddr);
  const struct function *function
      = location != PROFILE_NONE
	    ? profile_function_at (order->profile, location)
	    : NULL;
  if (function == NULL || function->is_nameless
      || !program_is_symbol (function->linkage_name)
      || strcmp (function->linkage_name, "_start") == 0)
    return PROFILE_NONE;

  const struct symbol *symbol
      = order->object->binary != NULL
	    ? symbols_find (order->object->binary, vaddr)
	    : NULL;
  AUTO_FREE char *name
      = symbol != NULL ? xstrndup (symbol->name,
				   demangle_unversioned_length (symbol->name))
		       : xstrdup (function->linkage_name);
  uint32_t index = program_is_symbol (name)
		       ? intern_number (&order->names, name)
		       : PROFILE_NONE;
  if (index == order->sections.count)
    VECTOR_ADD (&order->sections,
		.name = order->names.entries.items[index].bytes,
		.size = symbol != NULL && symbol->size != 0 ? symbol->size
							    : ASSUMED_SIZE,
		.last = index, .leader = index, .next = PROFILE_NONE,
		.caller = PROFILE_NONE);
  return index;
}

static void
add_sections (struct order *order, const struct flat_object *flat)
{
  VECTOR_FOREACH (bin, &flat->bins)
    {
      uint32_t section = section_at (order, bin->vaddr);
      if (section != PROFILE_NONE)
	order->sections.items[section].weight += bin->weight;
    }

  AUTO (map_clear) struct map sums = { 0 };
  VECTOR_FOREACH (arc, &flat->arcs)
    {
      uint32_t from = section_at (order, arc->from_vaddr);
      uint32_t to = section_at (order, arc->to_vaddr);
      if (from == PROFILE_NONE || to == PROFILE_NONE || from == to
	  || arc->weight == 0)
	continue;
      uint64_t sum = *map_at (&sums, map_pair (from, to)) += arc->weight;
      struct section *callee = &order->sections.items[to];
      if (sum > callee->caller_weight)
	{
	  callee->caller = from;
	  callee->caller_weight = sum;
	}
    }
}

static double
density (uint64_t weight, uint64_t size)
{
  return (double) weight / (double) size;
}

static int
compare_sections (const void *first, const void *second)
{
  const struct section *a = first;
  const struct section *b = second;
  return COMPARE (density (b->weight, b->size), density (a->weight, a->size))
	     ?: strcmp (a->name, b->name);
}

/* Return copies of the leaders, densest first, and set *COUNT.  The caller frees
   them.  */
static struct section *
rank_leaders (const struct order *order, size_t *count)
{
  struct section *leaders = xcalloc (order->sections.count, sizeof *leaders);
  *count = 0;
  for (size_t i = 0; i < order->sections.count; i++)
    if (order->sections.items[i].leader == i)
      leaders[(*count)++] = order->sections.items[i];
  qsort (leaders, *count, sizeof *leaders, compare_sections);
  return leaders;
}

/* Append the cluster that INDEX leads to that of its caller, if that pays.  */
static void
join_caller (struct section *sections, uint32_t index)
{
  struct section *section = &sections[index];
  uint32_t leader = section->caller;
  if (leader == PROFILE_NONE)
    return;
  while (sections[leader].leader != leader)
    leader = sections[leader].leader
	= sections[sections[leader].leader].leader;

  struct section *host = &sections[leader];
  uint64_t weight = host->weight + section->weight;
  uint64_t size = host->size + section->size;
  if (leader == index || size > CLUSTER_LIMIT
      || density (weight, size) * DILUTION_LIMIT
	     < density (host->weight, host->size))
    return;
  sections[host->last].next = index;
  host->last = section->last;
  host->weight = weight;
  host->size = size;
  section->leader = leader;
}

static bool
symbol_order_write (const struct output_job *job, struct failure *why)
{
  uint32_t object;
  if (!program_choose (job, &object, why))
    return false;
  struct order order = { .profile = job->profile,
			 .object = &job->profile->objects.items[object] };
  struct flat_object *flat = flat_begin (job->profile);
  add_sections (&order, &flat[object]);
  flat_end (flat, job->profile);
  AUTO_FREE struct section *sections = order.sections.items;
  if (sections == NULL)
    return fail (why, 0,
		 _ ("cannot write '%s': '%s' has no symbols for its hot code; "
		    "profile a build that is not stripped"),
		 job->argument, order.object->path);

  size_t count;
  AUTO_FREE struct section *leaders = rank_leaders (&order, &count);
  for (size_t i = 0; i < count; i++)
    join_caller (sections, leaders[i].leader);
  free (leaders);

  leaders = rank_leaders (&order, &count);
  for (size_t i = 0; i < count; i++)
    for (uint32_t section = leaders[i].leader; section != PROFILE_NONE;
	 section = sections[section].next)
      fprintf (job->stream, "%s\n", sections[section].name);
  intern_clear (&order.names);
  return true;
}

const struct output_format symbol_order_output = {
  .name = "symbol-order",
  .argument = N_ ("FILE"),
  .doc = N_ ("Write the hot functions in an order for the linker"),
  .target = TO_FILE,
  .needs = NEED_SYMBOLS | NEED_ADDRESSES | NEED_EXECUTION | NEED_NATIVE,
  .check = program_check,
  .write = symbol_order_write,
};
