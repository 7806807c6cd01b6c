/* Reading symbols from wherever a binary keeps them.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "elf/symtab.h"

#include <lzma.h>
#include <string.h>

#include "elf/golang.h"
#include "elf/plt.h"
#include "store/debugfile.h"
#include "util/buffer.h"

#define MINI_DEBUG_LIMIT ((size_t) 256 << 20)
#define CHUNK_SIZE 65536

/* Return the end of section INDEX if it holds code, else zero.  ENDS
   remembers the answers.  */
static uint64_t
code_end (const struct elffile *file, struct map *ends, size_t index)
{
  uint64_t *end = map_at (ends, index);
  GElf_Shdr header;
  if (*end == 0)
    *end = gelf_getshdr (elf_getscn (file->elf, index), &header) != NULL
		   && (header.sh_flags & SHF_EXECINSTR) != 0
	       ? (header.sh_addr + header.sh_size)
		     | (header.sh_addr + header.sh_size == 0)
	       : 1;
  return *end != 1 ? *end : 0;
}

static Elf_Scn *
find_table (const struct elffile *file, unsigned type, GElf_Shdr *header)
{
  const char *name;
  Elf_Scn *section = NULL;
  while ((section = elffile_next (file, section, header, &name)) != NULL
	 && header->sh_type != type)
    continue;
  return section;
}

/* Add the code symbols of FILE's table of this TYPE, if it has one.  */
static bool
read_table (struct binary *binary, const struct elffile *file, unsigned type,
	    struct symbols *symbols)
{
  GElf_Shdr header;
  Elf_Data *table = elffile_data (file, find_table (file, type, &header));
  Elf_Data *names
      = table != NULL
	    ? elffile_data (file, elf_getscn (file->elf, header.sh_link))
	    : NULL;
  if (names == NULL)
    return false;

  bool is_go = golang_count (binary) != 0;
  size_t before = symbols->all.count;
  VECTOR_RESERVE (&symbols->all, before + table->d_size / sizeof (Elf64_Sym));
  struct map ends = { 0 };
  const char *source = NULL;
  GElf_Sym entry;
  for (int i = 1; gelf_getsym (table, i, &entry) != NULL; i++)
    {
      unsigned kind = GELF_ST_TYPE (entry.st_info);
      if (kind == STT_FILE)
	source = elffile_string (names, entry.st_name);
      if ((kind != STT_FUNC && kind != STT_GNU_IFUNC && kind != STT_NOTYPE)
	  || entry.st_shndx == SHN_UNDEF || entry.st_name == 0)
	continue;

      uint64_t end = code_end (file, &ends, entry.st_shndx);
      struct symbol symbol
	  = { .vaddr = entry.st_value,
	      .size = entry.st_size,
	      .name = elffile_string (names, entry.st_name),
	      .is_local = GELF_ST_BIND (entry.st_info) == STB_LOCAL,
	      .is_weak = GELF_ST_BIND (entry.st_info) == STB_WEAK };
      /* Assemblers leave labels and, on Arm, marks between code and data.  */
      if (symbol.vaddr >= end
	  || (kind == STT_NOTYPE
	      && (symbol.name[0] == '$' || symbol.name[0] == '.')))
	continue;

      struct golang_function function;
      if (is_go && golang_find (binary, symbol.vaddr, &function))
	{
	  /* Go's own name, which a stripped build has too, lacks ".abi0".  */
	  symbol.kind = SYMBOL_GO;
	  symbol.name = function.name;
	}
      if (symbol.is_local && source != NULL && source[0] != '\0')
	symbol.file = source;
      symbol.size_is_guess = symbol.size == 0;
      if (symbol.size == 0 || symbol.size > end - symbol.vaddr)
	symbol.size = end - symbol.vaddr;
      VECTOR_PUSH (&symbols->all, symbol);
    }
  map_clear (&ends);
  return symbols->all.count != before;
}

/* Open the ELF file that is packed in the .gnu_debugdata of FILE.  */
static bool
open_mini_debug (const struct elffile *file, struct elffile *mini)
{
  GElf_Shdr header;
  Elf_Data *packed
      = elffile_data (file, elffile_section (file, ".gnu_debugdata", &header));
  lzma_stream stream = LZMA_STREAM_INIT;
  if (packed == NULL
      || lzma_stream_decoder (&stream, MINI_DEBUG_LIMIT, 0) != LZMA_OK)
    return false;

  struct buffer image = { 0 };
  lzma_ret status = LZMA_OK;
  stream.next_in = packed->d_buf;
  stream.avail_in = packed->d_size;
  while (status == LZMA_OK && image.size < MINI_DEBUG_LIMIT)
    {
      stream.next_out = buffer_extend (&image, CHUNK_SIZE);
      stream.avail_out = CHUNK_SIZE;
      status = lzma_code (&stream, LZMA_FINISH);
      image.size -= stream.avail_out;
    }
  lzma_end (&stream);

  bool ok = status == LZMA_STREAM_END
	    && elffile_open_memory (mini, image.data, image.size);
  free (image.data);
  return ok;
}

static void
read_go_table (struct binary *binary, struct symbols *symbols)
{
  struct golang_function function;
  for (size_t i = 0; i < golang_count (binary); i++)
    if (golang_function (binary, i, &function)
	&& binary_segment (binary, function.vaddr) != NULL)
      {
	struct symbol symbol = { .vaddr = function.vaddr,
				 .size = function.size,
				 .name = function.name,
				 .kind = SYMBOL_GO };
	VECTOR_PUSH (&symbols->all, symbol);
      }
}

void
symtab_read (struct binary *binary, struct symbols *symbols)
{
  struct elffile *own = &symbols->files[0];
  struct elffile *debug = &symbols->files[1];
  struct elffile *mini = &symbols->files[2];
  bool is_open = elffile_open (own, binary_fd (binary));

  symbols->is_complete
      = (is_open && read_table (binary, own, SHT_SYMTAB, symbols))
	|| (binary->kind != BINARY_KERNEL && debugfile_open (binary, debug)
	    && read_table (binary, debug, SHT_SYMTAB, symbols));
  if (is_open && !symbols->is_complete)
    {
      read_table (binary, own, SHT_DYNSYM, symbols);
      symbols->is_complete = open_mini_debug (own, mini)
			     && read_table (binary, mini, SHT_SYMTAB, symbols);
      read_go_table (binary, symbols);
    }
  if (is_open)
    plt_read (binary, own, symbols);
  for (size_t i = 0; i < COUNT_OF (symbols->files); i++)
    elffile_detach (&symbols->files[i]);
}
