/* A copy of .debug_info that has only the units which are asked for.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "elf/unitcopy.h"

#include "util/file.h"
#include "util/sort.h"
#include "util/vector.h"

/* Enough for a unit's header and first DIE, even with two paths of the greatest length in it.  */
#define HEAD_SIZE 16384

/* A unit that has been read only up to FROM.  */
struct remainder
{
  uint64_t start;
  uint64_t from;
  uint64_t end;
};

struct unitcopy
{
  int fd;
  uint64_t offset;
  unsigned char *bytes;
  VECTOR (struct remainder) remainders;
};

static bool
read_range (const struct unitcopy *copy, uint64_t from, uint64_t end)
{
  size_t size = (size_t) (end - from);
  return file_read_at (copy->fd, alloc_populate (copy->bytes + from, size),
		       size, copy->offset + from);
}

static bool
read_heads (struct unitcopy *copy, size_t size, bool big_endian)
{
  struct cursor units = cursor_over (copy->bytes, size, big_endian);
  for (uint64_t from = 0; cursor_left (&units) != 0;)
    {
      uint64_t start = units.at;
      uint64_t head_end = MIN (start + HEAD_SIZE, size);
      if (from < head_end)
	{
	  /* Small units come several at a time.  */
	  uint64_t end
	      = from > start ? MIN (head_end + HEAD_SIZE, size) : head_end;
	  if (!read_range (copy, MAX (from, start), end))
	    return false;
	  from = end;
	}
      uint64_t length = cursor_u32 (&units);
      cursor_take (&units,
		   length == UINT32_MAX ? cursor_u64 (&units) : length);
      if (units.at > from)
	VECTOR_ADD (&copy->remainders, start, from, units.at);
    }
  return true;
}

struct unitcopy *
unitcopy_begin (const struct elffile *file, const GElf_Shdr *header,
		struct buffer *contents)
{
  size_t size = (size_t) header->sh_size;
  struct unitcopy *copy = xmalloc (sizeof *copy);
  *copy = (struct unitcopy){ fcntl (file->fd, F_DUPFD_CLOEXEC, 0),
			     header->sh_offset,
			     .bytes = xcalloc (size + ELFFILE_ROOM, 1) };
  if (!read_heads (copy, size, file->big_endian))
    {
      free (copy->bytes);
      unitcopy_end (copy);
      return NULL;
    }
  if (copy->remainders.count == 0)
    {
      file_close (copy->fd);
      copy->fd = -1;
    }
  *contents
      = (struct buffer){ copy->bytes, size, .capacity = size + ELFFILE_ROOM };
  return copy;
}

void
unitcopy_end (struct unitcopy *copy)
{
  if (copy == NULL)
    return;
  file_close (copy->fd);
  free (copy->remainders.items);
  free (copy);
}

bool
unitcopy_fetch (struct unitcopy *copy, const void *address)
{
  if (copy == NULL)
    return true;
  uint64_t at = (uintptr_t) address - (uintptr_t) copy->bytes;
  size_t rank = SORT_RANK_IN (&copy->remainders, at);
  if (rank == 0)
    return true;
  struct remainder *unit = &copy->remainders.items[rank - 1];
  uint64_t from = unit->from;
  if (at >= unit->end || from == unit->end)
    return true;
  unit->from = unit->end;
  return read_range (copy, from, unit->end);
}
