/* The code objects that have been fetched, and their locations.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "runtime/cpython_code.h"

#include "profile/python.h"
#include "runtime/cpython_lines.h"
#include "util/text.h"

/* Each process has keys of its own, so a long run meets ever more.  */
#define SIZE_LIMIT ((size_t) 64 << 20)

struct code
{
  char *name;
  char *file;
  unsigned minor;
  uint32_t first_line;
  size_t table_size;
  unsigned char table[];
};

void
cpython_codes_clear (struct cpython_codes *codes)
{
  MAP_FOREACH (slot, &codes->by_key)
    {
      AUTO_FREE struct code *code = map_pointer_in (slot);
      free (code->name);
      free (code->file);
    }
  map_clear (&codes->by_key);
  map_clear (&codes->locations);
  codes->size = 0;
}

/* Read a string of SIZE bytes, whose characters have WIDTH bytes each.  */
static char *
read_string (struct cursor *record, size_t size, unsigned width)
{
  struct cursor string
      = cursor_over (cursor_take (record, size), size, HOST_BIG_ENDIAN);
  wchar_t characters[FETCH_TEXT_LIMIT];
  size_t count = 0;
  for (; cursor_left (&string) >= width && count < COUNT_OF (characters);
       count++)
    characters[count] = (wchar_t) cursor_uint (&string, width);
  return count != 0 ? text_from_wide (characters, count) : xstrdup ("?");
}

static bool
is_width (unsigned width)
{
  return width == 1 || width == 2 || width == 4;
}

void
cpython_codes_add (struct cpython_codes *codes, struct cursor record)
{
  struct fetch_code fetched;
  const unsigned char *header
      = cursor_take (&record, offsetof (struct fetch_code, data));
  if (header == NULL)
    return;
  memcpy (&fetched, header, offsetof (struct fetch_code, data));
  size_t size
      = (size_t) fetched.sizes[0] + fetched.sizes[1] + fetched.sizes[2];
  if (size > cursor_left (&record) || !is_width (fetched.widths[0])
      || !is_width (fetched.widths[1])
      || cpython_codes_have (codes, fetched.key))
    return;
  if (codes->size + codes->locations.count * 2 * sizeof (struct map_slot)
      > SIZE_LIMIT)
    cpython_codes_clear (codes);

  struct code *code = xmalloc (sizeof *code + fetched.sizes[2]);
  code->name = read_string (&record, fetched.sizes[0], fetched.widths[0]);
  code->file = read_string (&record, fetched.sizes[1], fetched.widths[1]);
  code->minor = fetched.minor;
  code->first_line = fetched.first_line;
  code->table_size = fetched.sizes[2];
  memcpy (code->table, record.data + record.at, code->table_size);
  map_put_pointer (&codes->by_key, fetched.key, code);
  codes->size += 4 * sizeof *code + size;
}

uint32_t
cpython_codes_locate (struct cpython_codes *codes, struct profile *profile,
		      const struct fetch_frame *frame)
{
  uint64_t key = frame->key + (uint64_t) frame->offset;
  uint32_t location = map_get_index (&codes->locations, key);
  if (location != MAP_ABSENT)
    return location;

  /* From 3.13 on, such a frame checks what a class's __init__ returns.  */
  const struct code *code = map_get_pointer (&codes->by_key, frame->key);
  if (code->first_line == 0 && strcmp (code->file, "__init__") == 0)
    return PROFILE_NONE;
  location = python_location (
      profile, code->file, code->name, code->first_line,
      cpython_lines_find (code->minor,
			  cursor_over (code->table, code->table_size, false),
			  code->first_line, frame->offset));
  map_put_index (&codes->locations, key, location);
  return location;
}
