/* The call frame information of a binary, behind one libdwfl handle.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "cfi/cfi.h"

#include <dwarf.h>
#include <string.h>

#include "elf/image.h"
#include "store/pool.h"
#include "util/alloc.h"
#include "util/cursor.h"
#include "util/file.h"

/* Ten times what the largest programs have.  */
#define FRAMES_LIMIT ((uint64_t) 256 << 20)

#define PLT_SECTIONS 4

struct cfi
{
  struct buffer image;
  struct fde_section eh;
  struct fde_section debug;
  struct fde_range plts[PLT_SECTIONS];
  size_t plt_count;
  Dwfl *dwfl;
  Dwfl_Module *module;
};

bool
cfi_is_plt_name (const char *name)
{
  return strcmp (name, ".plt") == 0 || strncmp (name, ".plt.", 5) == 0
	 || strcmp (name, ".iplt") == 0;
}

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
  struct cursor cursor = cursor_over (
      start + 4, 4, file->header.e_ident[EI_DATA] == ELFDATA2MSB);
  uint64_t vaddr = table->sh_addr + 4
		   + (uint64_t) (int64_t) (int32_t) cursor_u32 (&cursor);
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
      || header->sh_size > file->size)
    return 0;
  size_t at = image_add (image, name,
			 (GElf_Shdr){ .sh_type = SHT_PROGBITS,
				      .sh_flags = SHF_ALLOC,
				      .sh_addr = header->sh_addr,
				      .sh_size = header->sh_size });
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
  Elf_Data *debug;
};

static void
find_sections (struct cfi *cfi, const struct elffile *file,
	       struct sections *found)
{
  GElf_Shdr header;
  const char *name;
  for (Elf_Scn *section = NULL;
       (section = elffile_next (file, section, &header, &name)) != NULL;)
    if (header.sh_type == SHT_NOBITS)
      continue;
    else if (strcmp (name, ".eh_frame") == 0)
      found->frames = header;
    else if (strcmp (name, ".eh_frame_hdr") == 0)
      found->table = header;
    else if (found->debug == NULL
	     && (strcmp (name, ".debug_frame") == 0
		 || strcmp (name, ".zdebug_frame") == 0))
      found->debug = elffile_data (file, section);
    else if (cfi_is_plt_name (name) && cfi->plt_count < PLT_SECTIONS)
      cfi->plts[cfi->plt_count++]
	  = (struct fde_range){ header.sh_addr, header.sh_size };
  if (found->frames.sh_size == 0)
    find_by_segments (file, &found->frames, &found->table);
}

static void
make_image (struct cfi *cfi, const struct binary *binary,
	    const struct elffile *file)
{
  struct sections found = { 0 };
  find_sections (cfi, file, &found);

  struct image image;
  image_begin (&image, binary->machine, binary->word_size, binary->big_endian);
  size_t debug_at = 0;
  if (found.debug != NULL && found.debug->d_size <= FRAMES_LIMIT)
    {
      debug_at = image_add (&image, ".debug_frame",
			    (GElf_Shdr){ .sh_type = SHT_PROGBITS,
					 .sh_size = found.debug->d_size });
      memcpy (image.bytes.data + debug_at, found.debug->d_buf,
	      found.debug->d_size);
      cfi->debug = (struct fde_section){ .data = image.bytes.data + debug_at,
					 .size = found.debug->d_size,
					 .word_size = binary->word_size,
					 .big_endian = binary->big_endian };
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
    .word_size = binary->word_size,
    .big_endian = binary->big_endian,
    .header = table_at != 0 ? image.bytes.data + table_at : NULL,
    .header_size = (size_t) found.table.sh_size,
    .header_vaddr = found.table.sh_addr,
  };
  fde_index (&cfi->eh);
  if (table_at != 0 && cfi->eh.table_count == 0)
    image.sections.items[table_index].sh_name = 0;
  if (frames_at != 0 && cfi->eh.table_count == 0 && cfi->eh.starts.count == 0)
    image.sections.count--;

  const struct segment *last
      = &binary->segments.items[binary->segments.count - 1];
  image_finish (&image, 0, last->vaddr + last->size);
  cfi->image = image.bytes;
  cfi->eh.data = cfi->image.data + frames_at;
  cfi->eh.header = cfi->image.data + table_at;
  cfi->debug.data = cfi->image.data + debug_at;
}

static struct cfi *
load (struct binary *binary)
{
  if (binary->cfi == NULL)
    {
      struct elffile file;
      binary->cfi = xcalloc (1, sizeof *binary->cfi);
      if (elffile_open (&file, binary_fd (binary)))
	make_image (binary->cfi, binary, &file);
      elffile_close (&file);
    }
  return binary->cfi;
}

#define UNUSED __attribute__ ((unused))

static int
find_elf (Dwfl_Module *module UNUSED, void **userdata, const char *name UNUSED,
	  Dwarf_Addr base UNUSED, char **path UNUSED, Elf **elf)
{
  struct cfi *cfi = *userdata;
  *elf = elf_memory ((char *) cfi->image.data, cfi->image.size);
  return -1;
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
cfi_dwfl (struct binary *binary)
{
  static const Dwfl_Callbacks callbacks
      = { .find_elf = find_elf, .find_debuginfo = find_no_debuginfo };
  struct cfi *cfi = load (binary);
  if (cfi->dwfl != NULL || cfi->image.data == NULL)
    return cfi->dwfl;

  const struct segment *last
      = &binary->segments.items[binary->segments.count - 1];
  cfi->dwfl = dwfl_begin (&callbacks);
  if (cfi->dwfl != NULL)
    cfi->module = dwfl_report_module (cfi->dwfl, binary->path, 0,
				      last->vaddr + last->size);
  if (cfi->module == NULL)
    alloc_failed ();

  void **userdata;
  Dwarf_Addr bias;
  dwfl_module_info (cfi->module, &userdata, NULL, NULL, NULL, NULL, NULL,
		    NULL);
  *userdata = cfi;
  dwfl_report_end (cfi->dwfl, NULL, NULL);
  dwfl_module_getelf (cfi->module, &bias);
  return cfi->dwfl;
}

/* Fill *ENTRY from the one that covers VADDR.  Return its section, or NULL.  */
static const struct fde_section *
find_entry (struct cfi *cfi, uint64_t vaddr, struct fde_entry *entry)
{
  return fde_find (&cfi->eh, vaddr, entry)	? &cfi->eh
	 : fde_find (&cfi->debug, vaddr, entry) ? &cfi->debug
						: NULL;
}

bool
cfi_range (struct binary *binary, uint64_t vaddr, struct fde_range *range)
{
  struct fde_entry entry;
  if (find_entry (load (binary), vaddr, &entry) == NULL)
    return false;
  *range = entry.range;
  return true;
}

bool
cfi_row (struct binary *binary, uint64_t vaddr, struct row *row)
{
  struct fde_entry entry;
  return find_entry (load (binary), vaddr, &entry) != NULL
	 && row_at (binary->arch, &entry, vaddr, row);
}

Dwarf_Frame *
cfi_frame (struct binary *binary, uint64_t vaddr)
{
  struct cfi *cfi = load (binary);
  struct fde_entry entry;
  const struct fde_section *section = find_entry (cfi, vaddr, &entry);
  if (section == NULL || !fde_is_harmless (section, &entry)
      || cfi_dwfl (binary) == NULL)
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

bool
cfi_in_plt (struct binary *binary, uint64_t vaddr, uint64_t *into)
{
  const struct cfi *cfi = load (binary);
  for (size_t i = 0; i < cfi->plt_count; i++)
    {
      *into = vaddr - cfi->plts[i].vaddr;
      if (*into < cfi->plts[i].size)
	return true;
    }
  return false;
}

void
cfi_end (struct cfi *cfi)
{
  if (cfi == NULL)
    return;
  dwfl_end (cfi->dwfl);
  fde_clear (&cfi->eh);
  fde_clear (&cfi->debug);
  free (cfi->image.data);
  free (cfi);
}
