/* Which code was at an address of a process, and when.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "runtime/jitcode.h"

#include "util/sort.h"

/* Past so many samples that wait for the file, the older half is taken to be settled.  */
#define UNSETTLED_LIMIT 262144

void
jitcode_clear (struct jitcode *code)
{
  jitdump_end (code->dump);
  maps_clear (&code->loaded);
  free (code->sites.items);
  map_clear (&code->by_pc);
  map_clear (&code->by_location);
  free (code->unsettled.items);
}

uint32_t
jitcode_load_at (const struct jitcode *code, uint64_t pc)
{
  const struct mapping *mapping = maps_find (&code->loaded, pc);
  return mapping != NULL ? (uint32_t) (mapping->offset >> 32) : PROFILE_NONE;
}

uint32_t
jitcode_locate (struct jitcode *code, uint64_t pc, uint64_t time)
{
  uint32_t load = jitcode_load_at (code, pc);
  uint32_t index = map_get_index (&code->by_pc, pc);
  if (index != MAP_ABSENT)
    {
      /* All of its samples may have come after that load.  */
      struct jitcode_site *site = &code->sites.items[index];
      if (site->load != load && load != PROFILE_NONE
	  && site->time >= jitdump_load (code->dump, load)->time)
	site->load = load;
      if (site->load == load)
	return site->location;
    }

  /* A later site of an address needs another in the profile.  */
  uint64_t vaddr
      = index != MAP_ABSENT
	    ? code->profile->locations.items[code->sites.items[index].location]
		  .vaddr
	    : pc;
  while (profile_find_location (&code->profile->objects.items[code->object],
				vaddr)
	 != PROFILE_NONE)
    vaddr += 1 + code->sites.count;
  uint32_t location = profile_location (code->profile, code->object, vaddr);
  map_put_index (&code->by_pc, pc, (uint32_t) code->sites.count);
  map_put_index (&code->by_location, location, (uint32_t) code->sites.count);
  VECTOR_ADD (&code->sites, pc, time, location, .load = load);
  code->has_new_site = true;
  return location;
}

static struct jitcode_site *
site_at (const struct jitcode *code, uint32_t location)
{
  uint32_t index = map_get_index (&code->by_location, location);
  return index != MAP_ABSENT ? &code->sites.items[index] : NULL;
}

/* Add SAMPLES, which may wrap round, to the site where those of TOTAL fell.  */
static void
count_at_leaf (struct jitcode *code, const struct total *total,
	       uint64_t samples)
{
  struct jitcode_site *site
      = site_at (code, profile_leaf (code->profile, total));
  if (site != NULL)
    site->samples += samples;
}

void
jitcode_count (struct jitcode *code, const struct total *total, uint64_t time)
{
  bool is_first = code->has_new_site;
  code->has_new_site = false;
  count_at_leaf (code, total, total->figure.samples);
  if (code->dump == NULL || (!is_first && total->figure.samples == 0))
    return;
  VECTOR_ADD (&code->unsettled, time, *total, is_first);

  /* The first sample of a site is what names it.  */
  size_t count = code->unsettled.count;
  if (count % UNSETTLED_LIMIT != 0)
    return;
  code->unsettled.count = 0;
  for (size_t i = 0; i < count; i++)
    if (code->unsettled.items[i].is_first || i >= count - UNSETTLED_LIMIT / 2)
      code->unsettled.items[code->unsettled.count++]
	  = code->unsettled.items[i];
}

/* Take in the loads up to TIME, and return whether there were any.  */
static bool
load_until (struct jitcode *code, uint64_t time)
{
  bool has_loaded = false;
  for (const struct jitdump_load *load;
       (load = jitdump_peek (code->dump)) != NULL && load->time <= time;
       has_loaded = true)
    {
      code->loaded_time = MAX (code->loaded_time, load->time);
      code->replacements += maps_insert (
	  &code->loaded,
	  &(struct mapping){ load->start_pc, load->start_pc + load->size,
			     .offset
			     = map_pair (jitdump_take (code->dump), 0) });
    }
  return has_loaded;
}

/* Give SAMPLE the sites that its addresses have now.  STACK is room to work in.  */
static void
relocate (struct jitcode *code, struct jitcode_sample *sample,
	  struct locations *stack)
{
  struct total *total = &sample->total;
  bool has_moved = false;
  profile_unfold (code->profile, total->stack, stack);
  VECTOR_FOREACH (location, stack)
    {
      const struct jitcode_site *site = site_at (code, *location);
      uint32_t found = site != NULL
			   ? jitcode_locate (code, site->pc, sample->time)
			   : *location;
      has_moved |= found != *location;
      *location = found;
    }
  sample->is_first |= code->has_new_site;
  code->has_new_site = false;
  if (!has_moved || total->figure.samples == 0)
    return;

  bool is_folded;
  count_at_leaf (code, total, -total->figure.samples);
  profile_move_total (code->profile, total, sample->time,
		      profile_stack (code->profile, total->task, stack->items,
				     stack->count, &is_folded));
  count_at_leaf (code, total, total->figure.samples);
}

void
jitcode_catch_up (struct jitcode *code, uint64_t time)
{
  const struct jitdump_load *next
      = code->dump != NULL ? jitdump_peek (code->dump) : NULL;
  if (next == NULL)
    return;
  AUTO_FREE struct locations stack = { 0 };
  bool is_late = false;
  VECTOR_FOREACH (sample, &code->unsettled)
    {
      is_late |= load_until (code, sample->time);
      if (is_late)
	relocate (code, sample, &stack);
    }
  load_until (code, time);

  size_t count = code->unsettled.count;
  size_t settled = jitdump_peek (code->dump) != NULL
		       ? count
		       : SORT_RANK_IN (&code->unsettled, code->loaded_time);
  code->unsettled.count -= settled;
  if (settled != 0)
    memmove (code->unsettled.items, code->unsettled.items + settled,
	     code->unsettled.count * sizeof *code->unsettled.items);
}

void
jitcode_carry (struct jitcode *code, struct carry *carry)
{
  size_t kept = 0;
  VECTOR_FOREACH (sample, &code->unsettled)
    if (sample->is_first)
      {
	carry_stack (carry, &sample->total.task, &sample->total.stack);
	sample->total.figure = (struct figure){ 0 };
	code->unsettled.items[kept++] = *sample;
      }
  code->unsettled.count = kept;
}

/* Name the COUNT SITES, which are of one load.  */
static void
name_sites (struct jitcode *code, struct profile *names,
	    const struct sort_pair *sites, size_t count,
	    struct jitdump_lines *lines)
{
  const struct jitdump_load *load
      = jitdump_load (code->dump, (uint32_t) sites->key);
  AUTO_FREE char *name = jitdump_name (code->dump, load);
  if (name == NULL)
    return;
  jitdump_lines (code->dump, load, lines);
  struct function function = { code->object, name, .linkage_name = name };
  if (lines->all.count != 0 && lines->all.items->file[0] != '\0')
    {
      function.file = lines->all.items->file;
      function.line = lines->all.items->line;
    }
  for (size_t i = 0; i < count; i++)
    {
      const struct jitcode_site *site = &code->sites.items[sites[i].index];
      struct source_frame frame
	  = { .function = profile_function (names, &function) };
      size_t rank = SORT_RANK_IN (&lines->all, site->pc - load->start_pc);
      if (rank != 0 && lines->all.items[rank - 1].file[0] != '\0')
	{
	  frame.file = lines->all.items[rank - 1].file;
	  frame.line = lines->all.items[rank - 1].line;
	}
      profile_name (names, site->location, &frame, 1);
    }
}

void
jitcode_name (struct jitcode *code, struct profile *names)
{
  AUTO_FREE VECTOR (struct sort_pair) order = { 0 };
  for (size_t i = 0; i < code->sites.count; i++)
    if (code->sites.items[i].load != PROFILE_NONE
	&& names->locations.items[code->sites.items[i].location].frame_count
	       == 0)
      VECTOR_ADD (&order, code->sites.items[i].load, i);
  SORT_VECTOR (&order);

  AUTO (jitdump_lines_clear) struct jitdump_lines lines = { 0 };
  for (size_t first = 0, end = 0; first < order.count; first = end)
    {
      while (end < order.count
	     && order.items[end].key == order.items[first].key)
	end++;
      name_sites (code, names, &order.items[first], end - first, &lines);
    }
}
