/* Files of split DWARF: a .dwo file, or a .dwp package of many.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

/* libdw would open these itself, be they FIFOs or devices, and map them.  Nor does
   it know packages before version 0.191.  */

#include <config.h>

#include "elf/splitfile.h"

#include <dwarf.h>

#include "util/alloc.h"
#include "util/file.h"
#include "util/hash.h"

/* No more files are read for a binary once they take this much.  */
#define TOTAL_LIMIT (2 * ELFFILE_SECTION_LIMIT)

/* DWARF has eight kinds of column in an index.  */
#define COLUMN_LIMIT 16

struct splitfile
{
  struct dwarffile dwarf;
  bool is_damaged;
  /* From the id of a unit to its row in the index of a package, from 1.  In a
     .dwo file each has 1.  */
  struct map rows;

  /* The .debug_cu_index of a package; VERSION is zero without one.  */
  struct buffer index;
  unsigned version;
  uint32_t column_count;
  /* Where its tables start, each with the row before the first.  */
  uint64_t offsets;
  uint64_t sizes;
};

static struct cursor
index_at (const struct splitfile *file, uint64_t offset)
{
  struct cursor cursor = cursor_over (file->index.data, file->index.size,
				      file->dwarf.big_endian);
  cursor_seek (&cursor, offset);
  return cursor;
}

/* Version 5 is a number of two bytes, and GNU's version 2 one of four.  */
static bool
read_index (struct splitfile *file)
{
  struct cursor ids = index_at (file, 0);
  struct cursor rows = ids;
  file->version = cursor_u32 (&ids) == 2 ? 2 : cursor_u16 (&rows);
  file->column_count = cursor_u32 (&ids);
  uint64_t unit_count = cursor_u32 (&ids);
  uint64_t slot_count = cursor_u32 (&ids);
  if ((file->version != 2 && file->version != 5)
      || file->column_count > COLUMN_LIMIT)
    return false;

  uint64_t table_size = 4 * unit_count * file->column_count;
  rows = index_at (file, ids.at + 8 * slot_count);
  file->offsets = ids.at + 12 * slot_count;
  file->sizes = file->offsets + table_size;
  if (ids.failed
      || index_at (file, file->sizes + table_size + 4ULL * file->column_count)
	     .failed)
    return false;

  for (uint64_t i = 0; i < slot_count; i++)
    {
      uint64_t id = cursor_u64 (&ids);
      uint32_t row = cursor_u32 (&rows);
      if (row > unit_count)
	return false;
      if (row != 0)
	*map_at (&file->rows, id) = row;
    }
  return true;
}

static bool
list_units (struct splitfile *file)
{
  if (!dwarffile_begin (&file->dwarf))
    return false;
  uint64_t id;
  for (Dwarf_CU *unit = NULL;
       dwarf_get_units (file->dwarf.dwarf, unit, &unit, NULL, NULL, NULL, NULL)
       == 0;)
    if (dwarf_cu_info (unit, NULL, NULL, NULL, NULL, &id, NULL, NULL) == 0
	&& id != 0)
      *map_at (&file->rows, id) = 1;
  return file->rows.count != 0;
}

/* FD is taken over.  */
static bool
read_file (struct splitfile *file, int fd)
{
  AUTO (elffile_close) struct elffile elf;
  if (!elffile_open (&elf, fd)
      || dwarffile_read (&file->dwarf, &elf, true) != DWARFFILE_READ)
    return false;
  GElf_Shdr header;
  Elf_Scn *index = elffile_section (&elf, ".debug_cu_index", &header);
  return index != NULL
	     ? elffile_append (&elf, index, &file->index) && read_index (file)
	     : list_units (file);
}

static const struct splitfile *
file_in (struct splitfiles *files, int fd)
{
  struct stat status;
  if (fstat (fd, &status) != 0)
    return NULL;
  uint64_t key
      = hash_bytes (&status.st_ino, sizeof status.st_ino, status.st_dev);
  struct splitfile *file = map_get_pointer (&files->files, key);
  if (file != NULL || files->size > TOTAL_LIMIT)
    return file;

  file = xcalloc (1, sizeof *file);
  file->is_damaged = !read_file (file, fd);
  map_put_pointer (&files->files, key, file);
  files->size += file->index.size;
  for (size_t i = 0; i < DWARFFILE_PARTS; i++)
    files->size += file->dwarf.parts[i].size;
  return file;
}

/* Return the part that a column of this KIND is for, or DWARFFILE_PARTS.  */
static enum dwarffile_part
part_of_column (const struct splitfile *file, uint32_t kind)
{
  enum
  {
    SECT_INFO = 1,
    SECT_ABBREV = 3,
    SECT_STR_OFFSETS = 6,
    SECT_RNGLISTS = 8
  };
  return kind == SECT_INFO			      ? DWARFFILE_INFO
	 : kind == SECT_ABBREV			      ? DWARFFILE_ABBREV
	 : kind == SECT_STR_OFFSETS		      ? DWARFFILE_STR_OFFSETS
	 : kind == SECT_RNGLISTS && file->version > 2 ? DWARFFILE_RNGLISTS
						      : DWARFFILE_PARTS;
}

/* Narrow PARTS to what the unit in ROW of the package FILE contributes.  */
static bool
narrow (const struct splitfile *file, uint64_t row, struct cursor *parts)
{
  uint64_t into = 4 * row * file->column_count;
  struct cursor kinds = index_at (file, file->offsets);
  struct cursor offsets = index_at (file, file->offsets + into);
  struct cursor sizes = index_at (file, file->sizes + into);
  for (uint32_t i = 0; i < file->column_count; i++)
    {
      enum dwarffile_part part = part_of_column (file, cursor_u32 (&kinds));
      uint32_t offset = cursor_u32 (&offsets);
      uint32_t size = cursor_u32 (&sizes);
      if (part == DWARFFILE_PARTS)
	continue;
      cursor_seek (&parts[part], offset);
      const unsigned char *bytes = cursor_take (&parts[part], size);
      if (bytes == NULL)
	return false;
      parts[part] = cursor_over (bytes, size, file->dwarf.big_endian);
    }
  return true;
}

enum splitfile_status
splitfile_find (struct splitfiles *files, int fd, uint64_t id,
		struct dwarffile *view)
{
  const struct splitfile *file = file_in (files, fd);
  if (file == NULL)
    return SPLITFILE_MISSING;
  if (file->is_damaged)
    return SPLITFILE_DAMAGED;
  uint64_t row = map_get (&file->rows, id);
  if (row == 0)
    return SPLITFILE_STALE;

  view->word_size = file->dwarf.word_size;
  view->big_endian = file->dwarf.big_endian;
  memcpy (view->parts, file->dwarf.parts, sizeof view->parts);
  return file->version == 0 || narrow (file, row, view->parts)
	     ? SPLITFILE_FOUND
	     : SPLITFILE_DAMAGED;
}

void
splitfile_clear (struct splitfiles *files)
{
  MAP_FOREACH (slot, &files->files)
    {
      AUTO_FREE struct splitfile *file = map_pointer_in (slot);
      dwarffile_close (&file->dwarf);
      map_clear (&file->rows);
      free (file->index.data);
    }
  map_clear (&files->files);
  files->size = 0;
}
