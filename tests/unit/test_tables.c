/* Mappings, hash maps and the stack tree, against simple models.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "check.h"

#include "analysis/flat.h"
#include "perf/procfs.h"
#include "track/maps.h"
#include "util/alloc.h"
#include "util/sort.h"

#define SPACE 256
#define PROCESSES 4

/* The mappings of a process, and what they say of each address.  */
struct process_model
{
  struct maps maps;
  uint64_t offsets[SPACE];
  struct binary *binaries[SPACE];
};

static void
map_at_random (struct process_model *process, uint64_t *random,
	       uint64_t offset, struct binary *binary)
{
  uint32_t start = draw (random, SPACE);
  uint32_t end
      = start + 1 + (draw (random, SPACE - start) >> draw (random, 16));
  bool overlaps = false;
  for (uint32_t pc = start; pc < end; pc++)
    {
      overlaps |= process->offsets[pc] != 0;
      process->offsets[pc] = offset + pc - start;
      process->binaries[pc] = binary;
    }
  struct mapping mapping = { start, end, offset, .binary = binary };
  assert_int_equal (maps_insert (&process->maps, &mapping), overlaps);
}

/* Check PROCESS, whose binaries are among the SPACE of ALL.  */
static void
check_maps (const struct process_model *process, struct binary *all)
{
  bool is_mapped[SPACE] = { false };
  bool is_empty = true;
  for (uint32_t pc = 0; pc < SPACE; pc++)
    {
      const struct mapping *found = maps_find (&process->maps, pc);
      assert_int_equal (found != NULL ? found->offset + pc - found->start_pc
				      : 0,
			process->offsets[pc]);
      is_empty &= process->offsets[pc] == 0;
      if (process->binaries[pc] != NULL)
	is_mapped[process->binaries[pc] - all] = true;
    }
  assert_int_equal (maps_is_empty (&process->maps), is_empty);

  for (const struct mapping *at = NULL;
       (at = maps_next (&process->maps, at)) != NULL;)
    if (at->binary != NULL)
      at->binary->is_marked = true;
  for (size_t i = 0; i < SPACE; i++)
    {
      assert_int_equal (all[i].is_marked, is_mapped[i]);
      all[i].is_marked = false;
    }
}

/* Processes map, fork and exit, and none may see what another does.  */
static void
maps_match_an_array (void **unused __attribute__ ((unused)))
{
  struct binary *binaries = xcalloc (SPACE, sizeof *binaries);
  for (uint64_t seed = 1; seed <= 20; seed++)
    {
      uint64_t random = seed;
      struct process_model all[PROCESSES] = { 0 };
      for (uint64_t step = 1; step <= 500; step++)
	{
	  struct process_model *process = &all[draw (&random, PROCESSES)];
	  const struct process_model *parent = &all[draw (&random, PROCESSES)];
	  if (draw (&random, 10) != 0 || parent == process)
	    map_at_random (process, &random, 1000 * step,
			   step % 3 != 0 ? &binaries[step % SPACE] : NULL);
	  else
	    {
	      maps_clear (&process->maps);
	      *process = *parent;
	      process->maps = (struct maps){ 0 };
	      maps_copy (&process->maps, &parent->maps);
	    }
	  for (size_t i = 0; i < PROCESSES; i++)
	    check_maps (&all[i], binaries);
	}
      for (size_t i = 0; i < PROCESSES; i++)
	maps_clear (&all[i].maps);
    }
  free (binaries);
}

static void
hash_map_matches_an_array (void **unused __attribute__ ((unused)))
{
  uint64_t random = 1;
  uint64_t values[500] = { 0 };
  struct map map = { 0 };
  for (uint64_t step = 1; step < 100000; step++)
    {
      uint32_t key = draw (&random, COUNT_OF (values));
      assert_int_equal (map_get (&map, key), values[key]);
      values[key] = draw (&random, 2) * step;
      if (values[key] != 0)
	*map_at (&map, key) = step;
      else
	map_remove (&map, key);
    }
  map_clear (&map);
}

static void
sorting_is_stable (void **unused __attribute__ ((unused)))
{
  uint64_t random = 1;
  static uint64_t items[5000][2];
  for (size_t count = 1; count < COUNT_OF (items); count = count * 3 + 1)
    {
      for (size_t i = 0; i < count; i++)
	{
	  items[i][0] = (uint64_t) draw (&random, 50) << draw (&random, 59);
	  items[i][1] = i;
	}
      sort_by_key (items, count, sizeof *items);
      for (size_t i = 1; i < count; i++)
	assert_true (items[i - 1][0] < items[i][0]
		     || (items[i - 1][0] == items[i][0]
			 && items[i - 1][1] < items[i][1]));
    }
}

static void
full_tree_keeps_self_time (void **unused __attribute__ ((unused)))
{
  uint64_t random = 1;
  uint64_t self[20] = { 0 };
  struct profile *profile = profile_begin ();
  uint32_t object = profile_object (profile, OBJECT_FILE, "a", "aa", 0);
  uint32_t task = profile_task (
      profile, &(struct task){ .process_name = "", .thread_name = "" });
  for (uint64_t vaddr = 0; vaddr < COUNT_OF (self); vaddr++)
    profile_location (profile, object, vaddr);
  profile->node_limit = 1000;
  profile_add_metric (profile, &(struct metric){ .name = "cycles" });
  for (int sample = 0; sample < 10000; sample++)
    {
      uint32_t stack[10];
      for (size_t i = 0; i < COUNT_OF (stack); i++)
	stack[i] = draw (&random, COUNT_OF (self));
      self[stack[0]]++;
      profile_add_stack (profile, task, 0, stack, COUNT_OF (stack),
			 (struct figure){ 1, 1 });
    }

  uint64_t marked = 0;
  for (size_t i = 0; i < profile->totals.count; i++)
    {
      const struct total *total = &profile->totals.items[i];
      const struct stack_node *node = &profile->stacks.items[total->stack];
      self[node->location] -= total->figure.samples;
      if (profile_mark_at (profile,
			   profile->stacks.items[node->parent].location)
	  == MARK_TREE_FULL)
	marked += total->figure.samples;
    }
  for (size_t i = 0; i < COUNT_OF (self); i++)
    assert_int_equal (self[i], 0);
  assert_in_range (profile->stacks.count, 1000, 1003 + COUNT_OF (self));
  assert_in_range (marked, 9000, 9999);
  assert_int_equal (marked, profile->folded_samples);
  profile_end (profile);
}

static void
arcs_count_once_and_span_libraries (void **unused __attribute__ ((unused)))
{
  struct profile *profile = profile_begin ();
  uint32_t program = profile_object (profile, OBJECT_FILE, "a", "aa", 0);
  uint32_t library = profile_object (profile, OBJECT_FILE, "b", "bb", 0);
  uint32_t task = profile_task (
      profile, &(struct task){ .process_name = "", .thread_name = "" });
  uint32_t outer = profile_location (profile, program, 10);
  uint32_t again = profile_location (profile, program, 20);
  uint32_t sort = profile_location (profile, library, 30);
  profile_add_metric (profile, &(struct metric){ .name = "cycles" });
  profile_add_stack (profile, task, 0,
		     (uint32_t[]){ again, again, again, sort, outer }, 5,
		     (struct figure){ 3, 3 });
  profile_add_stack (profile, task, 0, (uint32_t[]){ sort, again, outer }, 3,
		     (struct figure){ 100, 100 });

  struct flat_object *flat = flat_begin (profile);
  const struct flat_arc *arcs = flat[program].arcs.items;
  assert_int_equal (flat[program].arcs.count, 2);
  assert_true (arcs[0].from_vaddr == 10 && arcs[0].to_vaddr == 20
	       && arcs[0].weight == 3);
  assert_true (arcs[1].from_vaddr == 20 && arcs[1].to_vaddr == 20
	       && arcs[1].weight == 3);
  assert_int_equal (flat[library].foreign_arcs, 100);
  flat_end (flat, profile);
  profile_end (profile);
}

static void
cpu_lists_may_have_gaps (void **unused __attribute__ ((unused)))
{
  struct id_list list = { 0 };
  procfs_parse_cpus ("0,2-4,9\n", &list);
  assert_int_equal (list.count, 5);
  assert_memory_equal (list.items, ((uint32_t[]){ 0, 2, 3, 4, 9 }),
		       5 * sizeof (uint32_t));
  free (list.items);
}

int
main (void)
{
  const struct CMUnitTest tests[] = {
    cmocka_unit_test (maps_match_an_array),
    cmocka_unit_test (hash_map_matches_an_array),
    cmocka_unit_test (sorting_is_stable),
    cmocka_unit_test (full_tree_keeps_self_time),
    cmocka_unit_test (arcs_count_once_and_span_libraries),
    cmocka_unit_test (cpu_lists_may_have_gaps),
  };
  return cmocka_run_group_tests (tests, NULL, NULL);
}
