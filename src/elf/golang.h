/* The function table that Go programs keep even when stripped.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef ELF_GOLANG_H
#define ELF_GOLANG_H 1

#include "elf/srclines.h"

/* Tables of Go 1.16 and later are read.  */
struct golang;

struct golang_function
{
  uint64_t vaddr;
  uint64_t size;
  /* It lasts as long as the table.  */
  const char *name;
  /* Whether stacks start here, and whether it moves to another stack.  */
  bool is_root;
  bool switches_stack;
  /* Where its runtime._func is in the table, and the first list of that.  */
  uint64_t details;
  uint32_t frame_table;
};

/* Return the table of the ELF file FD, which stays the caller's.  It is empty
   if that is not Go.  Release it with golang_end, which accepts NULL.  */
extern struct golang *golang_begin (int fd);
extern void golang_end (struct golang *golang);

extern size_t golang_count (const struct golang *golang);

/* Return whether the table is empty although the file is Go.  */
extern bool golang_is_rejected (const struct golang *golang);

/* Fill *FUNCTION from entry INDEX, or from the entry that covers VADDR.  */
extern bool golang_function (const struct golang *golang, size_t index,
			     struct golang_function *function);
extern bool golang_find (const struct golang *golang, uint64_t vaddr,
			 struct golang_function *function);

/* Return how far FUNCTION has lowered sp when it reaches VADDR, or -1.  */
extern int32_t golang_frame_size (const struct golang *golang,
				  const struct golang_function *function,
				  uint64_t vaddr);

/* Fill FRAMES for VADDR as srclines_find does, and return their number.  FD is
   the file again, from which the first call may read more.  */
extern size_t golang_lines (struct golang *golang, int fd, uint64_t vaddr,
			    struct line_frame frames[LINES_DEPTH_LIMIT]);

#endif
