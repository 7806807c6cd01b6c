/* Finding Go's tables through the module data of its runtime.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

/* The pclntab may have no section of its own, and may not say where the code
   starts.  The runtime's moduledata points at both, however the program was
   linked.  */

#include "elf/gomodule.h"

#include "elf/loaded.h"
#include "util/alloc.h"

/* The words of a moduledata.  It starts with the address of the pcHeader, and
   then has an address, a length and a capacity for each table.  */
#define WORD_TABLES 1
#define WORD_FTAB_LENGTH 17
#define WORD_MAXPC 21
#define WORD_TEXT 22
#define WORD_GOFUNC_1_18 38
#define WORD_GOFUNC_1_20 40
#define WORD_COUNT 41

/* The room for a pcHeader, with padding.  */
#define HEADER_LIMIT 256

/* How many places that look like a moduledata are tried.  */
#define CANDIDATE_LIMIT 8

static uint64_t
table_vaddr (const uint64_t *words, unsigned table)
{
  return words[WORD_TABLES + 3 * table];
}

static uint64_t
table_length (const uint64_t *words, unsigned table)
{
  return words[WORD_TABLES + 3 * table + 1];
}

/* Fill WORDS from DATA, and return whether they could be a moduledata.  */
static bool
read_words (struct cursor data, unsigned word_size, uint64_t *words)
{
  for (unsigned i = 0; i < WORD_COUNT; i++)
    {
      words[i] = cursor_uint (&data, word_size);
      if (i == WORD_TABLES && words[i] - words[0] - 1 >= HEADER_LIMIT)
	return false;
    }
  for (unsigned i = 0; i < GOMODULE_TABLES; i++)
    if (table_length (words, i) != words[WORD_TABLES + 3 * i + 2]
	|| table_length (words, i) - 1 >= ELFFILE_SECTION_LIMIT
	|| table_vaddr (words, i) - words[0] > ELFFILE_SECTION_LIMIT
	|| (i != 0 && table_vaddr (words, i) <= table_vaddr (words, i - 1)))
      return false;
  return !data.failed;
}

static bool
read_header (struct cursor header, struct gomodule *module)
{
  static const uint32_t magics[] = { [GOMODULE_1_16] = 0xfffffffa,
				     [GOMODULE_1_18] = 0xfffffff0,
				     [GOMODULE_1_20] = 0xfffffff1 };
  uint32_t magic = cursor_u32 (&header);
  cursor_u16 (&header);
  module->quantum = cursor_u8 (&header);
  if (cursor_u8 (&header) != module->word_size)
    return false;
  module->function_count = cursor_uint (&header, module->word_size);
  for (unsigned i = 0; i < COUNT_OF (magics); i++)
    if (magic == magics[i])
      {
	module->layout = (enum gomodule_layout) i;
	return true;
      }
  return false;
}

/* Fill *MODULE with the tables of FILE that WORDS point at.  */
static bool
read_tables (const struct elffile *file, const uint64_t *words,
	     struct gomodule *module)
{
  uint64_t size = table_vaddr (words, GOMODULE_PCLNTABLE) - words[0]
		  + table_length (words, GOMODULE_PCLNTABLE);
  *module = (struct gomodule){ .word_size = file->word_size,
			       .text_vaddr = words[WORD_TEXT],
			       .end_vaddr = words[WORD_MAXPC],
			       .bytes = loaded_read (file, words[0], size),
			       .is_found = true };
  if (module->bytes == NULL
      || !read_header (
	  cursor_over (module->bytes, (size_t) size, file->big_endian), module)
      || module->function_count + 1 != words[WORD_FTAB_LENGTH])
    {
      free (module->bytes);
      *module = (struct gomodule){ 0 };
      return false;
    }

  /* Later layouts have offsets in place of addresses.  */
  if (module->layout == GOMODULE_1_16)
    loaded_relocate (file, words[0], module->bytes, (size_t) size);
  else
    module->funcdata_vaddr
	= words[module->layout == GOMODULE_1_18 ? WORD_GOFUNC_1_18
						: WORD_GOFUNC_1_20];
  for (unsigned i = GOMODULE_TABLES; i-- > 0;)
    {
      uint64_t start = table_vaddr (words, i) - words[0];
      module->tables[i] = cursor_over (
	  module->bytes + start, (size_t) (size - start), file->big_endian);
      size = start;
    }
  return true;
}

bool
gomodule_read (const struct elffile *file, struct gomodule *module)
{
  GElf_Shdr header;
  if (elffile_section (file, ".noptrdata", &header) == NULL)
    return false;
  GElf_Shdr own;
  if (elffile_section (file, ".go.module", &own) != NULL)
    header = own;
  AUTO_FREE unsigned char *bytes
      = loaded_read (file, header.sh_addr, header.sh_size);
  if (bytes == NULL)
    return false;
  loaded_relocate (file, header.sh_addr, bytes, (size_t) header.sh_size);

  unsigned tries = 0;
  uint64_t words[WORD_COUNT];
  for (struct cursor data
       = cursor_over (bytes, (size_t) header.sh_size, file->big_endian);
       !data.failed && tries < CANDIDATE_LIMIT;
       cursor_take (&data, file->word_size))
    if (read_words (data, file->word_size, words))
      {
	if (read_tables (file, words, module))
	  return true;
	module->is_found = true;
	tries++;
      }
  return false;
}
