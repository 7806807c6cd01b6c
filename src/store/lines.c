/* The source lines of a binary, from whichever files have its DWARF.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "store/lines.h"

#include "elf/golang.h"
#include "store/debugfile.h"
#include "store/dwo.h"
#include "util/log.h"

/* From this size on, to read and inflate .debug_info takes long enough to be told of.  */
#define LARGE_SIZE (4 << 20)

static void
warn (struct binary *binary, enum splitfile_status status, const char *path)
{
  if (binary->debug.warnings++ != 0)
    return;
  if (status == SPLITFILE_MISSING)
    log_warning (_ ("inlined functions of %s are left out: its split DWARF, "
		    "'%s', is missing or unreadable; put the .dwo files or "
		    "the .dwp file beside it, or in a folder of "
		    "--debuginfo-path"),
		 binary->path, path);
  else if (status == SPLITFILE_STALE)
    log_warning (_ ("inlined functions of %s are left out: its split DWARF, "
		    "'%s', is of another build; put back that of this build, "
		    "or link it again"),
		 binary->path, path);
  else
    log_warning (_ ("source lines or inlined functions of %s are left out: "
		    "the DWARF in '%s' is damaged or too large; build it "
		    "again, or install its package again"),
		 binary->path, path);
}

static void
on_own_trouble (void *context, enum splitfile_status status, const char *path)
{
  struct binary *binary = context;
  binary->debug.lacks_split_file |= path != NULL;
  warn (binary, status, path ?: binary_last_path (binary));
}

static void
on_debug_file_trouble (void *context, enum splitfile_status status,
		       const char *path)
{
  struct binary *binary = context;
  binary->debug.lacks_split_file |= path != NULL;
  warn (binary, status, path ?: binary->debug.path);
}

/* Read the parts of DWARF from FILE, which is BINARY's and lies at PATH.  */
static bool
read_parts (struct binary *binary, const char *path,
	    const struct elffile *file, struct dwarffile *dwarf)
{
  enum dwarffile_status status = dwarffile_read (dwarf, file, false);
  if (status == DWARFFILE_DAMAGED)
    warn (binary, SPLITFILE_DAMAGED, path);
  else if (status == DWARFFILE_NOT_INFLATED && binary->debug.warnings++ == 0)
    log_warning (
	_ ("no source lines for %s: libelf cannot inflate its DWARF "
	   "(%s); run objcopy --decompress-debug-sections on the file "
	   "that has it"),
	binary->path, elf_errmsg (-1));
  return status == DWARFFILE_READ;
}

/* Read the SHARED file that FILE, which is BINARY's and lies at PATH, names.
   Return false if it names one in vain.  */
static bool
read_shared (struct binary *binary, const char *path,
	     const struct elffile *file, struct dwarffile *shared)
{
  struct debugsearch_link link;
  AUTO (elffile_close) struct elffile other = { 0 };
  bool ok = !debugsearch_read_link (file, &link)
	    || (debugfile_open_shared (binary->table, path, &link, &other)
		&& read_parts (binary, link.path, &other, shared)
		&& dwarffile_begin (shared));
  if (!ok && binary->debug.warnings++ == 0)
    log_warning (_ ("no source lines for %s: part of its DWARF is in '%s', "
		    "which is missing, unreadable or of another build; put "
		    "back the file that dwz made, or install its package"),
		 binary->path, link.path);
  free (link.id);
  return ok;
}

/* Read DWARF from FILE, which is BINARY's, lies at PATH and gets closed, and any
   SHARED one.  Return whether it has units, even if they turn out to be of no
   use.  */
static bool
read_files (struct binary *binary, const char *path, struct elffile *file,
	    struct dwarffile *dwarf, struct dwarffile *shared)
{
  GElf_Shdr header;
  bool is_large = elffile_section (file, ".debug_info", &header) != NULL
		  && header.sh_size >= LARGE_SIZE;
  if (is_large)
    log_status (_ ("reading the debug information of %s"),
		basename (binary->path));
  bool has_units = read_parts (binary, path, file, dwarf)
		   && dwarf->parts[DWARFFILE_INFO].size != 0;
  if (has_units && read_shared (binary, path, file, shared)
      && !dwarffile_begin (dwarf))
    warn (binary, SPLITFILE_DAMAGED, path);
  if (dwarf->dwarf == NULL)
    dwarffile_close (dwarf);
  elffile_close (file);
  if (is_large)
    log_clear_status ();
  return has_units;
}

static struct srclines *
lines_of (struct binary *binary)
{
  if (binary->srclines != NULL)
    return binary->srclines;
  struct elffile file;
  struct dwarffile dwarf = { 0 };
  struct dwarffile shared = { 0 };
  bool is_own = elffile_open (&file, binary_fd (binary))
		&& read_files (binary, binary_last_path (binary), &file,
			       &dwarf, &shared);

  /* The addresses that we give the kernel need not be those of vmlinux.  */
  if (!is_own && binary->kind != BINARY_KERNEL
      && debugfile_open (binary, &file))
    read_files (binary, binary->debug.path, &file, &dwarf, &shared);
  struct srclines_owner owner
      = { binary, dwo_list, dwo_open,
	  is_own ? on_own_trouble : on_debug_file_trouble };
  return binary->srclines = srclines_begin (&dwarf, &shared, owner);
}

bool
lines_exist (struct binary *binary)
{
  return !srclines_is_empty (lines_of (binary))
	 || golang_count (binary_golang (binary)) != 0;
}

bool
lines_are_near (struct binary *binary)
{
  AUTO (elffile_close) struct elffile file;
  GElf_Shdr header;
  return (elffile_open (&file, binary_fd (binary))
	  && elffile_section (&file, ".debug_line", &header) != NULL)
	 || binary->debug.path != NULL;
}

size_t
lines_find (struct binary *binary, uint64_t vaddr,
	    struct line_frame frames[LINES_DEPTH_LIMIT])
{
  size_t count = srclines_find (lines_of (binary), vaddr, frames);
  if (count != 0 || golang_count (binary_golang (binary)) == 0)
    return count;
  return golang_lines (binary_golang (binary), binary_fd (binary), vaddr,
		       frames);
}
