/* Fuzz the reading of DWARF with an ELF file that is its own split file.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "elf/srclines.h"
#include "util/file.h"

#define LOOKUPS 64

int LLVMFuzzerTestOneInput (const uint8_t *data, size_t size);

static void
list_itself (void *context, const char *folder UNUSED, const char *name UNUSED,
	     struct srclines_paths *paths)
{
  const struct elffile *file = context;
  VECTOR_PUSH (paths, xasprintf ("/proc/self/fd/%d", file->fd));
}

static int
open_path (void *context UNUSED, const char *path)
{
  return file_open_regular (AT_FDCWD, path, 0, NULL);
}

static void
ignore_trouble (void *context UNUSED, enum splitfile_status status UNUSED,
		const char *path UNUSED)
{
}

static void
read_dwarf (struct dwarffile *dwarf, const struct elffile *file)
{
  if (dwarffile_read (dwarf, file, false) == DWARFFILE_READ
      && !dwarffile_begin (dwarf))
    dwarffile_close (dwarf);
}

/* Every string is read to its end.  */
static void
look_up (struct srclines *lines, uint64_t vaddr)
{
  struct line_frame frames[LINES_DEPTH_LIMIT];
  size_t count = srclines_find (lines, vaddr, frames);
  for (const struct line_frame *at = frames; at < frames + count; at++)
    free (xasprintf ("%s%s%s%s%s%s", at->name ?: "", at->linkage_name ?: "",
		     at->dwarf_name ?: "", at->function_file ?: "",
		     at->file ?: "", at->folder ?: ""));
}

int
LLVMFuzzerTestOneInput (const uint8_t *data, size_t size)
{
  AUTO (elffile_close) struct elffile file;
  GElf_Shdr text;
  if (!elffile_adopt (&file, file_from_memory (data, size))
      || elffile_section (&file, ".text", &text) == NULL)
    return 0;

  struct dwarffile dwarf;
  struct dwarffile shared = { 0 };
  read_dwarf (&dwarf, &file);
  if (file.header.e_entry % 2 != 0)
    read_dwarf (&shared, &file);
  struct srclines *lines
      = srclines_begin (&dwarf, &shared,
			(struct srclines_owner){ &file, list_itself, open_path,
						 ignore_trouble });
  for (uint64_t i = 0; i < LOOKUPS; i++)
    look_up (lines, text.sh_addr + i * text.sh_size / LOOKUPS);
  srclines_end (lines);
  return 0;
}
