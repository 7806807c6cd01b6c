/* Code that a process made as it ran.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "collect/jit.h"

#include "util/alloc.h"
#include "util/sort.h"

struct jit
{
  uint32_t object;
  struct perfmap map;
};

uint32_t
jit_object (struct profile *profile, struct process *process, uint32_t live_id)
{
  if (process->jit == NULL)
    {
      process->jit = xmalloc (sizeof *process->jit);
      process->jit->object = profile_object (profile, OBJECT_JIT, "[jit]",
					     NULL, 1 + profile->objects.count);
      perfmap_open (&process->jit->map, process->pid, live_id);
    }
  return process->jit->object;
}

void
jit_finish (struct profile *profile, struct process *process,
	    struct account *account)
{
  struct jit *jit = process->jit;
  if (jit == NULL)
    return;

  const struct map *locations = &profile->objects.items[jit->object].locations;
  struct perfmap_query *queries = xcalloc (locations->count, sizeof *queries);
  size_t count = 0;
  for (size_t i = 0; i < locations->capacity; i++)
    if (locations->slots[i].value != 0)
      queries[count++] = (struct perfmap_query){
	.pc = locations->slots[i].key,
	.tag = (uint32_t) (locations->slots[i].value - 1)
      };
  sort_by_key (queries, count, sizeof *queries);

  if (perfmap_read (&jit->map, queries, count) == PERFMAP_WRONG_OWNER)
    account->distrusted_maps++;
  for (size_t i = 0; i < count; i++)
    {
      if (queries[i].name != NULL && queries[i].name[0] != '\0')
	profile_name_plainly (profile, queries[i].tag, queries[i].name);
      free (queries[i].name);
    }

  free (queries);
  perfmap_close (&jit->map);
  free (jit);
  process->jit = NULL;
}
