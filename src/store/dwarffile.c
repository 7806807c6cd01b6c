/* Opening the DWARF of a binary.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "store/dwarffile.h"

#include <string.h>

#include "store/debugfile.h"
#include "util/i18n.h"
#include "util/log.h"

/* Return the part of a DWARF section's NAME that says which it is, or "".  */
static const char *
dwarf_part (const char *name)
{
  if (strncmp (name, ".debug_", 7) == 0)
    return name + 7;
  return strncmp (name, ".zdebug_", 8) == 0 ? name + 8 : "";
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
  GElf_Shdr header;
  const char *name;
  for (Elf_Scn *section = NULL;
       (section = elffile_next (file, section, &header, &name)) != NULL;)
    {
      const char *part = dwarf_part (name);
      bool wanted = false;
      for (size_t i = 0; !wanted && i < COUNT_OF (needed); i++)
	wanted = strcmp (part, needed[i]) == 0;
      if (wanted && elffile_is_sane (file, section))
	has_units |= strcmp (part, "info") == 0;
      else
	{
	  header.sh_name = 0;
	  gelf_update_shdr (section, &header);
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

/* DWARF is opened anew for each output that needs it.  */
static bool
is_first_warning (const struct binary *binary)
{
  return (*map_at (&binary->table->warned, (uintptr_t) binary))++ == 0;
}

/* libelf may not know how the units of FILE are compressed, and then libdw goes on
   as if there were none.  */
static void
check_compression (const struct binary *binary, const struct elffile *file)
{
  GElf_Shdr header;
  Elf_Scn *units = elffile_section (file, ".debug_info", &header);
  if (elffile_is_sane (file, units) && (header.sh_flags & SHF_COMPRESSED) != 0
      && elffile_data (file, units) == NULL && is_first_warning (binary))
    log_warning (
	_ ("no source lines for %s: libelf cannot inflate its DWARF "
	   "(%s); run objcopy --decompress-debug-sections on the file "
	   "that has it"),
	binary->path, elf_errmsg (-1));
}

/* Return BINARY's DWARF in FILE, which needs no units if it IS_SHARED, or NULL.  */
static Dwarf *
read_dwarf (const struct binary *binary, struct elffile *file, bool is_shared)
{
  /* ELF says that name 0 is empty, and choose_sections relies on it.  */
  const char *no_name = elf_strptr (file->elf, file->names_index, 0);
  bool is_usable
      = no_name != NULL && no_name[0] == '\0'
	&& (choose_sections (file) || (is_shared && vouch_for_strings (file)));

  /* This inflates the units, after which they would not pass for sane.  */
  if (is_usable)
    check_compression (binary, file);
  Dwarf *dwarf
      = is_usable ? dwarf_begin_elf (file->elf, DWARF_C_READ, NULL) : NULL;
  if (dwarf != NULL)
    elffile_detach (file);
  else
    elffile_close (file);
  return dwarf;
}

/* Give DWARF, which is BINARY's and lies at PATH, the part that LINK names.  */
static bool
add_shared (struct binary *binary, const char *path,
	    const struct debugfile_link *link, struct dwarffile *dwarf)
{
  if (debugfile_open_shared (binary->table, path, link, &dwarf->shared_file))
    dwarf->shared = read_dwarf (binary, &dwarf->shared_file, true);
  if (dwarf->shared != NULL)
    dwarf_setalt (dwarf->dwarf, dwarf->shared);
  else if (is_first_warning (binary))
    log_warning (_ ("no source lines for %s: part of its DWARF is in '%s', "
		    "which is missing, unreadable or of another build; put "
		    "back the file that dwz made, or install its package"),
		 binary->path, link->path);
  return dwarf->shared != NULL;
}

/* Read DWARF->FILE, which is open, is BINARY's and lies at PATH.  Return whether
   it has units, even if they turn out to be of no use.  */
static bool
read_file (struct binary *binary, const char *path, struct dwarffile *dwarf)
{
  struct debugfile_link link;
  bool has_link = debugfile_link_read (&dwarf->file, &link);
  dwarf->dwarf = read_dwarf (binary, &dwarf->file, false);
  bool has_units = dwarf->dwarf != NULL;
  if (has_units && has_link && !add_shared (binary, path, &link, dwarf))
    dwarffile_close (dwarf);
  free (link.id);
  return has_units;
}

bool
dwarffile_open (struct binary *binary, struct dwarffile *dwarf)
{
  *dwarf = (struct dwarffile){ 0 };
  bool is_own = elffile_open (&dwarf->file, binary_fd (binary))
		&& read_file (binary,
			      binary->local_path != NULL ? binary->local_path
							 : binary->path,
			      dwarf);

  /* The addresses that we give the kernel need not be those of vmlinux.  */
  if (!is_own && binary->kind != BINARY_KERNEL
      && debugfile_open (binary, &dwarf->file))
    read_file (binary, binary->debug_path, dwarf);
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
