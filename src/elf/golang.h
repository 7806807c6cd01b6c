/* The function table that Go programs keep even when stripped.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef ELF_GOLANG_H
#define ELF_GOLANG_H 1

#include "store/binary.h"

/* Tables of Go 1.18 and later are read.  */
struct golang;

struct golang_function
{
  uint64_t vaddr;
  uint64_t size;
  /* Valid until the binary is unloaded.  */
  const char *name;
  /* Whether stacks start here, and whether it moves to another stack.  */
  bool is_root;
  bool switches_stack;
  uint32_t frame_table;
};

/* Return how many functions the table of BINARY has; zero if it is not Go.  */
extern size_t golang_count (struct binary *binary);

/* Fill *FUNCTION from entry INDEX, or from the entry that covers VADDR.  */
extern bool golang_function (struct binary *binary, size_t index,
			     struct golang_function *function);
extern bool golang_find (struct binary *binary, uint64_t vaddr,
			 struct golang_function *function);

/* Return how far FUNCTION has lowered sp when it reaches VADDR, or -1.  */
extern int32_t golang_frame_size (struct binary *binary,
				  const struct golang_function *function,
				  uint64_t vaddr);

extern void golang_end (struct golang *golang);

#endif
