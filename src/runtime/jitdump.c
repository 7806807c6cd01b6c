/* The file in which a JIT compiler logs its code, as jit-PID.dump.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "runtime/jitdump.h"

#include <fnmatch.h>

#include "util/clock.h"
#include "util/file.h"
#include "util/map.h"
#include "util/sort.h"
#include "util/text.h"

#define MAGIC 0x4a695444
#define HEADER_SIZE 40
#define FLAG_OTHER_CLOCK 1

enum
{
  RECORD_LOAD,
  RECORD_MOVE,
  RECORD_LINES,
  RECORD_CLOSE,
  RECORD_UNWINDING
};

/* The bytes that every record starts with, those before the name of a load, and the most that any
   has before its parts of varying size.  */
#define PREFIX_SIZE 16
#define LOAD_SIZE 56
#define FIXED_SIZE 64

/* Those of a line, before its path.  */
#define ENTRY_SIZE 16

/* V8, which pads its header with this, and LLVM add the size of an ELF header to the address of each
   line.  Old versions of perf needed that.  */
#define V8_PADDING 0xdeadbeef
#define LINE_BIAS 64

/* Longer names are cut, and larger tables ignored.  */
#define NAME_LIMIT 4096
#define TABLE_LIMIT ((size_t) 16 << 20)
#define LOAD_LIMIT ((size_t) 4 << 20)

struct jitdump
{
  int fd;
  uint64_t size;
  /* Of the next record; zero before the header has been read.  */
  uint64_t position;
  bool is_broken;
  bool has_times;
  bool is_v8;
  unsigned line_bias;

  /* The records that describe the load which is to come, and the code that the first is for.  */
  uint64_t lines_at;
  uint64_t lines_pc;
  uint64_t unwinding_at;

  /* The last is the next unless TAKEN covers it.  */
  VECTOR (struct jitdump_load) loads;
  size_t taken;
  /* From the compiler's own number for some code to its load.  */
  struct map by_index;
};

bool
jitdump_is_path (const char *path)
{
  return fnmatch ("jit-[0-9]*.dump*", basename (path), 0) == 0;
}

struct jitdump *
jitdump_begin (int fd, const char *path)
{
  struct jitdump *dump = xmalloc (sizeof *dump);
  *dump = (struct jitdump){ .fd = fd,
			    .line_bias = strstr (path, "/llvm-IR-jit-") != NULL
					     ? LINE_BIAS
					     : 0 };
  return dump;
}

void
jitdump_end (struct jitdump *dump)
{
  if (dump == NULL)
    return;
  file_close (dump->fd);
  free (dump->loads.items);
  map_clear (&dump->by_index);
  free (dump);
}

/* Return up to SIZE bytes at OFFSET, which go to BYTES.  */
static struct cursor
read_at (const struct jitdump *dump, void *bytes, size_t size, uint64_t offset)
{
  ssize_t got = pread (dump->fd, bytes, size, (off_t) offset);
  return cursor_over (bytes, got > 0 ? (size_t) got : 0, HOST_BIG_ENDIAN);
}

void
jitdump_refresh (struct jitdump *dump)
{
  struct stat status;
  unsigned char bytes[HEADER_SIZE];
  if (fstat (dump->fd, &status) == 0)
    dump->size = (uint64_t) status.st_size;
  if (dump->position != 0 || dump->size < HEADER_SIZE)
    return;

  struct cursor header = read_at (dump, bytes, sizeof bytes, 0);
  uint32_t magic = cursor_u32 (&header);
  cursor_u32 (&header);
  dump->position = cursor_u32 (&header);
  cursor_u32 (&header);
  dump->is_v8 = cursor_u32 (&header) == V8_PADDING;
  if (dump->is_v8)
    dump->line_bias = LINE_BIAS;
  cursor_seek (&header, HEADER_SIZE - 8);
  dump->has_times = (cursor_u64 (&header) & FLAG_OTHER_CLOCK) == 0;
  dump->is_broken = magic != MAGIC || dump->position < HEADER_SIZE;
}

static void
add_load (struct jitdump *dump, struct jitdump_load load, uint64_t index)
{
  if (load.size == 0 || load.size > UINT32_MAX
      || load.start_pc + load.size < load.start_pc)
    return;
  dump->is_broken = dump->loads.count == LOAD_LIMIT;
  map_put_index (&dump->by_index, index, (uint32_t) dump->loads.count);
  VECTOR_PUSH (&dump->loads, load);
}

/* Take the record of KIND at the POSITION, whose BODY follows its TIME.  */
static void
take_record (struct jitdump *dump, uint32_t kind, uint64_t time,
	     struct cursor *body)
{
  if (kind == RECORD_LINES)
    {
      dump->lines_at = dump->position;
      dump->lines_pc = cursor_u64 (body);
    }
  else if (kind == RECORD_UNWINDING)
    dump->unwinding_at = dump->position;
  if (kind != RECORD_LOAD && kind != RECORD_MOVE)
    return;

  /* A pid, a tid and a vma come first; and for a move, the old address.  */
  cursor_take (body, kind == RECORD_LOAD ? 16 : 24);
  uint64_t start_pc = cursor_u64 (body);
  uint64_t size = cursor_u64 (body);
  uint64_t index = cursor_u64 (body);
  uint32_t old = map_get_index (&dump->by_index, index);
  struct jitdump_load load
      = { .first_pc = start_pc,
	  .named_at = dump->position,
	  .lines_at = dump->lines_pc == start_pc ? dump->lines_at : 0,
	  .unwinding_at = dump->unwinding_at };
  if (body->failed || (kind == RECORD_MOVE && old == MAP_ABSENT))
    return;
  if (kind == RECORD_MOVE)
    load = dump->loads.items[old];
  else
    dump->lines_at = dump->unwinding_at = 0;
  load.time = dump->has_times && time <= clock_ns (CLOCK_MONOTONIC) ? time : 0;
  load.start_pc = start_pc;
  load.size = size;
  add_load (dump, load, index);
}

const struct jitdump_load *
jitdump_peek (struct jitdump *dump)
{
  while (dump->taken == dump->loads.count && !dump->is_broken
	 && dump->position != 0 && dump->position + PREFIX_SIZE <= dump->size)
    {
      unsigned char bytes[FIXED_SIZE];
      struct cursor record
	  = read_at (dump, bytes, sizeof bytes, dump->position);
      uint32_t kind = cursor_u32 (&record);
      uint32_t size = cursor_u32 (&record);
      uint64_t time = cursor_u64 (&record);
      dump->is_broken = size < PREFIX_SIZE;
      if (dump->is_broken || size > dump->size - dump->position)
	{
	  /* Look again when the file has grown.  */
	  dump->size = 0;
	  break;
	}
      record.size = MIN (record.size, size);
      take_record (dump, kind, time, &record);
      dump->position += size;
    }
  return dump->taken < dump->loads.count ? &dump->loads.items[dump->taken]
					 : NULL;
}

uint32_t
jitdump_take (struct jitdump *dump)
{
  return (uint32_t) dump->taken++;
}

const struct jitdump_load *
jitdump_load (const struct jitdump *dump, uint32_t number)
{
  return &dump->loads.items[number];
}

bool
jitdump_is_broken (const struct jitdump *dump)
{
  return dump->is_broken;
}

/* Return what follows the prefix of the record at OFFSET, which goes to TEXT, up to LIMIT bytes of it in
   all.  An OFFSET of zero has none.  */
static struct cursor
read_record (const struct jitdump *dump, uint64_t offset, size_t limit,
	     struct buffer *text)
{
  uint32_t prefix[2] = { 0 };
  if (offset != 0)
    read_at (dump, prefix, sizeof prefix, offset);
  size_t size = MAX (MIN (prefix[1], limit), PREFIX_SIZE) - PREFIX_SIZE;
  text->size = 0;
  return read_at (dump, buffer_extend (text, size), size,
		  offset + PREFIX_SIZE);
}

char *
jitdump_name (const struct jitdump *dump, const struct jitdump_load *load)
{
  AUTO_FREE struct buffer text = { 0 };
  struct cursor body
      = read_record (dump, load->named_at, LOAD_SIZE + NAME_LIMIT, &text);
  cursor_take (&body, LOAD_SIZE - PREFIX_SIZE);
  return cursor_left (&body) != 0 && body.data[body.at] != '\0' ? xstrndup (
	     (const char *) body.data + body.at, cursor_left (&body))
								: NULL;
}

/* Return the PATH in a NAME of V8's, which ends in " PATH:LINE:COLUMN", if all COUNT entries in BODY have
   room for just that; or else NULL.  */
static const char *
only_path (char *name, uint64_t count, const struct cursor *body)
{
  for (int i = 0; i < 2 && strrchr (name, ':') != NULL; i++)
    *strrchr (name, ':') = '\0';
  size_t length = strlen (name);
  size_t room = count != 0 ? (size_t) (cursor_left (body) / count) : 0;
  for (size_t size = room;
       size > ENTRY_SIZE + 1 && cursor_left (body) - size * count < 8; size--)
    if (size - ENTRY_SIZE <= length
	&& name[length - (size - ENTRY_SIZE)] == ' ')
      return name + length - (size - ENTRY_SIZE - 1);
  return NULL;
}

void
jitdump_lines (const struct jitdump *dump, const struct jitdump_load *load,
	       struct jitdump_lines *lines)
{
  struct cursor body
      = read_record (dump, load->lines_at, TABLE_LIMIT, &lines->text);
  cursor_u64 (&body);
  uint64_t count = cursor_u64 (&body);
  free (lines->name);
  lines->name = dump->is_v8 && count != 0 ? jitdump_name (dump, load) : NULL;
  const char *own_path
      = lines->name != NULL ? only_path (lines->name, count, &body) : NULL;
  const char *file = "";
  for (lines->all.count = 0; count > 0 && !body.failed; count--)
    {
      uint64_t offset = cursor_u64 (&body) - dump->line_bias - load->first_pc;
      uint32_t line = cursor_u32 (&body);
      cursor_u32 (&body);

      /* Node.js 20 writes other bytes in place of each path, though as many.  */
      const char *name
	  = own_path != NULL
		? (const char *) cursor_take (&body, strlen (own_path) + 1)
		: cursor_string (&body);
      if (own_path != NULL)
	file = name != NULL && name[strlen (own_path)] == '\0'
		       && text_safe_length (name) == strlen (own_path)
		   ? name
		   : own_path;
      else if (strcmp (name, "\xff") != 0)
	file = name;
      body.failed |= dump->is_v8 && file[text_safe_length (file)] != '\0'
		     && file != own_path;
      if (offset < load->size)
	VECTOR_ADD (&lines->all, offset, file, line);
    }
  if (body.failed || (dump->is_v8 && cursor_left (&body) >= 8))
    lines->all.count = 0;
  SORT_VECTOR (&lines->all);
}

void
jitdump_lines_clear (struct jitdump_lines *lines)
{
  free (lines->all.items);
  free (lines->text.data);
  free (lines->name);
}

/* The record has an .eh_frame and then its header, as if they came right after the code.  */
bool
jitdump_row (const struct jitdump *dump, const struct jitdump_load *load,
	     const struct arch *arch, uint64_t pc, struct row *row)
{
  AUTO_FREE struct buffer text = { 0 };
  struct cursor body
      = read_record (dump, load->unwinding_at, TABLE_LIMIT, &text);
  uint64_t size = cursor_u64 (&body);
  size -= cursor_u64 (&body);
  cursor_u64 (&body);
  struct fde_section section
      = { .data = cursor_take (&body, size),
	  .size = (size_t) size,
	  .vaddr = load->first_pc + (load->size + 7) / 8 * 8,
	  .is_eh = true,
	  .word_size = arch->word_size,
	  .big_endian = HOST_BIG_ENDIAN };
  if (body.failed)
    return false;

  struct fde fde;
  uint64_t vaddr = pc - load->start_pc + load->first_pc;
  fde_index (&section);
  bool is_found
      = fde_find (&section, vaddr, &fde) && row_at (arch, &fde, vaddr, row);
  fde_clear (&section);
  return is_found;
}
