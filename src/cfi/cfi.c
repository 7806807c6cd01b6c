/* The call frame information of a file, behind one libdwfl handle.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "cfi/cfi.h"

#include <dwarf.h>

#include "elf/image.h"
#include "elf/plt.h"
#include "util/alloc.h"
#include "util/file.h"

/* Ten times what the largest programs have.  */
#define FRAMES_LIMIT ((uint64_t) 256 << 20)

#define PLT_SECTIONS 4

/* libdwfl looks at no more registers than this on our CPUs.  */
#define LIBDWFL_REGISTERS 128

struct cfi
{
  const struct arch *arch;
  struct buffer image;
  struct fde_section eh;
  struct fde_section debug;
  struct fde_range plts[PLT_SECTIONS];
  size_t plt_count;
  Dwfl *dwfl;
  Dwfl_Module *module;
  bool has_seen_debug_file;
};

/* Describe the two sections from the segments of FILE, for one whose section
   headers are gone.  .eh_frame is taken to fill the rest of its segment.  */
static void
find_by_segments (const struct elffile *file, GElf_Shdr *frames,
		  GElf_Shdr *table)
{
  GElf_Phdr segment;
  for (int i = 0; gelf_getphdr (file->elf, i, &segment) != NULL; i++)
    if (segment.p_type == PT_GNU_EH_FRAME)
      *table = (GElf_Shdr){ .sh_addr = segment.p_vaddr,
			    .sh_offset = segment.p_offset,
			    .sh_size = segment.p_filesz };

  unsigned char start[8];
  if (table->sh_size < sizeof start
      || !file_read_at (file->fd, start, sizeof start, table->sh_offset)
      || start[1] != (DW_EH_PE_pcrel | DW_EH_PE_sdata4))
    return;
  struct cursor cursor = cursor_over (start + 4, 4, file->big_endian);
  uint64_t vaddr = table->sh_addr + 4 + cursor_int (&cursor, 4);
  for (int i = 0; gelf_getphdr (file->elf, i, &segment) != NULL; i++)
    {
      uint64_t into = vaddr - segment.p_vaddr;
      if (segment.p_type == PT_LOAD && into < segment.p_filesz)
	*frames = (GElf_Shdr){ .sh_addr = vaddr,
			       .sh_offset = segment.p_offset + into,
			       .sh_size = segment.p_filesz - into };
    }
}

/* Add the section of FILE with HEADER to IMAGE, as NAME.  Return its offset
   there, or zero.  */
static size_t
copy_section (struct image *image, const char *name,
	      const struct elffile *file, const GElf_Shdr *header)
{
  if (header->sh_size == 0 || header->sh_size > FRAMES_LIMIT
      || header->sh_size > (uint64_t) file->status.st_size)
    return 0;
  size_t at = image_add (image, name,
			 (GElf_Shdr){ .sh_type = SHT_PROGBITS,
				      .sh_flags = SHF_ALLOC,
				      .sh_addr = header->sh_addr,
				      .sh_size = header->sh_size },
			 NULL);
  size_t size = (size_t) header->sh_size;
  if (file_read_at (file->fd, alloc_populate (image->bytes.data + at, size),
		    size, header->sh_offset))
    return at;
  image->sections.count--;
  return 0;
}

/* The frame sections of a file.  */
struct sections
{
  GElf_Shdr frames;
  GElf_Shdr table;
};

/* Return the .debug_frame of FILE, or NULL.  */
static Elf_Data *
debug_frame_of (const struct elffile *file)
{
  GElf_Shdr header;
  return elffile_data (
      file, elffile_section (file, ".debug_frame", &header)
		?: elffile_section (file, ".zdebug_frame", &header));
}

static void
find_sections (struct cfi *cfi, const struct elffile *file,
	       struct sections *found)
{
  ELFFILE_FOREACH (at, file)
    if (at.header.sh_type == SHT_NOBITS)
      continue;
    else if (strcmp (at.name, ".eh_frame") == 0)
      found->frames = at.header;
    else if (strcmp (at.name, ".eh_frame_hdr") == 0)
      found->table = at.header;
    else if (plt_is_section (at.name) && cfi->plt_count < PLT_SECTIONS)
      cfi->plts[cfi->plt_count++]
	  = (struct fde_range){ at.header.sh_addr, at.header.sh_size };
  if (found->frames.sh_size == 0)
    find_by_segments (file, &found->frames, &found->table);
}

static void
make_image (struct cfi *cfi, const struct elffile *file, const Elf_Data *debug,
	    uint64_t end_vaddr)
{
  struct sections found = { 0 };
  find_sections (cfi, file, &found);

  struct image image;
  image_begin (&image, file->header.e_machine, file->word_size);
  size_t debug_at = 0;
  if (debug != NULL && debug->d_size <= FRAMES_LIMIT)
    {
      GElf_Shdr header = { .sh_type = SHT_PROGBITS, .sh_size = debug->d_size };
      debug_at = image_add (&image, ".debug_frame", header, debug->d_buf);
      cfi->debug = (struct fde_section){ .data = image.bytes.data + debug_at,
					 .size = debug->d_size,
					 .word_size = file->word_size,
					 .big_endian = file->big_endian };
      fde_index (&cfi->debug);
      if (cfi->debug.starts.count == 0)
	image.sections.count--;

      /* libdwfl tries both sections, so all of both must be checked.  */
      found.table.sh_size = 0;
    }

  /* libdw looks for the table only among the sections before .eh_frame.  */
  size_t table_index = image.sections.count;
  size_t table_at = copy_section (&image, ".eh_frame_hdr", file, &found.table);
  size_t frames_at = copy_section (&image, ".eh_frame", file, &found.frames);
  cfi->eh = (struct fde_section){
    .data = image.bytes.data + frames_at,
    .size = frames_at != 0 ? (size_t) found.frames.sh_size : 0,
    .vaddr = found.frames.sh_addr,
    .is_eh = true,
    .word_size = file->word_size,
    .big_endian = file->big_endian,
    .header = table_at != 0 ? image.bytes.data + table_at : NULL,
    .header_size = (size_t) found.table.sh_size,
    .header_vaddr = found.table.sh_addr,
  };
  fde_index (&cfi->eh);
  if (table_at != 0 && cfi->eh.table_count == 0)
    image.sections.items[table_index].sh_name = 0;
  if (frames_at != 0 && cfi->eh.table_count == 0 && cfi->eh.starts.count == 0)
    image.sections.count--;

  image_finish (&image, 0, end_vaddr);
  cfi->image = image.bytes;
  cfi->eh.data = cfi->image.data + frames_at;
  cfi->eh.header = cfi->image.data + table_at;
  cfi->debug.data = cfi->image.data + debug_at;
}

struct cfi *
cfi_begin (int fd, const struct arch *arch, uint64_t end_vaddr)
{
  AUTO (elffile_close) struct elffile file;
  struct cfi *cfi = xcalloc (1, sizeof *cfi);
  cfi->arch = arch;
  if (elffile_open (&file, fd) && file.arch == arch)
    make_image (cfi, &file, debug_frame_of (&file), end_vaddr);
  return cfi;
}

static void
clear (struct cfi *cfi)
{
  dwfl_end (cfi->dwfl);
  fde_clear (&cfi->eh);
  fde_clear (&cfi->debug);
  free (cfi->image.data);
}

bool
cfi_wants_debug_file (struct cfi *cfi)
{
  bool wants = !cfi->has_seen_debug_file && cfi->image.data != NULL
	       && cfi->debug.size == 0;
  cfi->has_seen_debug_file = true;
  return wants;
}

void
cfi_add_debug_file (struct cfi *cfi, int fd, const struct elffile *debug_file,
		    uint64_t end_vaddr)
{
  const Elf_Data *debug = debug_frame_of (debug_file);
  AUTO (elffile_close) struct elffile file = { 0 };
  if (debug == NULL || !elffile_open (&file, fd) || file.arch != cfi->arch)
    return;
  clear (cfi);
  *cfi = (struct cfi){ file.arch, .has_seen_debug_file = true };
  make_image (cfi, &file, debug, end_vaddr);
}

static int
find_no_debuginfo (Dwfl_Module *module UNUSED, void **userdata UNUSED,
		   const char *name UNUSED, Dwarf_Addr base UNUSED,
		   const char *path UNUSED, const char *link UNUSED,
		   GElf_Word crc UNUSED, char **debug_path UNUSED)
{
  return -1;
}

Dwfl *
cfi_dwfl (struct cfi *cfi)
{
  static const Dwfl_Callbacks callbacks
      = { .find_debuginfo = find_no_debuginfo };
  if (cfi->dwfl != NULL || cfi->image.data == NULL)
    return cfi->dwfl;

  cfi->dwfl = dwfl_begin (&callbacks);
  cfi->module = dwfl_report_offline_memory (
      cfi->dwfl, "", "", (char *) cfi->image.data, cfi->image.size);
  if (cfi->module == NULL)
    alloc_failed ();
  dwfl_report_end (cfi->dwfl, NULL, NULL);
  return cfi->dwfl;
}

/* Fill *FDE from the one that covers VADDR.  Return its section, or NULL.  */
static const struct fde_section *
find_fde (struct cfi *cfi, uint64_t vaddr, struct fde *fde)
{
  return fde_find (&cfi->eh, vaddr, fde)      ? &cfi->eh
	 : fde_find (&cfi->debug, vaddr, fde) ? &cfi->debug
					      : NULL;
}

void
cfi_prefetch (const struct cfi *cfi, uint64_t vaddr, unsigned stage)
{
  fde_prefetch (&cfi->eh, vaddr, stage);
}

bool
cfi_range (struct cfi *cfi, uint64_t vaddr, struct fde_range *range)
{
  struct fde fde;
  if (find_fde (cfi, vaddr, &fde) == NULL)
    return false;
  *range = fde.range;
  return true;
}

bool
cfi_row (struct cfi *cfi, uint64_t vaddr, struct row *row)
{
  struct fde fde;
  return find_fde (cfi, vaddr, &fde) != NULL
	 && row_at (cfi->arch, &fde, vaddr, row);
}

Dwarf_Frame *
cfi_frame (struct cfi *cfi, uint64_t vaddr)
{
  struct fde fde;
  const struct fde_section *section = find_fde (cfi, vaddr, &fde);
  if (section == NULL || !fde_is_harmless (section, &fde)
      || cfi_dwfl (cfi) == NULL)
    return NULL;

  Dwarf_Addr bias;
  Dwarf_Frame *frame;
  Dwarf_CFI *table = section->is_eh
			 ? dwfl_module_eh_cfi (cfi->module, &bias)
			 : dwfl_module_dwarf_cfi (cfi->module, &bias);
  return table != NULL && dwarf_cfi_addrframe (table, vaddr, &frame) == 0
	     ? frame
	     : NULL;
}

/* Compilers and libc need only these.  Some of the others can make libdwfl
   trap, loop or leak.  */
static bool
is_usual (uint8_t atom)
{
  return atom == DW_OP_deref || atom == DW_OP_regx || atom == DW_OP_bregx
	 || atom == DW_OP_nop || atom == DW_OP_stack_value
	 || (atom >= DW_OP_const1u && atom <= DW_OP_rot)
	 || (atom >= DW_OP_and && atom <= DW_OP_breg31 && atom != DW_OP_div
	     && atom != DW_OP_mod && atom != DW_OP_bra && atom != DW_OP_skip);
}

static bool
are_harmless (const Dwarf_Op *ops, size_t count, bool is_cfa)
{
  for (size_t i = 0; i < count; i++)
    if (!is_usual (ops[i].atom)
	&& !(ops[i].atom == DW_OP_call_frame_cfa && !is_cfa && i == 0))
      return false;
  return count <= 64;
}

bool
cfi_frame_is_harmless (Dwarf_Frame *frame)
{
  Dwarf_Op room[3];
  Dwarf_Op *ops;
  size_t count;
  bool ok = dwarf_frame_cfa (frame, &ops, &count) == 0
	    && are_harmless (ops, count, true);
  for (int number = 0; ok && number < LIBDWFL_REGISTERS; number++)
    ok = dwarf_frame_register (frame, number, room, &ops, &count) == 0
	 && are_harmless (ops, count, false);
  return ok;
}

bool
cfi_in_plt (const struct cfi *cfi, uint64_t vaddr)
{
  for (size_t i = 0; i < cfi->plt_count; i++)
    if (vaddr - cfi->plts[i].vaddr < cfi->plts[i].size)
      return true;
  return false;
}

void
cfi_end (struct cfi *cfi)
{
  if (cfi != NULL)
    clear (cfi);
  free (cfi);
}
