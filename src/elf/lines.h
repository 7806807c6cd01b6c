/* Source lines and inlined functions, from DWARF.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef ELF_LINES_H
#define ELF_LINES_H 1

#include "store/binary.h"

struct lines;

#define LINES_DEPTH_LIMIT 64

/* A function that is active at an address, and where in its source.  Strings
   last until the binary is unloaded, and may be NULL.  Paths are absolute if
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

/* Return whether BINARY has DWARF, in itself or in a debug file.  */
extern bool lines_exist (struct binary *binary);

/* Fill FRAMES for VADDR: the inlined functions, innermost first, and last the
   real one.  Return their number, or zero if DWARF does not cover VADDR.  */
extern size_t lines_find (struct binary *binary, uint64_t vaddr,
			  struct line_frame frames[LINES_DEPTH_LIMIT]);

extern void lines_end (struct lines *lines);

#endif
