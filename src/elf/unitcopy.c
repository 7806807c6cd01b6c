/* A copy of .debug_info that has only the units which are asked for.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "elf/unitcopy.h"

#include "util/clock.h"
#include "util/file.h"
#include "util/sort.h"
#include "util/vector.h"

/* So much is read of each unit at first.  Only strings make its first DIE longer than that, and
   they have just one zero each.  So that DIE ends before so many zeros do.  */
#define HEAD_SIZE 16384
#define HEAD_ZEROS 512

/* Many copies may be in use, so they leave all but this part of the descriptors alone.  */
#define DESCRIPTOR_PARTS 8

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
  uint64_t written_ns;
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
has_first_die (const unsigned char *head)
{
  size_t zeros = 0;
  for (size_t at = 0; at < HEAD_SIZE && zeros < HEAD_ZEROS; at++)
    zeros += head[at] == 0;
  return zeros == HEAD_ZEROS;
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
      if (units.at <= from)
	continue;
      if (has_first_die (copy->bytes + start))
	VECTOR_ADD (&copy->remainders, start, from, units.at);
      else if (!read_range (copy, from, units.at))
	return false;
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
			     clock_ns_of (file->status.st_mtim),
			     header->sh_offset,
			     .bytes = xcalloc (size + ELFFILE_ROOM, 1) };
  if (copy->fd >= sysconf (_SC_OPEN_MAX) / DESCRIPTOR_PARTS
      || !read_heads (copy, size, file->big_endian))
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
  struct stat status;
  return fstat (copy->fd, &status) == 0
	 && clock_ns_of (status.st_mtim) == copy->written_ns
	 && read_range (copy, from, unit->end);
}
