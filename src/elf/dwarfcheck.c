/* What can be told of DWARF without libdw.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "elf/dwarfcheck.h"

#include <dwarf.h>

bool
dwarfcheck_has_skeletons (const struct elffile *file)
{
  /* Split units have their addresses here.  */
  GElf_Shdr header;
  if (elffile_section (file, ".debug_addr", &header) == NULL
      && elffile_section (file, ".zdebug_addr", &header) == NULL)
    return false;

  struct cursor abbrevs = elffile_cursor (file, ".debug_abbrev");
  if (abbrevs.size == 0)
    abbrevs = elffile_cursor (file, ".zdebug_abbrev");
  while (!abbrevs.failed)
    {
      /* A code of zero ends a table.  Others have a tag and a flag for children.  */
      if (cursor_uleb (&abbrevs) == 0)
	continue;
      cursor_uleb (&abbrevs);
      cursor_u8 (&abbrevs);
      for (uint64_t name = 1; name != 0 && !abbrevs.failed;)
	{
	  name = cursor_uleb (&abbrevs);
	  if (name == DW_AT_dwo_name || name == DW_AT_GNU_dwo_name)
	    return true;
	  if (cursor_uleb (&abbrevs) == DW_FORM_implicit_const)
	    cursor_leb (&abbrevs, true);
	}
    }
  return false;
}

/* Move SECTION past an initial length and what that counts, and return the latter.  */
static struct cursor
take_entry (struct cursor *section)
{
  uint64_t length = cursor_u32 (section);
  if (length == UINT32_MAX)
    length = cursor_u64 (section);
  const unsigned char *bytes = cursor_take (section, length);
  return cursor_over (bytes, section->failed ? 0 : (size_t) length,
		      section->big_endian);
}

bool
dwarfcheck_frames (const struct elffile *file)
{
  GElf_Shdr header;
  Elf_Scn *section = elffile_section (file, ".debug_frame", &header);
  if (section == NULL || header.sh_size == 0
      || elffile_has_odd_compression (file, section))
    return true;

  struct cursor frames = elffile_cursor (file, ".debug_frame");
  bool has_cie = false;
  while (!frames.failed && cursor_left (&frames) != 0)
    {
      struct cursor entry = take_entry (&frames);
      has_cie |= cursor_u32 (&entry) == UINT32_MAX;
    }
  return has_cie && !frames.failed;
}

bool
dwarfcheck_rnglists (struct cursor lists)
{
  struct cursor table = take_entry (&lists);
  return lists.size == 0 || cursor_u16 (&table) == 5;
}
