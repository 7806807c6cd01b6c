/* Which entries of a graph a report shows, in what order and by what names.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef REPORT_VIEW_H
#define REPORT_VIEW_H 1

#include "analysis/graph.h"
#include "output/output.h"
#include "report/code.h"

struct view_entry
{
  /* Safe to print.  Overloads have their parameters.  */
  char *name;
  /* NULL if there is only one, and for what is no function.  */
  const char *object;
  /* Its place among the names.  This breaks ties, so that the order in which a
     profile was built never shows.  */
  uint32_t order;
  /* Its number in the call graph, or zero if it has no entry there.  */
  uint32_t number;
  /* Whether --only and --exclude let it show, and whether the latter names it.  */
  bool is_chosen;
  bool is_excluded;
  /* Whether any of the view's columns has a figure for it.  */
  bool has_column;
};

/* An entry of the graph, and what it is sorted by: falling weight, falling count,
   rising order.  */
struct view_key
{
  double weight;
  uint64_t count;
  uint32_t order;
  uint32_t index;
};

struct view_keys
{
  VECTOR (struct view_key);
};

/* The self weight of each function in one of the profile's metrics.  */
struct view_column
{
  const struct metric *metric;
  struct figure *self;
};

struct view
{
  const struct output_options *options;
  struct code code;
  struct graph graph;
  /* One for each entry of GRAPH, and for each object of its profile.  */
  struct view_entry *entries;
  char **objects;
  /* One for each metric, if there are several.  */
  VECTOR (struct view_column) columns;
  /* The entries of the call graph, by number.  */
  struct view_keys numbered;
  /* The weight of --min, and how many entries that leaves unnumbered.  */
  double least;
  size_t small_count;
};

/* Fill *VIEW from PROFILE, which must outlive it.  Unless WHY is NULL, warn of
   options that cannot be met, and fail if --only matches nothing.  Either way,
   release it with view_end.  */
extern bool view_begin (struct view *view, const struct profile *profile,
			const struct output_options *options,
			struct failure *why);
extern void view_end (struct view *view);

/* Add INDEX to KEYS, with the order of ENTRY.  */
extern void view_add_key (const struct view *view, struct view_keys *keys,
			  uint32_t index, uint32_t entry, double weight,
			  uint64_t count);
extern void view_sort (struct view_keys *keys);

/* Return the object to name after ENTRY, or NULL if that would tell nothing.  */
extern const char *view_object (const struct view *view, uint32_t entry);

#endif
