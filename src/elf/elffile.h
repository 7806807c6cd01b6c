/* Reading ELF files that cannot be trusted.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef ELF_ELFFILE_H
#define ELF_ELFFILE_H 1

#include <gelf.h>

#include "arch/arch.h"
#include "util/buffer.h"
#include "util/cursor.h"

/* The largest section that is read, after inflation.  */
#define ELFFILE_SECTION_LIMIT ((uint64_t) 2 << 30)

#define ELFFILE_ROOM 64

/* Files are read, never mapped, so that truncating one cannot crash us.  */
struct elffile
{
  Elf *elf;
  /* Ours to close, or -1.  */
  int fd;
  struct stat status;
  GElf_Ehdr header;
  unsigned word_size;
  bool big_endian;
  /* NULL if we cannot unwind its code.  */
  const struct arch *arch;
  size_t names_index;
  /* The contents of sections that libelf could not inflate itself.  */
  struct elffile_inflated *inflated;
};

struct elffile_section
{
  Elf_Scn *scn;
  GElf_Shdr header;
  const char *name;
};

#define ELFFILE_FOREACH(section, file)                                       \
 for (struct elffile_section (section) = { 0 };                              \
      ((section).scn = elffile_next (file, (section).scn, &(section).header, \
				     &(section).name))                       \
      != NULL;)

/* Start reading FD, which stays the caller's; -1 just fails.  After a failure,
   or if all zeros, FILE has no sections or segments, and may still be
   closed.  */
extern bool elffile_open (struct elffile *file, int fd);

/* The same for an FD that is taken over.  */
extern bool elffile_adopt (struct elffile *file, int fd);

/* Give up the descriptor.  What has been read stays valid.  */
extern void elffile_detach (struct elffile *file);
extern void elffile_close (struct elffile *file);

/* Return the section after AFTER, or the first for NULL, and fill *HEADER
   and *NAME.  Return NULL at the end.  */
extern Elf_Scn *elffile_next (const struct elffile *file, Elf_Scn *after,
			      GElf_Shdr *header, const char **name);

/* A file that is cut short may keep its build-id, but loses its sections.  */
static inline bool
elffile_has_sections (const struct elffile *file)
{
  return elf_nextscn (file->elf, NULL) != NULL;
}

/* Fill *HEADER from the first PT_LOAD segment from number *INDEX on, and move
   *INDEX past it.  Return false at the end.  */
extern bool elffile_next_load (const struct elffile *file, int *index,
			       GElf_Phdr *header);

/* Return the first section of this NAME that has contents, or NULL.  */
extern Elf_Scn *elffile_section (const struct elffile *file, const char *name,
				 GElf_Shdr *header);

/* Return whether SECTION, which may be NULL, lies in the file and would not
   inflate beyond reason.  */
extern bool elffile_is_sane (const struct elffile *file, Elf_Scn *section);

/* Return the contents of SECTION, inflated, or NULL if it is not sane or
   cannot be read.  FILE owns them.  */
extern Elf_Data *elffile_data (const struct elffile *file, Elf_Scn *section);

/* The same for the section that HEADER links to.  */
extern Elf_Data *elffile_linked (const struct elffile *file,
				 const GElf_Shdr *header);

/* The same for the section NAME, as a cursor, which is empty instead of
   NULL.  */
extern struct cursor elffile_cursor (const struct elffile *file,
				     const char *name);

/* Add what elffile_data gives for SECTION to CONTENTS, unless the sum is beyond
   reason, and leave room for ELFFILE_ROOM bytes more.  FILE must have its
   descriptor, and keeps no large copy.  */
extern bool elffile_append (const struct elffile *file, Elf_Scn *section,
			    struct buffer *contents);

extern bool elffile_is_compressed (const struct elffile *file,
				   const GElf_Shdr *header);

/* Return whether SECTION is compressed with something else than zlib or zstd.  */
extern bool elffile_has_odd_compression (const struct elffile *file,
					 Elf_Scn *section);

/* Return the string at OFFSET of the string table TABLE, or "".  */
extern const char *elffile_string (const Elf_Data *table, uint64_t offset);

/* Move NOTES, which have this ALIGNMENT, past the next one of this OWNER and
   TYPE, and return its descriptor, which is empty if there is no such note.
   OWNER has three letters.  */
extern struct cursor elffile_next_note (struct cursor *notes,
					uint64_t alignment, const char *owner,
					uint32_t type);

/* Return the build-id in hex, or the text of .note.package, or NULL if there
   is none.  The caller frees it.  */
extern char *elffile_build_id (const struct elffile *file);
extern char *elffile_package (const struct elffile *file);

/* Return whether FD is an ELF file with this BUILD_ID.  */
extern bool elffile_has_build_id (int fd, const char *build_id);

#endif
