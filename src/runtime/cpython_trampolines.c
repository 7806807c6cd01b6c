/* The trampolines of CPython's -X perf, from 3.12 on.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "runtime/cpython_trampolines.h"

#include "profile/python.h"

#define PREFIX "py::"

/* In all versions, and on both CPUs.  */
#define FRAME_SIZE 16
#define CODE_LIMIT 4096

struct reading
{
  struct trampolines *trampolines;
  struct trampoline_names *names;
};

void
trampolines_clear_names (struct trampoline_names *names)
{
  intern_clear (&names->texts);
  map_clear (&names->locations);
}

static void
add (void *context, const struct perfmap_line *line)
{
  const struct reading *reading = context;
  if (line->size == 0 || line->size > CODE_LIMIT
      || line->start_pc + line->size < line->start_pc
      || !startswith (line->name, PREFIX))
    return;
  uint32_t number
      = intern_number (&reading->names->texts, line->name + strlen (PREFIX));
  maps_insert (&reading->trampolines->maps,
	       &(struct mapping){ line->start_pc, line->start_pc + line->size,
				  .offset = map_pair (number, 0) });
}

void
trampolines_read (struct trampolines *trampolines,
		  struct trampoline_names *names, const struct perfmap *map)
{
  perfmap_follow (map, &trampolines->position, add,
		  &(struct reading){ trampolines, names });
}

uint32_t
trampolines_locate (const struct trampolines *trampolines,
		    struct trampoline_names *names, struct profile *profile,
		    uint64_t pc)
{
  uint32_t number
      = (uint32_t) (maps_find (&trampolines->maps, pc)->offset >> 32);
  if (map_get_index (&names->locations, number) == MAP_ABSENT)
    {
      /* A path may have colons too.  */
      AUTO_FREE char *name
	  = xstrdup (names->texts.entries.items[number].bytes);
      char *file = name;
      strsep (&file, ":");
      map_put_index (&names->locations, number,
		     python_location (profile, file ?: "?", name, 0, 0));
    }
  return map_get_index (&names->locations, number);
}

/* On x86-64, some versions push the frame pointer and others only make room.  */
bool
trampolines_rule (const struct state *state, struct rule *rule)
{
  const struct arch *arch = state->arch;
  struct row row
      = { arch->sp, FRAME_SIZE, .saved = 1U << arch->return_column };
  row.offsets[arch->return_column] = -FRAME_SIZE / 2;
  row.offsets[arch->fp] = -FRAME_SIZE;
  if (arch->has_link_register
      || (state_has (state, arch->fp)
	  && state->registers[arch->fp] == state->registers[arch->sp]))
    row.saved |= 1U << arch->fp;
  return arch->word_size == FRAME_SIZE / 2 && rule_from_row (arch, &row, rule);
}
