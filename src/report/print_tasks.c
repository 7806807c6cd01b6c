/* The sections processes and threads.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "report/print_tasks.h"

#include <fnmatch.h>

#include "analysis/favourites.h"
#include "analysis/groups.h"
#include "output/labels.h"
#include "report/table.h"
#include "util/text.h"

/* In percent.  */
#define LEAST_TASK 0.1
#define LEAST_SPIN 1

/* In percent of the busiest.  A thread with less may only have started the others.  */
#define LEAST_WORKER 2

#define ID_WIDTH 7
#define NAME_WIDTH_LIMIT 48

/* How many names the line of sums has at most.  */
#define SUM_LIMIT 6

struct tasks
{
  struct table table;
  struct groups groups;
  bool are_threads;
  /* The function that each row spends most in, unless there is a baseline.  */
  struct favourites functions;
  struct labels labels;
  /* Unless NULL, the weight of each row in a library that spins while it waits.  */
  uint64_t *spins;
};

static uint32_t
row_of (void *context, const struct total *total)
{
  const uint32_t *rows = context;
  return rows[total->task];
}

/* Threads of OpenMP spin at a barrier for some milliseconds, so that all may seem equally busy.  */
static void
count_spins (struct tasks *tasks, const struct profile *profile,
	     const uint32_t *rows)
{
  AUTO_FREE bool *is_runtime
      = xcalloc (profile->objects.count, sizeof *is_runtime);
  for (size_t i = 0; i < profile->objects.count; i++)
    is_runtime[i]
	= fnmatch ("lib@(gomp|omp|iomp5)[.-]*",
		   object_name (&profile->objects.items[i]), FNM_EXTMATCH)
	  == 0;
  uint64_t *spins = xcalloc (tasks->groups.count, sizeof *spins);
  uint64_t sum = 0;
  VECTOR_FOREACH (total, &profile->totals)
    if (is_runtime[profile->locations.items[profile_leaf (profile, total)]
		       .object])
      {
	spins[rows[total->task]] += total->figure.weight;
	sum += total->figure.weight;
      }
  if (percent_of (sum, profile->metric->weight) >= LEAST_SPIN)
    tasks->spins = spins;
  else
    free (spins);
}

static uint64_t
work_of (const struct tasks *tasks, const struct ranking_row *row)
{
  return row->weights[AFTER]
	 - (tasks->spins != NULL ? tasks->spins[row->number] : 0);
}

static void
tasks_begin (struct tasks *tasks, const struct section *section,
	     enum group_kind kind)
{
  *tasks = (struct tasks){ .table.section = section,
			   .are_threads = kind == GROUP_THREADS
					  || kind == GROUP_NUMBERED_THREADS };
  for (int side = AFTER; side >= BEFORE && section->profiles[side] != NULL;
       side--)
    {
      AUTO_FREE uint32_t *rows
	  = groups_add (&tasks->groups, &tasks->table.ranking,
			section->profiles[side], kind);
      table_count (&tasks->table, side, row_of, rows);
      if (kind == GROUP_THREADS
	  && !metric_is_elapsed (section->profiles[side]->metric))
	count_spins (tasks, section->profiles[side], rows);
      if (!section_compares (section))
	favourites_add_leaves (&tasks->functions, section->profiles[side],
			       rows, section->options->inlines);
    }
  table_cut (&tasks->table, LEAST_TASK);
}

static void
tasks_end (struct tasks *tasks)
{
  table_clear (&tasks->table);
  free (tasks->groups.items);
  free (tasks->spins);
  favourites_clear (&tasks->functions);
  labels_clear (&tasks->labels);
}

static const struct group *
group_at (const struct tasks *tasks, size_t row)
{
  return &tasks->groups.items[tasks->table.ranking.rows.items[row].number];
}

static const char *
name_or_mark (const char *name)
{
  return name != NULL && name[0] != '\0' ? name : "?";
}

static char *
name_of (const struct tasks *tasks, size_t row)
{
  const struct group *group = group_at (tasks, row);
  const char *process = name_or_mark (group->process_name);
  char *name = xstrdup (tasks->are_threads ? name_or_mark (group->thread_name)
					   : process);
  if (tasks->are_threads && group->count > 1)
    text_append (&name, " ", xasprintf ("#%" PRIu32, group->count));
  else if (group->count > 1)
    text_append (&name, " ",
		 xasprintf (_ ("(%" PRIu32 " processes)"), group->count));
  if (tasks->are_threads
      && strcmp (name_or_mark (group->thread_name), process) != 0)
    text_append (&name, " ", xasprintf ("(%s)", process));
  if (group->rank != RANK_NONE)
    text_append (&name, ", ", xasprintf (_ ("rank %" PRId32), group->rank));
  return name;
}

static int
print_id (const struct sheet *sheet, uint32_t id)
{
  return sheet_cell (sheet, ID_WIDTH,
		     id != 0 ? sheet_count ("", id, "").text : "-");
}

static const struct function *
function_at (const struct tasks *tasks, size_t row)
{
  uint32_t function
      = favourites_of (&tasks->functions,
		       tasks->table.ranking.rows.items[row].number)
	    .thing;
  return function != PROFILE_NONE ? &tasks->table.section->profiles[AFTER]
					 ->functions.items[function]
				  : NULL;
}

static void
print_row (const struct tasks *tasks, size_t index, int name_width)
{
  const struct section *section = tasks->table.section;
  const struct sheet *sheet = section->sheet;
  const struct ranking_row *row = &tasks->table.ranking.rows.items[index];
  const struct function *function = function_at (tasks, index);
  AUTO_FREE char *name = name_of (tasks, index);
  table_figures (&tasks->table, row);
  if (tasks->spins != NULL)
    sheet_weight (sheet, (double) work_of (tasks, row));
  if (!section_compares (section) && tasks->are_threads)
    print_id (sheet, group_at (tasks, index)->tid);
  if (!section_compares (section))
    print_id (sheet, group_at (tasks, index)->pid);
  sheet_words (sheet, name_width, name, function == NULL);
  if (function != NULL)
    fprintf (sheet->stream, "  %s (%.0f%%)",
	     labels_text (&tasks->labels, function),
	     percent_of (favourites_of (&tasks->functions, row->number).weight,
			 row->weights[AFTER]));
  fputc ('\n', sheet->stream);
}

static void
print_rows (struct tasks *tasks)
{
  const struct section *section = tasks->table.section;
  const struct sheet *sheet = section->sheet;
  const char *head = tasks->are_threads ? _ ("thread") : _ ("process");
  int width = sheet_columns (head);
  for (size_t i = 0; i < tasks->table.ranking.shown; i++)
    {
      AUTO_FREE char *name = name_of (tasks, i);
      width = MAX (width, (int) strnlen (name, NAME_WIDTH_LIMIT));
      if (function_at (tasks, i) != NULL)
	labels_add (&tasks->labels, section->profiles[AFTER],
		    function_at (tasks, i));
    }

  bool has_ids = !section_compares (section);
  int used = table_heads (&tasks->table, "%");
  int indent = tasks->spins != NULL
		   ? sheet_cell (sheet, sheet->amount_width, _ ("work"))
		   : 0;
  indent += has_ids && tasks->are_threads ? sheet_cell (sheet, ID_WIDTH, "tid")
					  : 0;
  indent += has_ids ? sheet_cell (sheet, ID_WIDTH, "pid") : 0;
  used += indent + sheet_words (sheet, width, head, !has_ids);
  fprintf (sheet->stream, has_ids ? "  %s\n" : "\n", _ ("mostly in"));
  labels_finish (&tasks->labels,
		 sheet_room (sheet) - used - (int) sizeof "  (100%)");
  for (size_t i = 0; i < tasks->table.ranking.shown; i++)
    print_row (tasks, i, width);
  table_finish (&tasks->table, indent);
}

/* Sum the processes by name, if any name has several rows.  */
static void
print_programs (const struct tasks *tasks)
{
  const struct section *section = tasks->table.section;
  AUTO (ranking_clear) struct ranking programs = { 0 };
  AUTO_FREE VECTOR (const char *) names = { 0 };
  bool has_namesakes = false;
  VECTOR_FOREACH (row, &tasks->table.ranking.rows)
    {
      const char *name = tasks->groups.items[row->number].process_name;
      bool is_new;
      uint32_t number = ranking_find (&programs, &name, sizeof name, &is_new);
      programs.rows.items[number].weights[AFTER] += row->weights[AFTER];
      has_namesakes |= !is_new;
      if (is_new)
	VECTOR_PUSH (&names, name);
    }
  ranking_cut (&programs, section_least (section, LEAST_TASK), SUM_LIMIT);
  AUTO_FREE char *list = NULL;
  for (size_t i = 0; names.count > 1 && i < programs.shown; i++)
    text_append (
	&list, ", ",
	xasprintf ("%s %.1f%%",
		   name_or_mark (names.items[programs.rows.items[i].number]),
		   percent_of (programs.rows.items[i].weights[AFTER],
			       section_whole (section))));
  if (has_namesakes && list != NULL)
    sheet_note (section->sheet, _ ("By name: %s."), list);
  bool has_sums = false;
  VECTOR_FOREACH (group, &tasks->groups)
    has_sums |= group->count > 1;
  if (has_sums)
    sheet_note (section->sheet,
		_ ("With --task=NAME, each process of a name has its row."));
}

size_t
print_processes (const struct section *section)
{
  if (!section_start (section, "Processes:"))
    return 0;
  AUTO (tasks_end) struct tasks tasks;
  tasks_begin (&tasks, section,
	       section_compares (section)   ? GROUP_PROGRAMS
	       : section->options->min == 0 ? GROUP_PROCESSES
					    : GROUP_FEW_PROCESSES);
  print_rows (&tasks);
  if (!section_compares (section))
    print_programs (&tasks);
  return tasks.table.ranking.shown;
}

/* Compare the thread that has most work with the others of its name and process, which may share a job.  */
static void
print_balance (const struct tasks *tasks)
{
  const struct sheet *sheet = tasks->table.section->sheet;
  const struct ranking *ranking = &tasks->table.ranking;
  const struct ranking_row *rows = ranking->rows.items;
  size_t busiest = 0;
  for (size_t i = 1; i < ranking->rows.count; i++)
    if (work_of (tasks, &rows[i]) > work_of (tasks, &rows[busiest]))
      busiest = i;
  const struct group *own = group_at (tasks, busiest);
  size_t count = 0;
  size_t workers = 0;
  uint64_t sum = 0;
  for (size_t i = 0; i < ranking->rows.count; i++)
    {
      const struct group *group = group_at (tasks, i);
      bool is_peer = group->pid == own->pid && group->rank == own->rank
		     && group->thread_name == own->thread_name;
      count += is_peer;
      workers += is_peer
		 && percent_of (rows[i].weights[AFTER],
				rows[busiest].weights[AFTER])
			>= LEAST_WORKER;
      sum += is_peer ? work_of (tasks, &rows[i]) : 0;
    }
  if (tasks->spins != NULL)
    sheet_note (sheet, _ ("Work leaves out the OpenMP library, where threads "
			  "spin as they wait."));
  if (workers > 1 && own->tid != 0 && sum != 0)
    sheet_note (sheet,
		_ ("Thread %" PRIu32
		   " has most work: %.2f times the mean of %zu such threads."),
		own->tid,
		(double) work_of (tasks, &rows[busiest]) * (double) count
		    / (double) sum,
		count);
}

size_t
print_threads (const struct section *section)
{
  if (!section_start (section, "Threads:"))
    return 0;
  AUTO (tasks_end) struct tasks tasks;
  tasks_begin (&tasks, section,
	       section_compares (section) ? GROUP_NUMBERED_THREADS
					  : GROUP_THREADS);
  print_rows (&tasks);
  if (section_compares (section))
    sheet_note (
	section->sheet,
	_ ("Threads of one name are paired in the order of their ids."));
  else if (!metric_is_elapsed (section->profiles[AFTER]->metric))
    print_balance (&tasks);
  return tasks.table.ranking.shown;
}
