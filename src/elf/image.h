/* Making small ELF files in memory.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef ELF_IMAGE_H
#define ELF_IMAGE_H 1

#include <gelf.h>

#include "util/buffer.h"
#include "util/vector.h"

/* An executable with one code segment, which has no contents.  */
struct image
{
  /* The file so far.  After image_finish it is the caller's to free.  */
  struct buffer bytes;
  unsigned machine;
  unsigned word_size;
  VECTOR (GElf_Shdr) sections;
  struct buffer names;
};

extern void image_begin (struct image *image, unsigned machine,
			 unsigned word_size, bool big_endian);

/* Add a section, numbered from 1, as HEADER describes it but for the name
   and offset.  Return the offset in BYTES at which to fill it in.  */
extern size_t image_add (struct image *image, const char *name,
			 GElf_Shdr header);

/* Write the headers, with code from VADDR for SIZE bytes.  */
extern void image_finish (struct image *image, uint64_t vaddr, uint64_t size);

#endif
