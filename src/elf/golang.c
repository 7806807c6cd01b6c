/* The function table that Go programs keep even when stripped.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "elf/golang.h"

#include "elf/elffile.h"
#include "util/alloc.h"

#define MAGIC_1_18 0xfffffff0
#define MAGIC_1_20 0xfffffff1
#define FLAG_TOP_FRAME 1
#define FLAG_WRITES_SP 2

struct golang
{
  struct elffile file;
  struct cursor table;
  size_t count;
  bool has_start_line;
  unsigned quantum;
  uint64_t text_vaddr;
  /* Offsets in TABLE.  */
  uint64_t names;
  uint64_t values;
  uint64_t functions;
};

static struct cursor
cursor_at (const struct golang *golang, uint64_t offset)
{
  struct cursor cursor = golang->table;
  cursor_seek (&cursor, offset);
  return cursor;
}

/* Return how far into the text function INDEX starts.  */
static uint32_t
start_of (const struct golang *golang, size_t index)
{
  struct cursor cursor
      = cursor_at (golang, golang->functions + 8 * (uint64_t) index);
  return cursor_u32 (&cursor);
}

static void
read_header (struct golang *golang)
{
  unsigned word = golang->file.word_size;
  struct cursor cursor = golang->table;
  uint32_t magic = cursor_u32 (&cursor);
  cursor_u16 (&cursor);
  golang->has_start_line = magic == MAGIC_1_20;
  golang->quantum = cursor_u8 (&cursor);
  if ((magic != MAGIC_1_18 && magic != MAGIC_1_20)
      || cursor_u8 (&cursor) != word)
    return;

  uint64_t count = cursor_uint (&cursor, word);
  cursor_uint (&cursor, word);
  golang->text_vaddr = cursor_uint (&cursor, word);
  golang->names = cursor_uint (&cursor, word);
  cursor_take (&cursor, (uint64_t) 2 * word);
  golang->values = cursor_uint (&cursor, word);
  golang->functions = cursor_uint (&cursor, word);
  if (cursor.failed || count > cursor.size / 8)
    return;

  /* Where the start is left to a relocation, we know it only if Go's code is
     all of .text.  */
  GElf_Shdr text;
  if (golang->text_vaddr == 0
      && elffile_section (&golang->file, ".text", &text) != NULL
      && text.sh_size - start_of (golang, (size_t) count) < 64)
    golang->text_vaddr = text.sh_addr;
  if (golang->text_vaddr != 0)
    golang->count = (size_t) count;
}

struct golang *
golang_begin (int fd)
{
  struct golang *golang = xcalloc (1, sizeof *golang);
  elffile_open (&golang->file, fd);
  golang->table = elffile_cursor (&golang->file, ".gopclntab");
  if (golang->table.size == 0)
    golang->table = elffile_cursor (&golang->file, ".data.rel.ro.gopclntab");
  read_header (golang);
  if (golang->count != 0)
    elffile_detach (&golang->file);
  else
    elffile_close (&golang->file);
  return golang;
}

size_t
golang_count (const struct golang *golang)
{
  return golang->count;
}

bool
golang_function (const struct golang *golang, size_t index,
		 struct golang_function *function)
{
  if (index >= golang->count)
    return false;
  struct cursor cursor
      = cursor_at (golang, golang->functions + 8 * (uint64_t) index);
  uint32_t start = cursor_u32 (&cursor);
  uint32_t details = cursor_u32 (&cursor);
  uint32_t end = cursor_u32 (&cursor);

  cursor_seek (&cursor, golang->functions + details + 4);
  struct cursor name
      = cursor_at (golang, golang->names + cursor_u32 (&cursor));
  cursor_take (&cursor, 8);
  uint32_t frame_table = cursor_u32 (&cursor);
  cursor_take (&cursor, golang->has_start_line ? 21 : 17);
  uint8_t flags = cursor_u8 (&cursor);

  *function = (struct golang_function){
    .vaddr = golang->text_vaddr + start,
    .size = end - start,
    .name = cursor_string (&name),
    .is_root = (flags & FLAG_TOP_FRAME) != 0,
    .switches_stack = (flags & FLAG_WRITES_SP) != 0,
    .frame_table = frame_table,
  };
  return !cursor.failed && end > start;
}

bool
golang_find (const struct golang *golang, uint64_t vaddr,
	     struct golang_function *function)
{
  size_t low = 0;
  for (size_t high = golang->count; low < high;)
    {
      size_t middle = low + (high - low) / 2;
      if (golang->text_vaddr + start_of (golang, middle) <= vaddr)
	low = middle + 1;
      else
	high = middle;
    }
  return low != 0 && golang_function (golang, low - 1, function)
	 && vaddr - function->vaddr < function->size;
}

int32_t
golang_frame_size (const struct golang *golang,
		   const struct golang_function *function, uint64_t vaddr)
{
  /* Pairs of a zig-zag change of the value and the distance that it holds
     for.  */
  struct cursor cursor
      = cursor_at (golang, golang->values + function->frame_table);
  uint32_t value = UINT32_MAX;
  for (uint64_t end = function->vaddr; function->frame_table != 0;)
    {
      uint32_t change = (uint32_t) cursor_uleb (&cursor);
      uint64_t distance = cursor_uleb (&cursor) * golang->quantum;
      if (cursor.failed || distance == 0
	  || (change == 0 && end != function->vaddr))
	break;
      value += (change >> 1) ^ -(change & 1);
      end += distance;
      if (vaddr < end)
	return (int32_t) value;
    }
  return -1;
}

void
golang_end (struct golang *golang)
{
  if (golang != NULL)
    elffile_close (&golang->file);
  free (golang);
}
