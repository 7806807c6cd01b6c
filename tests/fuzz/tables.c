/* Fuzz the readers of zip archives, Go's tables and code without sizes.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "store/binaries.h"
#include "store/symbols.h"
#include "store/zip.h"
#include "util/file.h"

#define FUNCTIONS 16
#define OFFSETS 8

int LLVMFuzzerTestOneInput (const uint8_t *data, size_t size);

static void
read_zip (int fd, size_t size)
{
  struct zip_member member;
  for (size_t offset = 0; offset < size; offset += size / OFFSETS + 1)
    if (zip_find (fd, size, offset, &member))
      {
	if (member.offset > offset || offset - member.offset >= member.size
	    || member.size > size - member.offset)
	  abort ();
	free (member.name);
      }
}

static void
read_go (struct binary *binary)
{
  struct golang *golang = binary_golang (binary);
  struct golang_function function;
  struct line_frame frames[LINES_DEPTH_LIMIT];
  for (size_t i = 0; i < FUNCTIONS; i++)
    if (golang_function (golang, i, &function))
      {
	uint64_t vaddr = function.vaddr + function.size / 2;
	golang_frame_size (golang, &function, vaddr);
	golang_lines (golang, binary_fd (binary), vaddr, frames);
      }
}

/* Guessed sizes must keep clear of the next symbol.  */
static void
check_symbols (const struct symtab *symtab)
{
  for (size_t i = 1; i < symtab->all.count; i++)
    {
      const struct symbol *before = &symtab->all.items[i - 1];
      if (before->proven_size > before->size
	  || (before->size_is_guess
	      && before->size > before[1].vaddr - before->vaddr))
	abort ();
    }
}

int
LLVMFuzzerTestOneInput (const uint8_t *data, size_t size)
{
  int fd = file_from_memory (data, size);
  read_zip (fd, size);

  struct binaries *binaries = binaries_begin (&access_live);
  binaries->debug_path = "";
  struct binary *binary = binaries_add (binaries, fd, "/absent/input");
  if (binary != NULL)
    {
      read_go (binary);
      check_symbols (symbols_of (binary));
    }
  binaries_end (binaries);
  return 0;
}
