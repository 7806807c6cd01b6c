/* The code of the running kernel, as binaries.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "store/kallsyms.h"

#include "elf/image.h"
#include "util/alloc.h"
#include "util/file.h"
#include "util/hash.h"
#include "util/intern.h"
#include "util/sort.h"

/* How long a function is taken to be at most, since no sizes are given; and
   the last of its part, after which anything may come.  */
#define SIZE_LIMIT (1 << 18)
#define LAST_SIZE_LIMIT 4096

#define NOTES_LIMIT 65536

struct entry
{
  uint64_t pc;
  uint64_t vaddr;
  const char *name;
  uint32_t size;
  uint32_t part;
  /* The letter that nm would print.  */
  char type;
};

struct part
{
  struct binary *binary;
  bool was_made;
  uint64_t first_pc;
  uint64_t end_vaddr;
  /* Its entries are among these.  */
  size_t first_entry;
  size_t end_entry;
};

struct kallsyms
{
  struct binaries *binaries;
  const char *sysfs;
  char *text;
  VECTOR (struct entry) entries;
  /* The kernel itself is the first.  */
  VECTOR (struct part) parts;
  struct intern part_names;
  /* From the hash of a name to its address, once that is asked for.  */
  struct map by_name;
};

static uint32_t
part_called (struct kallsyms *kallsyms, const char *name)
{
  uint32_t index = intern_number (&kallsyms->part_names, name);
  if (index == kallsyms->parts.count)
    VECTOR_ADD (&kallsyms->parts, 0);
  return index;
}

static const char *
name_of_part (const struct kallsyms *kallsyms, uint32_t index)
{
  return kallsyms->part_names.entries.items[index].bytes;
}

static bool
is_code (const struct entry *entry)
{
  return strchr ("tTwW", entry->type) != NULL && entry->name[0] != '$';
}

/* Read lines such as "ffffffffc0123000 t name\t[module]".  */
static void
parse (struct kallsyms *kallsyms)
{
  part_called (kallsyms, "[kernel.kallsyms]");
  for (char *rest = kallsyms->text, *line;
       (line = strsep (&rest, "\n")) != NULL;)
    {
      struct entry entry = { .pc = strtoull (line, &line, 16) };
      if (entry.pc == 0 || line[0] != ' ' || line[1] == '\0' || line[2] != ' ')
	continue;
      entry.type = line[1];
      line += 3;
      entry.name = strsep (&line, "\t");
      if (line != NULL)
	entry.part = part_called (kallsyms, line);
      VECTOR_PUSH (&kallsyms->entries, entry);
      if (entry.part == 0 && strcmp (entry.name, "_text") == 0)
	kallsyms->parts.items[0].first_pc = entry.pc;
    }
  SORT_VECTOR (&kallsyms->entries);
}

/* Keep the functions, and give them sizes and public addresses.  */
static void
lay_out (struct kallsyms *kallsyms)
{
  const struct arch *arch = arch_host ();
  struct entry *all = kallsyms->entries.items;
  size_t count = kallsyms->entries.count;
  size_t kept = 0;
  for (size_t i = 0, next = 0; i < count; i++)
    {
      struct entry entry = all[i];
      struct part *part = &kallsyms->parts.items[entry.part];
      while (next < count && (next <= i || all[next].pc == entry.pc))
	next++;
      if (!is_code (&entry) || entry.pc < part->first_pc)
	continue;
      if (part->first_pc == 0)
	part->first_pc = entry.pc;

      uint64_t gap = next < count ? all[next].pc - entry.pc : UINT64_MAX;
      uint64_t limit = gap <= SIZE_LIMIT && all[next].part == entry.part
			   ? SIZE_LIMIT
			   : LAST_SIZE_LIMIT;
      entry.size = (uint32_t) (MIN (gap, limit));
      const char *name = name_of_part (kallsyms, entry.part);
      if (strcmp (name, "[bpf]") == 0 || startswith (name, "[__builtin__"))
	entry.vaddr = part->end_vaddr;
      else
	entry.vaddr
	    = entry.pc - part->first_pc
	      + (entry.part == 0 && arch != NULL ? arch->kernel_text_vaddr
						 : 0);
      part->end_vaddr = entry.vaddr + entry.size;
      if (part->end_entry == 0)
	part->first_entry = kept;
      all[kept++] = entry;
      part->end_entry = kept;
    }
  kallsyms->entries.count = kept;
}

struct kallsyms *
kallsyms_begin (struct binaries *binaries, char *text, const char *sysfs)
{
  struct kallsyms *kallsyms = xcalloc (1, sizeof *kallsyms);
  kallsyms->binaries = binaries;
  kallsyms->sysfs = sysfs;
  kallsyms->text = text;
  parse (kallsyms);
  lay_out (kallsyms);
  if (kallsyms->entries.count != 0)
    return kallsyms;
  kallsyms_end (kallsyms);
  return NULL;
}

void
kallsyms_end (struct kallsyms *kallsyms)
{
  if (kallsyms == NULL)
    return;
  intern_clear (&kallsyms->part_names);
  map_clear (&kallsyms->by_name);
  free (kallsyms->parts.items);
  free (kallsyms->entries.items);
  free (kallsyms->text);
  free (kallsyms);
}

/* Copy just the note with the build-id: others can hold real addresses.  */
static void
add_build_id (struct image *image, const struct kallsyms *kallsyms,
	      uint32_t part)
{
  const char *name = name_of_part (kallsyms, part);
  AUTO_FREE char *path
      = part == 0 ? xasprintf ("%s/kernel/notes", kallsyms->sysfs)
		  : xasprintf ("%s/module/%.*s/notes/.note.gnu.build-id",
			       kallsyms->sysfs, (int) strcspn (name + 1, "]"),
			       name + 1);
  AUTO_CLOSE int fd = open (path, O_RDONLY | O_CLOEXEC);
  AUTO_FREE struct buffer notes = { 0 };
  bool ok = fd >= 0 && file_read_all (fd, NOTES_LIMIT, &notes);
  struct cursor rest
      = cursor_over (notes.data, ok ? notes.size : 0, HOST_BIG_ENDIAN);
  for (struct cursor id;
       (id = elffile_next_note (&rest, 4, "GNU", NT_GNU_BUILD_ID)).size != 0;)
    {
      const unsigned char *note = id.data - sizeof (Elf64_Nhdr) - sizeof "GNU";
      GElf_Shdr header = { .sh_type = SHT_NOTE,
			   .sh_size = (size_t) (rest.data + rest.at - note),
			   .sh_addralign = 4 };
      image_add (image, ".note.gnu.build-id", header, note);
    }
}

static struct binary *
make_binary (const struct kallsyms *kallsyms, uint32_t part)
{
  AUTO_FREE struct buffer table = { 0 };
  AUTO_FREE struct buffer names = { 0 };
  buffer_zeros (&table, sizeof (Elf64_Sym));
  buffer_zeros (&names, 1);
  uint64_t start = UINT64_MAX;
  const struct part *extent = &kallsyms->parts.items[part];
  for (size_t i = extent->first_entry; i < extent->end_entry; i++)
    {
      const struct entry *entry = &kallsyms->entries.items[i];
      if (entry->part != part)
	continue;
      Elf64_Sym symbol = { (Elf64_Word) names.size,
			   ELF64_ST_INFO (STB_GLOBAL, STT_FUNC),
			   0,
			   1,
			   entry->vaddr,
			   entry->size };
      buffer_add (&table, &symbol, sizeof symbol);
      buffer_add (&names, entry->name, strlen (entry->name) + 1);
      start = MIN (start, entry->vaddr);
    }

  struct image image;
  const struct arch *arch = arch_host ();
  uint64_t size = extent->end_vaddr - start;
  image_begin (&image, arch != NULL ? arch->machine : EM_NONE, 8);
  image_add (&image, ".text",
	     (GElf_Shdr){ .sh_type = SHT_NOBITS,
			  .sh_flags = SHF_ALLOC | SHF_EXECINSTR,
			  .sh_addr = start,
			  .sh_size = size },
	     NULL);
  image_add_symbols (&image, &table, names.data, names.size);
  image_add (&image, BINARY_KERNEL_SECTION,
	     (GElf_Shdr){ .sh_type = SHT_PROGBITS }, NULL);
  add_build_id (&image, kallsyms, part);

  int fd = image_finish_file (&image, start, size);
  return fd >= 0 ? binaries_add (kallsyms->binaries, fd,
				 name_of_part (kallsyms, part))
		 : NULL;
}

struct binary *
kallsyms_find (struct kallsyms *kallsyms, uint64_t pc, uint64_t *vaddr)
{
  size_t rank = SORT_RANK_IN (&kallsyms->entries, pc);
  const struct entry *entry
      = rank != 0 ? &kallsyms->entries.items[rank - 1] : NULL;
  if (entry == NULL || pc - entry->pc >= entry->size)
    return NULL;

  struct part *part = &kallsyms->parts.items[entry->part];
  if (!part->was_made)
    part->binary = make_binary (kallsyms, entry->part);
  part->was_made = true;
  *vaddr = entry->vaddr + (pc - entry->pc);
  return part->binary;
}

uint64_t
kallsyms_lookup (struct kallsyms *kallsyms, const char *name, size_t length)
{
  if (kallsyms->by_name.count == 0)
    VECTOR_FOREACH (entry, &kallsyms->entries)
      *map_at (&kallsyms->by_name, hash_text (entry->name, 0)) = entry->pc;
  return map_get (&kallsyms->by_name, hash_bytes (name, length, 0));
}
