/* Giving libdw a file that cannot be trusted.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "elf/dwarffile.h"

#include "elf/image.h"
#include "util/text.h"

/* libdw 0.188 returns strings without looking for their end, and reads some
   numbers before it checks that they are there.  So zeros follow each part.  */
#define PADDING ELFFILE_ROOM

static const char *const part_names[DWARFFILE_PARTS] = {
  [DWARFFILE_INFO] = "info",	     [DWARFFILE_ABBREV] = "abbrev",
  [DWARFFILE_STR] = "str",	     [DWARFFILE_STR_OFFSETS] = "str_offsets",
  [DWARFFILE_RNGLISTS] = "rnglists", [DWARFFILE_TYPES] = "types",
  [DWARFFILE_LINE] = "line",	     [DWARFFILE_LINE_STR] = "line_str",
  [DWARFFILE_ADDR] = "addr",	     [DWARFFILE_RANGES] = "ranges"
};

/* Return the part that the section NAME holds, or DWARFFILE_PARTS.  */
static size_t
part_of (const char *name, bool is_split)
{
  if (!startswith (name, ".debug_") && !startswith (name, ".zdebug_"))
    return DWARFFILE_PARTS;
  const char *word = strchr (name, '_') + 1;
  size_t length = strcspn (word, ".");
  size_t count = is_split ? DWARFFILE_TYPES : DWARFFILE_PARTS;
  size_t part = text_find_word (word, length, part_names, count);
  return part < count && strcmp (word + length, is_split ? ".dwo" : "") == 0
	     ? part
	     : DWARFFILE_PARTS;
}

/* Return the .debug_info of FILE, and fill *HEADER, if its units can be read one by one.  */
static Elf_Scn *
plain_units (const struct elffile *file, GElf_Shdr *header)
{
  Elf_Scn *found = NULL;
  ELFFILE_FOREACH (at, file)
    if (part_of (at.name, false) == DWARFFILE_INFO)
      {
	if (found != NULL || elffile_is_compressed (file, &at.header)
	    || !elffile_is_sane (file, at.scn))
	  return NULL;
	found = at.scn;
	*header = at.header;
      }
  return found;
}

/* Sections of one name are joined as a linker would join them: a .dwo file has
   one for each type unit.  */
static enum dwarffile_status
read_sections (struct dwarffile *dwarf, const struct elffile *file,
	       bool is_split, struct buffer contents[DWARFFILE_PARTS])
{
  GElf_Shdr header;
  if (!is_split && plain_units (file, &header) != NULL)
    dwarf->units = unitcopy_begin (file, &header, &contents[DWARFFILE_INFO]);
  ELFFILE_FOREACH (at, file)
    {
      size_t part = part_of (at.name, is_split);
      if (part == DWARFFILE_INFO && dwarf->units != NULL)
	continue;
      if (part != DWARFFILE_PARTS && at.header.sh_type != SHT_NOBITS
	  && !elffile_append (file, at.scn, &contents[part]))
	return elffile_has_odd_compression (file, at.scn)
		   ? DWARFFILE_NOT_INFLATED
		   : DWARFFILE_DAMAGED;
    }
  return DWARFFILE_READ;
}

enum dwarffile_status
dwarffile_read (struct dwarffile *dwarf, const struct elffile *file,
		bool is_split)
{
  *dwarf = (struct dwarffile){ .word_size = file->word_size,
			       .big_endian = file->big_endian };
  struct buffer contents[DWARFFILE_PARTS] = { 0 };
  enum dwarffile_status status
      = read_sections (dwarf, file, is_split, contents);
  for (size_t i = 0; i < DWARFFILE_PARTS; i++)
    {
      size_t size = contents[i].size;
      buffer_zeros (&contents[i], PADDING);
      dwarf->copies[i] = contents[i].data;
      dwarf->parts[i] = cursor_over (contents[i].data, size, file->big_endian);
    }
  if (status != DWARFFILE_READ)
    dwarffile_close (dwarf);
  return status;
}

static void
add_stand_in (struct image *image, const char *word)
{
  AUTO_FREE char *name = xasprintf (".debug_%s", word);
  image_add (image, name, (GElf_Shdr){ .sh_type = SHT_PROGBITS, .sh_size = 1 },
	     "");
}

/* Make DATA, which may be NULL, stand for PART.  */
static bool
lend (Elf_Data *data, const struct cursor *part)
{
  if (data == NULL)
    return false;
  data->d_buf = (void *) part->data;
  data->d_size = part->size;
  return true;
}

bool
dwarffile_begin (struct dwarffile *dwarf)
{
  struct image image;
  image_begin (&image, EM_NONE, dwarf->word_size);
  for (size_t i = 0; i < DWARFFILE_PARTS; i++)
    add_stand_in (&image, part_names[i]);

  /* If binaries have only strings in common, dwz writes a file that libdw 0.188
     takes for one without DWARF.  This satisfies it, and is never read.  */
  add_stand_in (&image, "frame");
  image_finish (&image, 0, 0);
  dwarf->image = (char *) image.bytes.data;
  dwarf->elf = elf_memory (dwarf->image, image.bytes.size);

  /* Which of the two libdw asks for depends on its version.  */
  for (size_t i = 0; i < DWARFFILE_PARTS; i++)
    {
      Elf_Scn *section = elf_getscn (dwarf->elf, 1 + i);
      if (!lend (elf_getdata (section, NULL), &dwarf->parts[i])
	  || !lend (elf_rawdata (section, NULL), &dwarf->parts[i]))
	return false;
    }

  /* libelf has read the headers, so this is for the parts alone.  */
  GElf_Ehdr header;
  if (gelf_getehdr (dwarf->elf, &header) == NULL)
    return false;
  header.e_ident[EI_DATA] = dwarf->big_endian ? ELFDATA2MSB : ELFDATA2LSB;
  if (gelf_update_ehdr (dwarf->elf, &header) != 0)
    dwarf->dwarf = dwarf_begin_elf (dwarf->elf, DWARF_C_READ, NULL);
  return dwarf->dwarf != NULL;
}

void
dwarffile_close (struct dwarffile *dwarf)
{
  dwarf_end (dwarf->dwarf);
  elf_end (dwarf->elf);
  free (dwarf->image);
  unitcopy_end (dwarf->units);
  for (size_t i = 0; i < DWARFFILE_PARTS; i++)
    free (dwarf->copies[i]);
  *dwarf = (struct dwarffile){ 0 };
}
