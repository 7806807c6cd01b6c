/* What each line of source costs.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "annotate/hotlines.h"

#include "annotate/headers.h"
#include "profile/select.h"
#include "store/lines.h"
#include "symbolize/symbolize.h"
#include "util/progress.h"

struct hotlines_site
{
  uint32_t first;
  /* Zero until it has been looked up.  */
  uint16_t count;
  /* How many of the frames are in headers before one is not.  */
  uint16_t headers;
};

/* Return the line of FRAME, which may be NULL, at LOCATION.  */
static uint32_t
find_line (struct hotlines *hotlines, uint32_t location,
	   const struct line_frame *frame, bool is_real)
{
  const struct profile *profile = hotlines->profile;
  struct hotline line
      = { profile->locations.items[location].object,
	  .function = profile_real_function (profile, location) };
  line.name = profile->functions.items[line.function].name;
  if (frame != NULL && frame->file != NULL && frame->line != 0)
    {
      line.number = frame->line;
      line.file = intern_string (&hotlines->strings, frame->file);
      line.name = intern_string (&hotlines->strings, is_real ? line.name : frame->name ?: "??");
    }

  /* Macros and templates make several functions of one line.  */
  uintptr_t key[]
      = { line.object, line.file != NULL ? line.number : line.function,
	  (uintptr_t) line.file, (uintptr_t) line.name };
  uint32_t index = intern_add (&hotlines->keys, key, sizeof key);
  if (index != hotlines->all.count)
    return index;
  line.is_unread = !hotlines->is_read[line.object];
  line.folder = line.file != NULL
		    ? intern_string (&hotlines->strings, frame->folder)
		    : NULL;
  VECTOR_PUSH (&hotlines->all, line);
  return index;
}

/* What the profile has spares reading the file, which may be gone.  */
static size_t
find_frames (struct hotlines *hotlines, uint32_t location,
	     struct line_frame frames[LINES_DEPTH_LIMIT])
{
  const struct profile *profile = hotlines->profile;
  const struct location *at = &profile->locations.items[location];
  if (!hotlines->is_read[at->object])
    return 0;
  size_t count = symbolize_recall (profile, location, frames);
  if (count > 1 || frames->file != NULL
      || !object_has_addresses (&profile->objects.items[at->object]))
    return count;

  struct subject *subject = subjects_get (hotlines->subjects, at->object);
  uint64_t vaddr = at->vaddr;
  return subject_translate (subject, profile_function_at (profile, location),
			    &vaddr)
	     ? lines_find (subject->debug, vaddr, frames)
	     : 0;
}

static struct hotlines_site
site_of (struct hotlines *hotlines, uint32_t location)
{
  struct hotlines_site *site = &hotlines->sites[location];
  if (site->count != 0)
    return *site;
  struct line_frame frames[LINES_DEPTH_LIMIT];
  size_t count = find_frames (hotlines, location, frames);
  site->first = (uint32_t) hotlines->chains.count;
  site->count = (uint16_t) MAX (count, 1);
  for (size_t i = 0; i < site->count; i++)
    {
      uint32_t line = find_line (
	  hotlines, location, count != 0 ? &frames[i] : NULL, i + 1 == count);
      VECTOR_PUSH (&hotlines->chains, line);
    }
  while (!hotlines->with_headers && site->headers < count
	 && headers_have (frames[site->headers].file
			      ?: frames[site->headers].function_file))
    site->headers++;
  return *site;
}

/* Charge the total at INDEX, whose samples fell at STACK.  Code from headers goes to the line that
   called it, if that is known.  */
static void
charge (struct hotlines *hotlines, size_t index, uint32_t stack)
{
  const struct profile *profile = hotlines->profile;
  const struct stack_node *nodes = profile->stacks.items;
  uint32_t location = nodes[stack].location;
  struct hotlines_site site = site_of (hotlines, location);
  uint32_t line = hotlines->chains.items[site.first];
  while (site.headers == site.count
	 && (hotlines->wanted == NULL
	     || !hotlines->wanted[profile_real_function (
		 profile, nodes[stack].location)])
	 && nodes[nodes[stack].parent].parent != PROFILE_NONE)
    {
      stack = nodes[stack].parent;
      site = site_of (hotlines, nodes[stack].location);
    }
  if (site.headers < site.count)
    {
      uint32_t caller = hotlines->chains.items[site.first + site.headers];
      if (hotlines->all.items[caller].file != NULL)
	{
	  line = caller;
	  location = nodes[stack].location;
	}
    }
  hotlines->lines[index] = line;
  hotlines->functions[index] = profile_real_function (profile, location);
}

struct source *
hotlines_source (const struct hotlines *hotlines, const struct hotline *line)
{
  return source_find (hotlines->sources,
		      subjects_get (hotlines->subjects, line->object),
		      line->file, line->folder);
}

/* The lines of a system library say nothing without its source, so they give way to their functions.
   Only the sources that matter are looked for, as each may be a download.  */
static void
merge_sourceless (struct hotlines *hotlines, const uint32_t *stacks)
{
  const struct profile *profile = hotlines->profile;
  AUTO (map_clear) struct map weights = { 0 };
  for (int round = 0; round < 2; round++)
    for (size_t i = 0; i < profile->totals.count; i++)
      {
	const struct hotline *line = &hotlines->all.items[hotlines->lines[i]];
	uint64_t weight = profile->totals.items[i].figure.weight;
	if (line->file == NULL || weight == 0
	    || !object_is_of_system (&profile->objects.items[line->object]))
	  continue;
	if (round == 0)
	  *map_at (&weights, (uintptr_t) line->file) += weight;
	else if (map_get (&weights, (uintptr_t) line->file) >= hotlines->least
		 && hotlines_source (hotlines, line)->path == NULL)
	  {
	    uint32_t leaf = profile->stacks.items[stacks[i]].location;
	    hotlines->lines[i] = find_line (hotlines, leaf, NULL, true);
	    hotlines->functions[i] = profile_real_function (profile, leaf);
	  }
      }
}

void
hotlines_begin (struct hotlines *hotlines)
{
  const struct profile *profile = hotlines->profile;
  size_t count = profile->totals.count;
  hotlines->lines = xcalloc (count, sizeof *hotlines->lines);
  hotlines->functions = xcalloc (count, sizeof *hotlines->functions);
  hotlines->sites
      = xcalloc (profile->locations.count, sizeof *hotlines->sites);
  hotlines->is_read
      = xcalloc (profile->objects.count, sizeof *hotlines->is_read);

  /* A wait counts for the call that led to it.  */
  AUTO_FREE uint32_t *stacks = xcalloc (count, sizeof *stacks);
  AUTO_FREE uint64_t *weights
      = xcalloc (profile->objects.count, sizeof *weights);
  for (size_t i = 0; i < count; i++)
    {
      const struct total *total = &profile->totals.items[i];
      stacks[i] = select_caller (profile, total->stack);
      uint32_t object
	  = profile->locations.items[profile->stacks.items[stacks[i]].location]
		.object;
      weights[object] += total->figure.weight;
      hotlines->is_read[object]
	  = hotlines->wanted == NULL && weights[object] >= hotlines->least;
    }
  for (size_t i = 0; hotlines->wanted != NULL && i < profile->functions.count;
       i++)
    hotlines->is_read[profile->functions.items[i].object]
	|= hotlines->wanted[i];

  const char *step = _ ("looking up source lines");
  struct progress progress = progress_begin (count);
  for (size_t i = 0; i < count; i++)
    {
      charge (hotlines, i, stacks[i]);
      progress_step (&progress, "%s", step);
    }
  progress_end (&progress);
  if (hotlines->wanted == NULL && !hotlines->with_headers)
    merge_sourceless (hotlines, stacks);
}

struct calltree_sum *
hotlines_totals (struct hotlines *hotlines)
{
  AUTO_FREE struct calltree tree = calltree_make (
      hotlines->profile, (struct calltree_options){ .by_location = true });
  const char *step = _ ("looking up the lines of callers");
  struct progress progress = progress_begin (tree.count);
  for (uint32_t i = 1; i < tree.count; i++)
    if (tree.nodes[i].depth > CALLTREE_ROOT_DEPTH)
      {
	progress_step (&progress, "%s", step);
	site_of (hotlines, tree.nodes[i].label);
      }
  progress_end (&progress);

  struct calltree_sum *sums = xcalloc (hotlines->all.count, sizeof *sums);
  for (uint32_t i = 1; i < tree.count; i++)
    {
      const struct call_node *node = &tree.nodes[i];
      if (node->depth == CALLTREE_ROOT_DEPTH)
	continue;
      struct hotlines_site site = hotlines->sites[node->label];
      for (size_t j = 0; j < site.count; j++)
	{
	  struct calltree_sum *sum
	      = &sums[hotlines->chains.items[site.first + j]];
	  if (calltree_counts (&sum->counted_until, i, node->end))
	    sum->total += node->total.weight;
	}
    }
  return sums;
}

void
hotlines_end (struct hotlines *hotlines)
{
  free (hotlines->all.items);
  free (hotlines->lines);
  free (hotlines->functions);
  free (hotlines->sites);
  free (hotlines->chains.items);
  free (hotlines->is_read);
  intern_clear (&hotlines->keys);
  intern_clear (&hotlines->strings);
}
