/* Making small ELF files in memory.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef ELF_IMAGE_H
#define ELF_IMAGE_H 1

#include <gelf.h>

#include "util/buffer.h"
#include "util/vector.h"

/* An executable with one code segment, in our own byte order.  It is built in
   place: libelf writes only to descriptors, which would copy all CFI once
   more.  */
struct image
{
  /* The file so far.  After image_finish it is the caller's to free.  */
  struct buffer bytes;
  /* For the caller to set: where in BYTES the code is.  At zero it has
     none.  */
  size_t code_offset;
  unsigned machine;
  unsigned word_size;
  VECTOR (GElf_Shdr) sections;
  struct buffer names;
};

extern void image_begin (struct image *image, unsigned machine,
			 unsigned word_size);

/* Add a section, numbered from 1, as HEADER describes it but for the name and
   offset.  Return its offset in BYTES, where the caller fills it in if CONTENTS
   is NULL.  */
extern size_t image_add (struct image *image, const char *name,
			 GElf_Shdr header, const void *contents);

/* Add a table of the Elf64_Sym in SYMBOLS, and the SIZE bytes of their
   NAMES.  */
extern void image_add_symbols (struct image *image,
			       const struct buffer *symbols, const void *names,
			       size_t size);

/* Write the headers, with code from VADDR for SIZE bytes.  */
extern void image_finish (struct image *image, uint64_t vaddr, uint64_t size);

/* The same, but free BYTES and return a descriptor of a copy, or -1.  */
extern int image_finish_file (struct image *image, uint64_t vaddr,
			      uint64_t size);

#endif
