/* Reading ELF files that cannot be trusted.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef ELF_ELFFILE_H
#define ELF_ELFFILE_H 1

#include <gelf.h>
#include <stdbool.h>
#include <stdint.h>

#include "arch/arch.h"

/* The largest section that is read, after inflation.  */
#define ELFFILE_SECTION_LIMIT ((uint64_t) 2 << 30)

/* Files are read, never mapped, so that truncating one cannot crash us.  */
struct elffile
{
  Elf *elf;
  /* Our own duplicate, or -1.  */
  int fd;
  uint64_t size;
  GElf_Ehdr header;
  unsigned word_size;
  bool big_endian;
  /* NULL if we cannot unwind its code.  */
  const struct arch *arch;
  size_t names_index;
};

/* Start reading FD, which stays the caller's; -1 just fails.  Whether or not
   that succeeds, elffile_close is safe, as it is on all zeros.  */
extern bool elffile_open (struct elffile *file, int fd);

/* The same for a copy of the SIZE bytes at IMAGE.  */
extern bool elffile_open_memory (struct elffile *file, void *image,
				 size_t size);

/* Give up the descriptor.  What has been read stays valid.  */
extern void elffile_detach (struct elffile *file);
extern void elffile_close (struct elffile *file);

/* Return the section after AFTER, or the first for NULL, and fill *HEADER
   and *NAME.  Return NULL at the end.  */
extern Elf_Scn *elffile_next (const struct elffile *file, Elf_Scn *after,
			      GElf_Shdr *header, const char **name);

/* Return the first section of this NAME that has contents, or NULL.  */
extern Elf_Scn *elffile_section (const struct elffile *file, const char *name,
				 GElf_Shdr *header);

/* Return whether SECTION, which may be NULL, lies in the file and would not
   inflate beyond reason.  */
extern bool elffile_is_sane (const struct elffile *file, Elf_Scn *section);

/* Return the contents of SECTION, inflated, or NULL if it is not sane or
   cannot be read.  FILE owns them.  */
extern Elf_Data *elffile_data (const struct elffile *file, Elf_Scn *section);

/* Return the string at OFFSET of the string table TABLE, or "".  */
extern const char *elffile_string (const Elf_Data *table, uint64_t offset);

/* Return the build-id in hex, or the text of .note.package, or NULL if there
   is none.  The caller frees it.  */
extern char *elffile_build_id (const struct elffile *file);
extern char *elffile_package (const struct elffile *file);

/* Return whether FD is an ELF file with this BUILD_ID.  */
extern bool elffile_has_build_id (int fd, const char *build_id);

#endif
