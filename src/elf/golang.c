/* The function table that Go programs keep even when stripped.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "elf/golang.h"

#include "elf/gomodule.h"
#include "elf/loaded.h"
#include "util/alloc.h"

#define FLAG_TOP_FRAME 1
#define FLAG_WRITES_SP 2

#define PCDATA_INLINE_INDEX 2
#define FUNCDATA_INLINE_TREE 3

struct golang
{
  struct gomodule module;
  size_t count;
  /* The size of each number in the index of functions, and what the starts
     there are counted from.  */
  unsigned width;
  uint64_t base_vaddr;
  /* Go 1.17 added them, and kept the magic number.  */
  bool has_flags;

  /* The section that has the trees of inlined calls, once it has been wanted.  */
  bool has_sought_trees;
  unsigned char *trees;
  GElf_Shdr trees_header;
};

/* A runtime._func.  The tables are offsets in the pctab.  */
struct details
{
  uint64_t vaddr;
  uint32_t name;
  uint32_t frame_table;
  uint32_t file_table;
  uint32_t line_table;
  uint32_t first_file;
  uint32_t start_line;
  uint8_t flags;
  uint32_t pcdata_count;
  uint8_t funcdata_count;
  /* At the arrays of those two; failed if the record is cut short.  */
  struct cursor rest;
};

/* Return the flags that a later Go would give the function NAME of Go 1.16.  */
static unsigned
flags_by_name (const char *name)
{
  static const char *const roots[]
      = { "runtime.goexit", "runtime.mstart", "runtime.rt0_go" };
  static const char *const switchers[] = {
    "_rt0_386_lib",
    "_rt0_amd64_lib",
    "racecall",
    "runtime.asmcgocall",
    "runtime.callCgoMmap",
    "runtime.callCgoMunmap",
    "runtime.callCgoSigaction",
    "runtime.cgocallback",
    "runtime.clone",
    "runtime.gogo",
    "runtime.jmpdefer",
    "runtime.mcall",
    "runtime.morestack",
    "runtime.nanotime1",
    "runtime.sigfwd",
    "runtime.systemstack",
    "runtime.walltime1",
  };
  for (size_t i = 0; i < COUNT_OF (roots); i++)
    if (strcmp (name, roots[i]) == 0)
      return FLAG_TOP_FRAME;
  for (size_t i = 0; i < COUNT_OF (switchers); i++)
    if (strcmp (name, switchers[i]) == 0)
      return FLAG_WRITES_SP;
  return 0;
}

static struct cursor
cursor_at (const struct golang *golang, enum gomodule_table table,
	   uint64_t offset)
{
  struct cursor cursor = golang->module.tables[table];
  cursor_seek (&cursor, offset);
  return cursor;
}

/* Return a cursor at the start of function INDEX, and the offset of its
   details, in the index.  */
static struct cursor
index_at (const struct golang *golang, uint64_t index)
{
  return cursor_at (golang, GOMODULE_PCLNTABLE, index * 2 * golang->width);
}

static uint64_t
start_of (const struct golang *golang, uint64_t index)
{
  struct cursor cursor = index_at (golang, index);
  return golang->base_vaddr + cursor_uint (&cursor, golang->width);
}

/* Return the string that starts at OFFSET in TABLE, or "".  */
static const char *
string_at (const struct golang *golang, enum gomodule_table table,
	   uint32_t offset)
{
  struct cursor cursor = cursor_at (golang, table, offset - (offset != 0));
  return offset == 0 || cursor_u8 (&cursor) == 0 ? cursor_string (&cursor)
						 : "";
}

static struct details
details_at (const struct golang *golang, uint64_t offset)
{
  struct details details
      = { .rest = cursor_at (golang, GOMODULE_PCLNTABLE, offset) };
  struct cursor *cursor = &details.rest;
  details.vaddr = golang->base_vaddr + cursor_uint (cursor, golang->width);
  details.name = cursor_u32 (cursor);
  cursor_take (cursor, 8);
  details.frame_table = cursor_u32 (cursor);
  details.file_table = cursor_u32 (cursor);
  details.line_table = cursor_u32 (cursor);
  details.pcdata_count = cursor_u32 (cursor);
  details.first_file = cursor_u32 (cursor);
  if (golang->module.layout >= GOMODULE_1_20)
    details.start_line = cursor_u32 (cursor);
  cursor_u8 (cursor);
  details.flags = cursor_u8 (cursor);
  cursor_u8 (cursor);
  details.funcdata_count = cursor_u8 (cursor);
  return details;
}

/* The functions are where the table says unless the text was split, and the
   system's linker put something between the parts.  */
static bool
is_consistent (const struct golang *golang)
{
  const struct gomodule *module = &golang->module;
  return module->function_count
	     < module->tables[GOMODULE_PCLNTABLE].size / 2 / golang->width
	 && start_of (golang, module->function_count) == module->end_vaddr;
}

static bool
shows_flags (const struct golang *golang)
{
  struct golang_function function;
  for (size_t i = 0; i < golang->count; i++)
    if (golang_function (golang, i, &function) && function.switches_stack)
      return true;
  return false;
}

struct golang *
golang_begin (int fd)
{
  struct golang *golang = xcalloc (1, sizeof *golang);
  const struct gomodule *module = &golang->module;
  AUTO (elffile_close) struct elffile file;
  if (!elffile_open (&file, fd) || !gomodule_read (&file, &golang->module))
    return golang;

  bool is_absolute = module->layout == GOMODULE_1_16;
  golang->width = is_absolute ? module->word_size : 4;
  golang->base_vaddr = is_absolute ? 0 : module->text_vaddr;
  if (is_consistent (golang))
    golang->count = (size_t) module->function_count;
  golang->has_flags = true;
  if (is_absolute)
    golang->has_flags = shows_flags (golang);
  return golang;
}

size_t
golang_count (const struct golang *golang)
{
  return golang->count;
}

bool
golang_is_rejected (const struct golang *golang)
{
  return golang->module.is_found && golang->count == 0;
}

bool
golang_function (const struct golang *golang, size_t index,
		 struct golang_function *function)
{
  if (index >= golang->count)
    return false;
  struct cursor cursor = index_at (golang, index);
  uint64_t start = golang->base_vaddr + cursor_uint (&cursor, golang->width);
  uint64_t offset = cursor_uint (&cursor, golang->width);
  uint64_t end = golang->base_vaddr + cursor_uint (&cursor, golang->width);
  *function = (struct golang_function){ .vaddr = start,
					.size = end - start,
					.details = offset };

  struct details details = details_at (golang, function->details);
  function->name = string_at (golang, GOMODULE_FUNCNAMETAB, details.name);
  function->frame_table = details.frame_table;
  unsigned flags
      = golang->has_flags ? details.flags : flags_by_name (function->name);
  function->is_root = (flags & FLAG_TOP_FRAME) != 0;
  function->switches_stack = (flags & FLAG_WRITES_SP) != 0;
  return !details.rest.failed && details.vaddr == start && end > start
	 && function->name[0] != '\0';
}

bool
golang_find (const struct golang *golang, uint64_t vaddr,
	     struct golang_function *function)
{
  size_t low = 0;
  for (size_t high = golang->count; low < high;)
    {
      size_t middle = low + (high - low) / 2;
      if (start_of (golang, middle) <= vaddr)
	low = middle + 1;
      else
	high = middle;
    }
  return low != 0 && golang_function (golang, low - 1, function)
	 && vaddr - function->vaddr < function->size;
}

/* Return what the list at TABLE in the pctab has for VADDR in FUNCTION, or
   -1.  */
static int32_t
value_at (const struct golang *golang, const struct golang_function *function,
	  uint32_t table, uint64_t vaddr)
{
  /* Pairs of a zig-zag change of the value and the distance that it holds
     for.  */
  struct cursor cursor = cursor_at (golang, GOMODULE_PCTAB, table);
  uint32_t value = UINT32_MAX;
  for (uint64_t end = function->vaddr; table != 0;)
    {
      uint32_t change = (uint32_t) cursor_uleb (&cursor);
      uint64_t distance = cursor_uleb (&cursor) * golang->module.quantum;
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

int32_t
golang_frame_size (const struct golang *golang,
		   const struct golang_function *function, uint64_t vaddr)
{
  return value_at (golang, function, function->frame_table, vaddr);
}

/* Return a cursor at VADDR in the section of FD that has the trees.  */
static struct cursor
trees_at (struct golang *golang, int fd, uint64_t vaddr)
{
  GElf_Shdr *header = &golang->trees_header;
  AUTO (elffile_close) struct elffile file = { 0 };
  if (!golang->has_sought_trees && elffile_open (&file, fd)
      && loaded_section (&file, vaddr, header))
    golang->trees = loaded_read (&file, header->sh_addr, header->sh_size);
  golang->has_sought_trees = true;

  struct cursor cursor
      = cursor_over (golang->trees ?: golang->module.bytes,
		     golang->trees != NULL ? (size_t) header->sh_size : 0,
		     golang->module.tables[0].big_endian);
  cursor_seek (&cursor, vaddr - header->sh_addr);
  return cursor;
}

/* Return the list that tells, for the function of DETAILS, which inlined call an
   address is in, or zero.  Set *TREE_VADDR to the array of those calls.  */
static uint32_t
find_inlines (const struct golang *golang, const struct details *details,
	      uint64_t *tree_vaddr)
{
  if (details->pcdata_count <= PCDATA_INLINE_INDEX
      || details->funcdata_count <= FUNCDATA_INLINE_TREE)
    return 0;
  struct cursor cursor = details->rest;
  cursor_take (&cursor, (uint64_t) 4 * PCDATA_INLINE_INDEX);
  uint32_t table = cursor_u32 (&cursor);

  cursor = details->rest;
  cursor_take (&cursor, (uint64_t) 4 * details->pcdata_count);
  cursor_take (&cursor, -cursor.at % golang->width);
  cursor_take (&cursor, (uint64_t) golang->width * FUNCDATA_INLINE_TREE);
  *tree_vaddr
      = golang->module.funcdata_vaddr + cursor_uint (&cursor, golang->width);
  return table;
}

/* Fill the file and line of FRAME for VADDR in FUNCTION, which has DETAILS.  */
static void
find_source (const struct golang *golang,
	     const struct golang_function *function,
	     const struct details *details, uint64_t vaddr,
	     struct line_frame *frame)
{
  int32_t index = value_at (golang, function, details->file_table, vaddr);
  int32_t line = value_at (golang, function, details->line_table, vaddr);
  struct cursor unit
      = cursor_at (golang, GOMODULE_CUTAB,
		   4 * ((uint64_t) details->first_file + (uint32_t) index));
  const char *file = string_at (golang, GOMODULE_FILETAB, cursor_u32 (&unit));
  if (index >= 0 && line > 0 && !unit.failed && file[0] != '\0')
    {
      frame->file = frame->function_file = file;
      frame->line = (uint32_t) line;
    }
}

/* Name FRAME after call INDEX of TREE, which is of runtime.inlinedCall.  Return
   how far into its function the call is.  */
static uint32_t
read_call (const struct golang *golang, struct cursor tree, uint32_t index,
	   struct line_frame *frame)
{
  bool is_short = golang->module.layout >= GOMODULE_1_20;
  cursor_take (&tree, is_short ? (uint64_t) 16 * index + 4
			       : (uint64_t) 20 * index + 12);
  frame->name = string_at (golang, GOMODULE_FUNCNAMETAB, cursor_u32 (&tree));
  uint32_t offset = cursor_u32 (&tree);
  frame->function_line = is_short ? cursor_u32 (&tree) : 0;
  return tree.failed || frame->name[0] == '\0' ? UINT32_MAX : offset;
}

size_t
golang_lines (struct golang *golang, int fd, uint64_t vaddr,
	      struct line_frame frames[LINES_DEPTH_LIMIT])
{
  struct golang_function function;
  if (!golang_find (golang, vaddr, &function))
    return 0;
  struct details details = details_at (golang, function.details);
  uint64_t tree_vaddr = 0;
  uint32_t inlines = find_inlines (golang, &details, &tree_vaddr);
  for (size_t count = 0;
       count < LINES_DEPTH_LIMIT && vaddr - function.vaddr < function.size;)
    {
      struct line_frame *frame = &frames[count++];
      *frame = (struct line_frame){ .name = function.name,
				    .function_line = details.start_line };
      find_source (golang, &function, &details, vaddr, frame);
      int32_t index = value_at (golang, &function, inlines, vaddr);
      if (index >= 0)
	vaddr = function.vaddr
		+ read_call (golang, trees_at (golang, fd, tree_vaddr),
			     (uint32_t) index, frame);
      frame->linkage_name = frame->dwarf_name = frame->name;
      if (index < 0)
	return count;
    }
  return 0;
}

void
golang_end (struct golang *golang)
{
  if (golang == NULL)
    return;
  free (golang->module.bytes);
  free (golang->trees);
  free (golang);
}
