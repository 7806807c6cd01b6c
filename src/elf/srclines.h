/* Source lines and inlined functions, from DWARF.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef ELF_SRCLINES_H
#define ELF_SRCLINES_H 1

#include "elf/dwarffile.h"

#define LINES_DEPTH_LIMIT 64

/* A function that is active at an address, and where in its source.  Strings
   last as long as their table, and may be NULL.  Paths are absolute if
   the compile directory is.  */
struct line_frame
{
  const char *name;
  /* DW_AT_linkage_name or, without one, NAME.  */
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

/* Return the table of FILE and of the SHARED one that it needs, if any.  Both
   are taken over, and may be closed.  Release it with srclines_end, which
   accepts NULL.  */
extern struct srclines *srclines_begin (const struct dwarffile *file,
					const struct dwarffile *shared);
extern void srclines_end (struct srclines *lines);

extern bool srclines_is_empty (const struct srclines *lines);

/* Fill FRAMES for VADDR: the inlined functions, innermost first, and last the
   real one.  Return their number, or zero if DWARF does not cover VADDR.  */
extern size_t srclines_find (struct srclines *lines, uint64_t vaddr,
			     struct line_frame frames[LINES_DEPTH_LIMIT]);

#endif
