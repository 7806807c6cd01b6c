/* Recognising the code of a file in memory that the file does not back.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "track/moved.h"

#include "store/inode.h"
#include "util/file.h"

/* The unit of comparison, which divides every size of page.  */
#define BLOCK_SIZE ((size_t) 4096)
#define CHUNK_SIZE (64 * BLOCK_SIZE)

#define LOAD_LIMIT 16

struct search
{
  struct binaries *binaries;
  uint32_t pid;
  struct maps *maps;
  bool has_differences;

  /* The mappings that may be copies.  */
  const struct procmaps_entry *first;
  const struct procmaps_entry *end;
  /* The file that they may be copies of, and its segments.  */
  struct mapped_file original;
  struct elffile file;
  GElf_Phdr loads[LOAD_LIMIT];
  size_t load_count;
  /* Its binary, once some code has matched.  */
  struct binary *binary;
};

/* Give the binary to the part of PLACE from START_PC to END_PC.  */
static void
restore (struct search *search, struct mapping place, uint64_t start_pc,
	 uint64_t end_pc)
{
  if (start_pc == end_pc)
    return;
  if (search->binary == NULL)
    {
      uint64_t start;
      struct binary *binary
	  = binaries_map (search->binaries, &search->original, &start);
      if (binary == NULL || binary->kind == BINARY_MISSING
	  || !binary_is_in (binary, search->file.fd))
	return;
      search->binary = binary;
    }
  place.offset += start_pc - place.start_pc;
  place.start_pc = start_pc;
  place.end_pc = end_pc;
  place.binary = search->binary;
  place.is_copy = true;
  maps_insert (search->maps, &place);
}

/* Restore the blocks of PLACE that are as in the file.  A probe or a patch may
   have changed a few, but a whole chunk that differs is other code.  */
static void
compare (struct search *search, struct mapping place)
{
  AUTO_FREE unsigned char *ours = xmalloc (CHUNK_SIZE);
  AUTO_FREE unsigned char *theirs = xmalloc (CHUNK_SIZE);
  uint64_t same_from = place.start_pc;
  uint64_t pc = place.start_pc;
  for (bool has_match = true; has_match && pc < place.end_pc;)
    {
      size_t size
	  = (size_t) MIN (place.end_pc - pc, CHUNK_SIZE - pc % BLOCK_SIZE);
      if (!search->binaries->access->read (search->pid, pc, theirs, size)
	  || !file_read_at (search->file.fd, ours, size,
			    place.offset + (pc - place.start_pc)))
	break;
      has_match = false;
      for (size_t at = 0, length; at < size; at += length, pc += length)
	{
	  length = (size_t) MIN (size - at, BLOCK_SIZE - pc % BLOCK_SIZE);
	  bool is_same = memcmp (ours + at, theirs + at, length) == 0;
	  has_match |= is_same;
	  if (is_same)
	    continue;
	  search->has_differences = true;
	  restore (search, place, same_from, pc);
	  same_from = pc + length;
	}
    }
  restore (search, place, same_from, pc);
}

/* Compare what lacks a file in COPY with the code SEGMENT, loaded at BIAS.  */
static void
try_segment (struct search *search, const struct procmaps_entry *copy,
	     const GElf_Phdr *segment, uint64_t bias)
{
  uint64_t segment_pc = segment->p_vaddr + bias;
  uint64_t end_pc
      = MIN (segment_pc + segment->p_filesz, copy->start_pc + copy->size);
  const struct mapping *known;
  for (uint64_t pc = MAX (segment_pc, copy->start_pc);
       (known = maps_overlap (search->maps, pc, end_pc)) != NULL;)
    {
      struct mapping place = *known;
      place.start_pc = MAX (place.start_pc, pc);
      place.end_pc = pc = MIN (place.end_pc, end_pc);
      place.offset = segment->p_offset + (place.start_pc - segment_pc);
      if (!maps_has_file (known))
	compare (search, place);
    }
}

/* Where the file itself is mapped, it was loaded later than the events that we
   have, and proves nothing about what was there before.  */
static void
try_bias (struct search *search, uint64_t bias)
{
  for (const struct procmaps_entry *copy = search->first; copy < search->end;
       copy++)
    if (copy->is_code && copy->inode != search->original.inode)
      for (size_t i = 0; i < search->load_count; i++)
	if ((search->loads[i].p_flags & PF_X) != 0)
	  try_segment (search, copy, &search->loads[i], bias);
}

/* Open the file of ENTRY for SEARCH.  It has no segments if that fails.  */
static void
open_original (struct search *search, const struct procmaps_entry *entry)
{
  search->original = (struct mapped_file){ .pid = search->pid,
					   .start_pc = entry->start_pc,
					   .size = entry->size,
					   .path = entry->path,
					   .device = entry->device,
					   .inode = entry->inode };
  search->binary = NULL;
  search->load_count = 0;
  elffile_close (&search->file);
  elffile_adopt (&search->file,
		 inode_open (search->binaries->access, &search->original));
  for (int i = 0; search->load_count < LOAD_LIMIT
		  && elffile_next_load (&search->file, &i,
					&search->loads[search->load_count]);)
    search->load_count++;
}

/* Try the file of NEIGHBOUR, as each of the segments that it may be part of.  */
static void
try_neighbour (struct search *search, const struct procmaps_entry *neighbour)
{
  open_original (search, neighbour);
  for (const GElf_Phdr *own = search->loads;
       own < search->loads + search->load_count; own++)
    if (neighbour->offset + (uint64_t) getpagesize () > own->p_offset
	&& neighbour->offset < own->p_offset + own->p_filesz)
      try_bias (search, neighbour->start_pc - neighbour->offset
			    - (own->p_vaddr - own->p_offset));
}

static bool
may_be_copy (const struct maps *maps, const struct procmaps_entry *entry)
{
  const struct mapping *known = maps_find (maps, entry->start_pc);
  return entry->is_code
	 && (known == NULL || !maps_has_file (known) || known->is_copy);
}

/* Try each stretch of LAYOUT that has no original file with the files on either
   side.  */
static void
try_libraries (struct search *search, const struct access_layout *layout)
{
  const struct procmaps_entry *all = layout->entries.items;
  const struct procmaps_entry *end = all + layout->entries.count;
  for (const struct procmaps_entry *at = all; at < end; at++)
    {
      bool has_copy = false;
      for (search->first = at; at < end; at++)
	if (may_be_copy (search->maps, at))
	  has_copy = true;
	else if (at->inode != 0)
	  break;
      search->end = at;
      if (has_copy && search->first != all)
	try_neighbour (search, search->first - 1);
      if (at == end)
	break;
      if (has_copy)
	try_neighbour (search, at);
    }
}

bool
moved_restore (struct binaries *binaries, uint32_t pid, struct maps *maps)
{
  AUTO (access_layout_clear) struct access_layout layout = { 0 };
  if (binaries->access->survey == NULL
      || !binaries->access->survey (pid, &layout))
    return false;

  /* No mapping of the program's file need be left.  */
  struct search search
      = { .binaries = binaries,
	  .pid = pid,
	  .maps = maps,
	  .first = layout.entries.items,
	  .end = layout.entries.items + layout.entries.count };
  open_original (&search, &layout.program);
  try_bias (&search, layout.entry_pc - search.file.header.e_entry);
  if (search.binary != NULL)
    search.binary->is_program = true;

  try_libraries (&search, &layout);
  elffile_close (&search.file);
  return search.has_differences;
}
