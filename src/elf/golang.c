/* The function table that Go programs keep even when stripped.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "elf/golang.h"

#include "elf/gomodule.h"
#include "util/alloc.h"

#define FLAG_TOP_FRAME 1
#define FLAG_WRITES_SP 2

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
golang_function (const struct golang *golang, size_t index,
		 struct golang_function *function)
{
  if (index >= golang->count)
    return false;
  struct cursor cursor = index_at (golang, index);
  uint64_t start = golang->base_vaddr + cursor_uint (&cursor, golang->width);
  uint64_t details = cursor_uint (&cursor, golang->width);
  uint64_t end = golang->base_vaddr + cursor_uint (&cursor, golang->width);
  *function = (struct golang_function){ .vaddr = start, .size = end - start };

  /* The fields of a runtime._func.  */
  cursor_seek (&cursor, details);
  bool is_own
      = golang->base_vaddr + cursor_uint (&cursor, golang->width) == start;
  struct cursor name
      = cursor_at (golang, GOMODULE_FUNCNAMETAB, cursor_u32 (&cursor));
  function->name = cursor_string (&name);
  cursor_take (&cursor, 8);
  function->frame_table = cursor_u32 (&cursor);
  function->file_table = cursor_u32 (&cursor);
  function->line_table = cursor_u32 (&cursor);
  cursor_u32 (&cursor);
  function->first_file = cursor_u32 (&cursor);
  if (golang->module.layout >= GOMODULE_1_20)
    function->line = cursor_u32 (&cursor);
  cursor_u8 (&cursor);
  unsigned flags = golang->has_flags ? cursor_u8 (&cursor)
				     : flags_by_name (function->name);
  function->is_root = (flags & FLAG_TOP_FRAME) != 0;
  function->switches_stack = (flags & FLAG_WRITES_SP) != 0;
  return !cursor.failed && is_own && end > start && function->name[0] != '\0';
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

bool
golang_line (const struct golang *golang,
	     const struct golang_function *function, uint64_t vaddr,
	     const char **file, uint32_t *line)
{
  int32_t index = value_at (golang, function, function->file_table, vaddr);
  int32_t number = value_at (golang, function, function->line_table, vaddr);
  struct cursor unit
      = cursor_at (golang, GOMODULE_CUTAB,
		   4 * ((uint64_t) function->first_file + (uint32_t) index));
  struct cursor name
      = cursor_at (golang, GOMODULE_FILETAB, cursor_u32 (&unit));
  *file = cursor_string (&name);
  *line = (uint32_t) number;
  return index >= 0 && number > 0 && !unit.failed && **file != '\0';
}

void
golang_end (struct golang *golang)
{
  if (golang != NULL)
    free (golang->module.bytes);
  free (golang);
}
