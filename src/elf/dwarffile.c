/* Giving libdw a file that cannot be trusted.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "elf/dwarffile.h"

#include "util/text.h"

/* Return the part of a DWARF section's NAME that says which it is, or "".  */
static const char *
dwarf_part (const char *name)
{
  if (startswith (name, ".debug_"))
    return name + 7;
  return startswith (name, ".zdebug_") ? name + 8 : "";
}

/* libdw reads and inflates every section that it knows, and opens whatever file
   one of them names, be it a FIFO or a device.  So take the name from all but
   those that we need and that are of reasonable size.  Return whether there are
   units.  */
static bool
choose_sections (const struct elffile *file)
{
  static const char *const needed[]
      = { "info",     "types",	     "abbrev", "line",	 "str",
	  "line_str", "str_offsets", "addr",   "ranges", "rnglists" };
  bool has_units = false;
  ELFFILE_FOREACH (at, file)
    {
      const char *part = dwarf_part (at.name);
      if (text_find_word (part, strlen (part), needed, COUNT_OF (needed))
	      < COUNT_OF (needed)
	  && elffile_is_sane (file, at.scn))
	has_units |= strcmp (part, "info") == 0;
      else
	{
	  at.header.sh_name = 0;
	  gelf_update_shdr (at.scn, &at.header);
	}
    }
  return has_units;
}

/* If binaries have only strings in common, dwz writes a FILE that libdw 0.188
   takes for one without DWARF.  So the table of section names gets the name of
   a section that satisfies libdw and is never read.  */
static bool
vouch_for_strings (const struct elffile *file)
{
  static const char stand_in[] = ".debug_frame";
  GElf_Shdr header;
  Elf_Scn *names = elf_getscn (file->elf, file->names_index);
  Elf_Data *more
      = elffile_data (file, names) != NULL ? elf_newdata (names) : NULL;
  if (more == NULL || gelf_getshdr (names, &header) == NULL)
    return false;
  more->d_buf = (void *) stand_in;
  more->d_size = sizeof stand_in;
  more->d_off = (int64_t) header.sh_size;
  header.sh_name = (GElf_Word) header.sh_size;
  header.sh_size += sizeof stand_in;
  return gelf_update_shdr (names, &header) != 0;
}

bool
dwarffile_read (struct dwarffile *dwarf, bool is_shared,
		const char **inflate_error)
{
  /* ELF says that name 0 is empty, and choose_sections relies on it.  */
  struct elffile *file = &dwarf->file;
  const char *no_name = elf_strptr (file->elf, file->names_index, 0);
  *inflate_error = NULL;
  if (no_name != NULL && no_name[0] == '\0'
      && (choose_sections (file) || (is_shared && vouch_for_strings (file))))
    {
      /* libdw would go on as if there were no units.  Once inflated they would
	 not pass for sane, so this comes last.  */
      GElf_Shdr header;
      Elf_Scn *units = elffile_section (file, ".debug_info", &header);
      if (elffile_is_sane (file, units)
	  && (header.sh_flags & SHF_COMPRESSED) != 0
	  && elffile_data (file, units) == NULL)
	*inflate_error = elf_errmsg (-1);
      dwarf->dwarf = dwarf_begin_elf (file->elf, DWARF_C_READ, NULL);
    }
  if (dwarf->dwarf != NULL)
    elffile_detach (file);
  else
    elffile_close (file);
  return dwarf->dwarf != NULL;
}

void
dwarffile_close (struct dwarffile *dwarf)
{
  dwarf_end (dwarf->dwarf);
  elffile_close (&dwarf->file);
  dwarf->dwarf = NULL;
}
