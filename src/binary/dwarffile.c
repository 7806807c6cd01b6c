/* Opening the DWARF of a binary.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "binary/dwarffile.h"

#include <elfutils/libdwelf.h>
#include <string.h>

#include "binary/debugfile.h"
#include "util/i18n.h"
#include "util/log.h"
#include "util/text.h"

/* Return the part of a DWARF section's NAME that says which it is, or NULL.  */
static const char *
dwarf_part (const char *name)
{
  if (strncmp (name, ".debug_", 7) == 0)
    return name + 7;
  return strncmp (name, ".zdebug_", 8) == 0 ? name + 8 : NULL;
}

/* libdw reads and inflates every section that it knows, so hide those that
   say nothing about code, and those of unreasonable size.  Return whether
   there are units.  The note of the build-id stays in a file that IS_SHARED.  */
static bool
choose_sections (const struct elffile *file, bool is_shared)
{
  static const char *const useless[]
      = { "loc",   "loclists", "macro",	   "macinfo",
	  "frame", "pubnames", "pubtypes", "aranges" };
  bool has_units = false;
  GElf_Shdr header;
  const char *name;
  for (Elf_Scn *section = NULL;
       (section = elffile_next (file, section, &header, &name)) != NULL;)
    {
      const char *part = dwarf_part (name);
      bool wanted = (part != NULL || strcmp (name, ".gnu_debugaltlink") == 0)
		    && elffile_is_sane (file, section);
      for (size_t i = 0; wanted && part != NULL && i < COUNT_OF (useless); i++)
	wanted = strcmp (part, useless[i]) != 0;
      has_units |= wanted && part != NULL && strcmp (part, "info") == 0;
      if (!wanted && !(is_shared && header.sh_type == SHT_NOTE))
	{
	  header.sh_name = 0;
	  gelf_update_shdr (section, &header);
	}
    }
  return has_units;
}

static Dwarf *
read_dwarf (struct elffile *file)
{
  Dwarf *dwarf = choose_sections (file, false)
		     ? dwarf_begin_elf (file->elf, DWARF_C_READ, NULL)
		     : NULL;
  if (dwarf != NULL)
    elffile_detach (file);
  else
    elffile_close (file);
  return dwarf;
}

/* If binaries have only strings in common, dwz writes a FILE that libdw 0.188
   takes for one without DWARF.  So the note of the build-id, which has done its
   job, gets the name of a section that satisfies libdw and is never read.  */
static void
vouch_for_strings (const struct elffile *file)
{
  static const char stand_in[] = ".debug_frame";
  GElf_Shdr header;
  Elf_Data *names
      = elffile_data (file, elf_getscn (file->elf, file->names_index));
  if (names == NULL
      || elffile_section (file, ".note.gnu.build-id", &header) == NULL
      || header.sh_name + sizeof stand_in > names->d_size)
    return;
  memcpy ((char *) names->d_buf + header.sh_name, stand_in, sizeof stand_in);
}

/* Left to itself, libdw would open whatever the link names.  */
static bool
add_shared (struct binary *binary, const char *path, struct dwarffile *dwarf)
{
  const char *link;
  const void *id;
  ssize_t size = dwelf_dwarf_gnu_debugaltlink (dwarf->dwarf, &link, &id);
  if (size <= 0)
    return true;

  char *build_id = text_hex (id, (size_t) size);
  if (debugfile_open_shared (binary->table, path, link, build_id,
			     &dwarf->shared_file))
    {
      if (!choose_sections (&dwarf->shared_file, true))
	vouch_for_strings (&dwarf->shared_file);
      dwarf->shared
	  = dwarf_begin_elf (dwarf->shared_file.elf, DWARF_C_READ, NULL);
      elffile_detach (&dwarf->shared_file);
    }
  free (build_id);

  if (dwarf->shared != NULL)
    dwarf_setalt (dwarf->dwarf, dwarf->shared);
  else
    log_warning (_ ("no source lines for %s: part of its DWARF is in '%s', "
		    "which is missing; install the package that has it"),
		 binary->path, link);
  return dwarf->shared != NULL;
}

bool
dwarffile_open (struct binary *binary, struct dwarffile *dwarf)
{
  *dwarf = (struct dwarffile){ 0 };
  const char *path
      = binary->local_path != NULL ? binary->local_path : binary->path;
  if (elffile_open (&dwarf->file, binary_fd (binary)))
    dwarf->dwarf = read_dwarf (&dwarf->file);

  /* The addresses that we give the kernel need not be those of vmlinux.  */
  if (dwarf->dwarf == NULL && binary->kind != BINARY_KERNEL
      && debugfile_open (binary, &dwarf->file))
    {
      dwarf->dwarf = read_dwarf (&dwarf->file);
      path = binary->debug_path;
    }
  if (dwarf->dwarf != NULL && !add_shared (binary, path, dwarf))
    dwarffile_close (dwarf);
  return dwarf->dwarf != NULL;
}

void
dwarffile_close (struct dwarffile *dwarf)
{
  dwarf_end (dwarf->dwarf);
  dwarf_end (dwarf->shared);
  elffile_close (&dwarf->file);
  elffile_close (&dwarf->shared_file);
  dwarf->dwarf = NULL;
  dwarf->shared = NULL;
}
