/* The source lines of a binary, from whichever files have its DWARF.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef STORE_LINES_H
#define STORE_LINES_H 1

#include "elf/srclines.h"
#include "store/binary.h"

/* Return whether BINARY has DWARF, in itself or in a debug file.  */
extern bool lines_exist (struct binary *binary);

/* Return whether it has DWARF in itself, or a debug file that has been found.  This reads neither.  */
extern bool lines_are_near (struct binary *binary);

/* As srclines_find.  The strings last until BINARY is unloaded.  */
extern size_t lines_find (struct binary *binary, uint64_t vaddr,
			  struct line_frame frames[LINES_DEPTH_LIMIT]);

#endif
