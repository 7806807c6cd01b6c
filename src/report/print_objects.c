/* The section objects.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "report/print_objects.h"

#include "analysis/calltree.h"
#include "report/table.h"
#include "util/text.h"

#define LEAST_OBJECT 0.1
#define NAME_WIDTH_LIMIT 48

struct objects
{
  struct table table;
  /* Of each row: an object's name or a state's, and its path or NULL.  */
  VECTOR (const char *) names;
  VECTOR (const char *) paths;
  /* The profile in hand, and the row of each of its locations.  */
  const struct profile *profile;
  uint32_t *rows;
};

/* Two builds are often in different folders, so they are compared by name.  */
static uint32_t
find_row (struct objects *objects, uint32_t location)
{
  const struct object *object = profile_object_at (objects->profile, location);
  const char *name
      = object_is_code (object)
	    ? object_name (object)
	    : profile_function_at (objects->profile, location)->name;
  const char *path
      = object_is_code (object) && name != object->path ? object->path : NULL;
  const char *key = section_compares (objects->table.section) ? name : path ?: name;
  bool is_new;
  uint32_t number
      = ranking_find (&objects->table.ranking, key, strlen (key), &is_new);
  if (is_new)
    {
      VECTOR_PUSH (&objects->names, name);
      VECTOR_PUSH (&objects->paths, path);
    }
  return number;
}

static uint32_t
row_of (void *context, const struct total *total)
{
  const struct objects *objects = context;
  return objects->rows[profile_leaf (objects->profile, total)];
}

/* Count the profile of SIDE, and return the row of each of its locations.  The caller frees that.  */
static uint32_t *
add_side (struct objects *objects, int side)
{
  const struct profile *profile = objects->profile
      = objects->table.section->profiles[side];
  uint32_t *rows = objects->rows
      = xcalloc (profile->locations.count, sizeof *rows);
  AUTO (map_clear) struct map known = { 0 };
  for (uint32_t i = 0; i < profile->locations.count; i++)
    {
      uint32_t object = profile->locations.items[i].object;
      rows[i] = map_get_index (&known, object);
      if (rows[i] == PROFILE_NONE)
	rows[i] = find_row (objects, i);
      if (object_is_code (&profile->objects.items[object]))
	map_put_index (&known, object, rows[i]);
    }
  table_count (&objects->table, side, row_of, objects);
  return rows;
}

/* SUMS may be NULL.  */
static void
print_rows (const struct objects *objects, const struct calltree_sum *sums)
{
  const struct table *table = &objects->table;
  const struct sheet *sheet = table->section->sheet;
  const struct ranking_row *rows = table->ranking.rows.items;
  int width = sheet_columns (_ ("object"));
  for (size_t i = 0; i < table->ranking.shown; i++)
    width = MAX (width, (int) strnlen (objects->names.items[rows[i].number],
				       NAME_WIDTH_LIMIT));
  table_heads (table, _ ("self"));
  int indent = sums != NULL
		   ? sheet_cell (sheet, SECTION_SHARE_WIDTH, _ ("total"))
		   : 0;
  sheet_words (sheet, width, _ ("object"), false);
  fprintf (sheet->stream, "  %s\n", _ ("folder"));
  for (size_t i = 0; i < table->ranking.shown; i++)
    {
      const char *path = objects->paths.items[rows[i].number];
      AUTO_FREE char *folder = path != NULL ? text_folder (path) : NULL;
      int used = table_figures (table, &rows[i]);
      used += sums != NULL
		  ? section_share (table->section, sums[rows[i].number].total)
		  : 0;
      used += sheet_words (sheet, width, objects->names.items[rows[i].number],
			   folder == NULL);
      if (folder != NULL)
	sheet_words (sheet, sheet_room (sheet) - used - 2, folder, true);
      fputc ('\n', sheet->stream);
    }
  table_finish (table, indent);
}

size_t
print_objects (const struct section *section)
{
  if (!section_start (section, "Objects:"))
    return 0;
  const struct profile *profile = section->profiles[AFTER];
  struct objects objects = { .table.section = section };
  AUTO_FREE uint32_t *rows = add_side (&objects, AFTER);
  AUTO_FREE struct calltree_sum *sums = NULL;
  if (section_compares (section))
    free (add_side (&objects, BEFORE));
  else if (!profile->is_flat)
    {
      AUTO_FREE struct calltree tree = calltree_make (
	  profile, (struct calltree_options){ .by_location = true });
      sums = xcalloc (objects.names.count, sizeof *sums);
      calltree_sum (&tree, 0, rows, sums);
    }
  table_cut (&objects.table, LEAST_OBJECT);
  print_rows (&objects, sums);
  table_clear (&objects.table);
  free (objects.names.items);
  free (objects.paths.items);
  return objects.table.ranking.shown;
}
