/* Source lines and inlined functions, from DWARF.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef ELF_SRCLINES_H
#define ELF_SRCLINES_H 1

#include "elf/splitfile.h"
#include "util/vector.h"

#define LINES_DEPTH_LIMIT 64

/* A function that is active at an address, and where in its source.  Strings
   last as long as their table, and may be NULL.  Paths are absolute if
   the compile directory is.  */
struct line_frame
{
  const char *name;
  /* DW_AT_linkage_name or, without one, DW_AT_name after its scopes.  */
  const char *linkage_name;
  /* The same or, without one, DW_AT_name, which lacks the scopes.  */
  const char *dwarf_name;
  /* Where the function is declared.  */
  const char *function_file;
  uint32_t function_line;
  const char *file;
  uint32_t line;
  /* As DWARF has it.  */
  uint32_t discriminator;
  /* The compile directory.  */
  const char *folder;
};

/* Each is the vector's to free.  */
struct srclines_paths
{
  VECTOR (char *);
};

/* What a table asks and tells its owner, which may be at any lookup.  */
struct srclines_owner
{
  void *context;
  /* Add the PATHS of the files that may hold the split unit NAME, which was compiled
     in FOLDER, in the order to try them.  FOLDER may be NULL.  */
  void (*list_split_files) (void *context, const char *folder,
			    const char *name, struct srclines_paths *paths);
  /* Return a descriptor of the regular file at one of those, or -1.  */
  int (*open) (void *context, const char *path);
  /* The split file at PATH has this STATUS or, if PATH is NULL, the table's own
     DWARF is damaged.  */
  void (*on_trouble) (void *context, enum splitfile_status status,
		      const char *path);
};

/* Return the table of FILE and of the SHARED one that it needs, if any.  Both
   are taken over, and may be closed.  Release it with srclines_end, which
   accepts NULL.  */
extern struct srclines *srclines_begin (const struct dwarffile *file,
					const struct dwarffile *shared,
					struct srclines_owner owner);
extern void srclines_end (struct srclines *lines);

extern bool srclines_is_empty (const struct srclines *lines);

/* Fill FRAMES for VADDR: the inlined functions, innermost first, and last the
   real one.  Return their number, or zero if DWARF does not cover VADDR.  */
extern size_t srclines_find (struct srclines *lines, uint64_t vaddr,
			     struct line_frame frames[LINES_DEPTH_LIMIT]);

#endif
