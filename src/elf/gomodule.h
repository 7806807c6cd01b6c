/* Finding Go's tables through the module data of its runtime.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef ELF_GOMODULE_H
#define ELF_GOMODULE_H 1

#include "elf/elffile.h"

/* The first version of Go with each layout of the tables.  */
enum gomodule_layout
{
  GOMODULE_1_16,
  GOMODULE_1_18,
  GOMODULE_1_20
};

/* The parts of the pclntab, in order.  */
enum gomodule_table
{
  GOMODULE_FUNCNAMETAB,
  GOMODULE_CUTAB,
  GOMODULE_FILETAB,
  GOMODULE_PCTAB,
  GOMODULE_PCLNTABLE,
  GOMODULE_TABLES
};

struct gomodule
{
  /* Whether there is a moduledata, even if its tables are of no use.  */
  bool is_found;
  enum gomodule_layout layout;
  unsigned word_size;
  /* The size of the shortest instruction.  */
  unsigned quantum;
  uint64_t function_count;
  /* Where Go's code starts, and where its last function ends.  */
  uint64_t text_vaddr;
  uint64_t end_vaddr;
  /* What the offsets of funcdata count from; zero where they are addresses.  */
  uint64_t funcdata_vaddr;
  struct cursor tables[GOMODULE_TABLES];
  /* What holds them, for the caller to free.  */
  unsigned char *bytes;
};

/* Fill *MODULE from FILE, and return whether its tables could be read.  */
extern bool gomodule_read (const struct elffile *file,
			   struct gomodule *module);

#endif
