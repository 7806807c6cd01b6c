/* The source lines of a binary, from whichever files have its DWARF.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "store/lines.h"

#include "elf/golang.h"
#include "store/debugfile.h"
#include "util/log.h"

static bool
read_dwarf (struct binary *binary, struct dwarffile *file, bool is_shared)
{
  const char *inflate_error;
  bool ok = dwarffile_read (file, is_shared, &inflate_error);
  if (inflate_error != NULL && binary->debug.warnings++ == 0)
    log_warning (
	_ ("no source lines for %s: libelf cannot inflate its DWARF "
	   "(%s); run objcopy --decompress-debug-sections on the file "
	   "that has it"),
	binary->path, inflate_error);
  return ok;
}

/* Read FILE, which is BINARY's and lies at PATH, and any SHARED one that it
   names.  Return whether it has units, even if they turn out to be of no
   use.  */
static bool
read_files (struct binary *binary, const char *path, struct dwarffile *file,
	    struct dwarffile *shared)
{
  struct debugfile_link link;
  bool has_link = debugfile_link_read (&file->file, &link);
  bool has_units = read_dwarf (binary, file, false);
  if (has_units && has_link
      && !(debugfile_open_shared (binary->table, path, &link, &shared->file)
	   && read_dwarf (binary, shared, true)))
    {
      if (binary->debug.warnings++ == 0)
	log_warning (
	    _ ("no source lines for %s: part of its DWARF is in '%s', "
	       "which is missing, unreadable or of another build; put "
	       "back the file that dwz made, or install its package"),
	    binary->path, link.path);
      dwarffile_close (file);
    }
  free (link.id);
  return has_units;
}

static struct srclines *
lines_of (struct binary *binary)
{
  if (binary->srclines != NULL)
    return binary->srclines;
  struct dwarffile file = { 0 };
  struct dwarffile shared = { 0 };
  bool is_own
      = elffile_open (&file.file, binary_fd (binary))
	&& read_files (binary, binary_last_path (binary), &file, &shared);

  /* The addresses that we give the kernel need not be those of vmlinux.  */
  if (!is_own && binary->kind != BINARY_KERNEL
      && debugfile_open (binary, &file.file))
    read_files (binary, binary->debug.path, &file, &shared);
  return binary->srclines = srclines_begin (&file, &shared);
}

bool
lines_exist (struct binary *binary)
{
  return !srclines_is_empty (lines_of (binary))
	 || golang_count (binary_golang (binary)) != 0;
}

size_t
lines_find (struct binary *binary, uint64_t vaddr,
	    struct line_frame frames[LINES_DEPTH_LIMIT])
{
  return srclines_find (lines_of (binary), vaddr, frames)
	     ?: golang_lines (binary_golang (binary), binary_fd (binary),
			      vaddr, frames);
}
