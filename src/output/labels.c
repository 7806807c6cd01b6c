/* Short names that keep some functions apart.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "output/labels.h"

#include "elf/demangle.h"
#include "output/sheet.h"
#include "profile/python.h"
#include "util/text.h"

/* However much room there is, a longer name is harder to read than a folded one.  */
#define LONGEST 80
#define SHORTEST 24

/* The most bytes of the word that tells two names apart.  */
#define HINT_LIMIT 24

char *
labels_longer_name (const struct profile *profile,
		    const struct function *function)
{
  if (profile->objects.items[function->object].kind == OBJECT_PYTHON)
    {
      AUTO_FREE char *qualname = python_qualname (profile, function);
      return xasprintf ("%s (%s:%" PRIu32 ")", qualname,
			basename (function->file ?: "?"), function->line);
    }
  if (function->linkage_name != function->name && function->scope == 0
      && strchr (function->linkage_name, '@') == NULL)
    return demangle_in_full (function->linkage_name, function->name);
  return function->file != NULL
	     ? xasprintf ("%s (%s)", function->name, basename (function->file))
	     : xstrdup (function->name);
}

const char *
labels_object (const struct profile *profile, const struct function *function)
{
  const struct object *object = &profile->objects.items[function->object];
  return object_is_code (object) && object->kind != OBJECT_PYTHON
		 && !(function->is_nameless
		      && strstr (function->name, object_name (object)) != NULL)
	     ? object_name (object)
	     : NULL;
}

char *
labels_with_object (const char *label, const struct profile *profile,
		    const struct function *function)
{
  const char *object = labels_object (profile, function);
  if (object == NULL)
    return xstrdup (label);
  AUTO_FREE char *safe = text_escape (object);
  return xasprintf ("%s (%s)", label, safe);
}

void
labels_add (struct labels *labels, const struct profile *profile,
	    const struct function *function)
{
  if (map_intern (&labels->indices, (uintptr_t) function, labels->count)
      == labels->count)
    VECTOR_ADD (labels, profile, .function = function);
}

/* A label in the making.  */
struct candidate
{
  struct label *label;
  const char *object;
  /* All that there is to say of it.  */
  char *whole;
};

static bool
look_alike (const struct candidate *a, const struct candidate *b)
{
  return strcmp (a->label->text, b->label->text) == 0
	 && strcmp (a->object, b->object) == 0;
}

static int
compare_candidates (const void *first, const void *second)
{
  const struct candidate *a = first;
  const struct candidate *b = second;
  int order = strcmp (a->label->text, b->label->text)
		  ?: strcmp (a->object, b->object);
  return (order ?: strcmp (a->whole, b->whole))
	     ?: COMPARE (a->label, b->label);
}

static bool
is_in_word (char byte)
{
  return isalnum ((unsigned char) byte) || (byte & 0x80) != 0
	 || (byte != '\0' && strchr ("_#", byte) != NULL);
}

/* The ways to tell a candidate from those that look like it, each for when the one before has not.  It is
   number INDEX of the COUNT in its GROUP.  */

static char *
spell_out (struct candidate *group, size_t count UNUSED, size_t index,
	   int room)
{
  struct candidate *candidate = &group[index];
  AUTO_FREE char *longer = labels_longer_name (candidate->label->profile,
					       candidate->label->function);
  free (candidate->whole);
  candidate->whole = text_escape (longer);
  return sheet_shorten (candidate->whole, room);
}

/* Add the first word in which it differs from its nearest neighbour.  */
static char *
add_hint (struct candidate *group, size_t count, size_t index, int room)
{
  const char *whole = group[index].whole;
  size_t start = 0;
  for (size_t i = index - (index != 0); i <= index + 1 && i < count; i++)
    {
      size_t same = 0;
      while (whole[same] != '\0' && whole[same] == group[i].whole[same])
	same++;
      start = i != index ? MAX (start, same) : start;
    }
  if (whole[start] == '\0')
    return xstrdup (group[index].label->text);
  size_t end = start;
  while (start > 0 && is_in_word (whole[start - 1]))
    start--;
  while (is_in_word (whole[end]))
    end++;
  AUTO_FREE char *word = xstrndup (whole + start, MAX (end - start, 1));
  AUTO_FREE char *hint = sheet_shorten (word, MIN (HINT_LIMIT, room / 3));
  AUTO_FREE char *name
      = sheet_shorten (whole, room - sheet_columns (hint) - 3);
  return xasprintf ("%s [%s]", name, hint);
}

static char *
add_number (struct candidate *group, size_t count UNUSED, size_t index,
	    int room)
{
  struct sheet_text number = sheet_count (" #", index + 1, "");
  AUTO_FREE char *name = sheet_shorten (group[index].label->text,
					room - (int) strlen (number.text));
  return xasprintf ("%s%s", name, number.text);
}

static void
set_apart (struct candidate *candidates, size_t count, int room,
	   char *(*rename) (struct candidate *, size_t, size_t, int) )
{
  qsort (candidates, count, sizeof *candidates, compare_candidates);
  for (size_t first = 0, end = 0; first < count; first = end)
    {
      while (end < count && look_alike (&candidates[first], &candidates[end]))
	end++;
      for (size_t i = first; end - first > 1 && i < end; i++)
	{
	  char *text
	      = rename (&candidates[first], end - first, i - first, room);
	  free (candidates[i].label->text);
	  candidates[i].label->text = text;
	}
    }
}

void
labels_finish (struct labels *labels, int room)
{
  room = MIN (MAX (room, SHORTEST), LONGEST);
  AUTO_FREE struct candidate *candidates
      = xcalloc (labels->count, sizeof *candidates);
  for (size_t i = 0; i < labels->count; i++)
    {
      struct label *label = &labels->items[i];
      candidates[i] = (struct candidate){
	label, labels_object (label->profile, label->function) ?: "",
	text_escape (label->function->name)
      };
      label->text = sheet_shorten (candidates[i].whole, room);
    }
  set_apart (candidates, labels->count, room, spell_out);
  set_apart (candidates, labels->count, room, add_hint);
  set_apart (candidates, labels->count, room, add_number);
  for (size_t i = 0; i < labels->count; i++)
    free (candidates[i].whole);
}

const char *
labels_text (const struct labels *labels, const struct function *function)
{
  return labels->items[map_get_index (&labels->indices, (uintptr_t) function)]
      .text;
}

void
labels_clear (struct labels *labels)
{
  VECTOR_FOREACH (label, labels)
    free (label->text);
  free (labels->items);
  map_clear (&labels->indices);
}
