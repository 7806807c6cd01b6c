/* The names that a user may have meant.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "output/near.h"

#include "util/text.h"

/* How many names are offered, and how much of each is compared.  */
#define NEAR_COUNT 5
#define NEAR_LENGTH 64

struct near_name
{
  size_t distance;
  const char *name;
};

/* Return the edit distance between the starts of A and B, ignoring case.  */
static size_t
distance (const char *a, const char *b)
{
  size_t a_length = strnlen (a, NEAR_LENGTH);
  size_t b_length = strnlen (b, NEAR_LENGTH);
  size_t row[NEAR_LENGTH + 1];
  for (size_t j = 0; j <= NEAR_LENGTH; j++)
    row[j] = j;
  for (size_t i = 0; i < a_length; i++)
    {
      size_t diagonal = row[0]++;
      for (size_t j = 0; j < b_length; j++)
	{
	  size_t best = diagonal
			+ (tolower ((unsigned char) a[i])
			   != tolower ((unsigned char) b[j]));
	  diagonal = row[j + 1];
	  best = diagonal + 1 < best ? diagonal + 1 : best;
	  row[j + 1] = row[j] + 1 < best ? row[j] + 1 : best;
	}
    }
  return row[b_length];
}

void
near_add (struct near *near, const char *name)
{
  if (name == NULL || name[0] == '\0' || near->wanted[0] == '\0')
    return;
  struct near_name entry = { distance (near->wanted, name), name };
  if (entry.distance <= 1 + strnlen (near->wanted, NEAR_LENGTH) / 3
      || strcasestr (name, near->wanted) != NULL)
    VECTOR_PUSH (&near->names, entry);
}

static int
compare_names (const void *first, const void *second)
{
  const struct near_name *a = first;
  const struct near_name *b = second;
  return COMPARE (a->distance, b->distance) ?: strcmp (a->name, b->name);
}

char *
near_list (struct near *near)
{
  VECTOR_SORT (&near->names, compare_names);
  AUTO_FREE struct near_name *all = near->names.items;
  char *list = NULL;
  for (size_t i = 0, shown = 0; i < near->names.count && shown < NEAR_COUNT;
       i++)
    if (i == 0 || all[i].name != all[i - 1].name)
      {
	text_append (&list, ", ", xstrndup (all[i].name, 200));
	shown++;
      }
  return list;
}
