/* Where the code and the lines of one object come from.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "annotate/subject.h"

#include "elf/demangle.h"
#include "util/alloc.h"
#include "util/hash.h"
#include "util/log.h"

/* How many kernel symbols on either side may help to place one.  */
#define NEIGHBOUR_LIMIT 64

static void
subject_open (struct subject *subject, const struct object *object,
	      struct vmlinux_search *search)
{
  struct vmlinux files = { object->binary, object->binary };
  struct failure why;
  char *lack = NULL;
  if (object->kind == OBJECT_KERNEL
      && !vmlinux_find (search, object, &files, &why))
    {
      files = (struct vmlinux){ 0 };
      lack = xstrdup (why.message);
    }
  else if (object->kind == OBJECT_FILE
	   && (files.code == NULL || files.code->kind == BINARY_MISSING))
    {
      files = (struct vmlinux){ 0 };
      if (object->build_id == NULL && object->binary == NULL)
	lack = xasprintf (
	    _ ("no code for %s: the profile has no build-id to find "
	       "it by; name the very file that ran with -x"),
	    object->path);
      else
	lack = xasprintf (
	    _ ("no code for %s: the build that was profiled is not "
	       "there; put it back, or set DEBUGINFOD_URLS"),
	    object->path);
    }

  *subject = (struct subject){ object, files.code, .debug = files.debug,
			       .lack = lack };
  log_trace (TRACE_ANNOTATION, "object %s: code from %s", object->path,
	     files.code != NULL ? files.code->path : "nowhere");
}

static void
subject_close (struct subject *subject)
{
  mnemonic_end (subject->mnemonics);
  map_clear (&subject->namesakes.first);
  map_clear (&subject->kin.first);
  map_clear (&subject->moves);
  map_clear (&subject->labels);
  map_clear (&subject->slots);
  intern_clear (&subject->names);
  free (subject->namesakes.next);
  free (subject->kin.next);
  free (subject->moved.items);
  free (subject->lack);
}

struct subject *
subjects_get (struct subjects *subjects, uint32_t object)
{
  if (subjects->all == NULL)
    subjects->all
	= xcalloc (subjects->profile->objects.count, sizeof *subjects->all);
  struct subject *subject = &subjects->all[object];
  if (subject->object == NULL)
    subject_open (subject, &subjects->profile->objects.items[object],
		  &subjects->search);
  return subject;
}

void
subjects_end (struct subjects *subjects)
{
  for (size_t i = 0;
       subjects->all != NULL && i < subjects->profile->objects.count; i++)
    subject_close (&subjects->all[i]);
  free (subjects->all);
  vmlinux_search_end (&subjects->search);
}

void
subject_explain (struct subject *subject)
{
  if (subject->lack != NULL)
    log_warning ("%s", subject->lack);
  free (subject->lack);
  subject->lack = NULL;
}

bool
subject_should_warn (struct subject *subject, enum subject_warning warning)
{
  bool is_new = (subject->warnings & warning) == 0;
  subject->warnings |= warning;
  return is_new;
}

static size_t
stem_length (const char *name)
{
  const char *cold = strstr (name, ".cold");
  return cold != NULL && (cold[5] == '\0' || cold[5] == '.')
	     ? (size_t) (cold - name)
	     : demangle_unversioned_length (name);
}

static uint64_t
name_key (struct symtab *symbols UNUSED, const struct symbol *symbol)
{
  return hash_text (symbol->name, 0);
}

static uint64_t
kin_key (struct symtab *symbols, const struct symbol *symbol)
{
  return hash_bytes (symbol->name, stem_length (symbol->name),
		     symtab_scope (symbols, symbol));
}

/* Return the next symbol of CODE after PREVIOUS, or the first for NULL, that has
   the KEY of LIKE.  CHAINS is filled at the first call.  */
static const struct symbol *
next_alike (struct subject *subject, struct symbol_chains *chains,
	    uint64_t (*key) (struct symtab *, const struct symbol *),
	    const struct symbol *like, const struct symbol *previous)
{
  struct symtab *symbols = symbols_of (subject->code);
  const struct symbol *all = symbols->all.items;
  if (chains->next == NULL)
    {
      chains->next = xcalloc (symbols->all.count + 1, sizeof *chains->next);
      for (size_t i = 0; i < symbols->all.count; i++)
	{
	  uint64_t hash = key (symbols, &all[i]);
	  chains->next[i] = map_get_index (&chains->first, hash);
	  map_put_index (&chains->first, hash, (uint32_t) i);
	}
    }
  uint32_t next = previous != NULL
		      ? chains->next[previous - all]
		      : map_get_index (&chains->first, key (symbols, like));
  return next != MAP_ABSENT ? &all[next] : NULL;
}

const struct symbol *
subject_next_kin (struct subject *subject, const struct symbol *own,
		  const struct symbol *previous)
{
  return next_alike (subject, &subject->kin, kin_key, own, previous);
}

/* Return the symbol of CODE that is called as LIKE is, if there is just one.  Set
   *IS_KNOWN if there is any.  */
static const struct symbol *
only_symbol (struct subject *subject, const struct symbol *like,
	     bool *is_known)
{
  struct symbol_chains *chains = &subject->namesakes;
  const struct symbol *found
      = next_alike (subject, chains, name_key, like, NULL);
  *is_known = found != NULL;
  return found != NULL
		 && next_alike (subject, chains, name_key, like, found) == NULL
	     ? found
	     : NULL;
}

/* Return the symbol of CODE for SYMBOL of the kernel's object, or NULL.  Its
   name may be taken twice there, or hidden by an alias; then it lies as far
   from a neighbour as it does in the running kernel.  */
static const struct symbol *
move_symbol (struct subject *subject, const struct symbol *symbol)
{
  const struct symtab *own = symbols_of (subject->object->binary);
  size_t index = (size_t) (symbol - own->all.items);
  bool is_known;
  bool is_other_known;
  only_symbol (subject, symbol, &is_known);
  for (size_t step = 0; step < (size_t) 2 * NEIGHBOUR_LIMIT; step++)
    {
      size_t at = step % 2 == 0 ? index + step / 2 : index - (step + 1) / 2;
      const struct symbol *anchor
	  = at < own->all.count
		? only_symbol (subject, &own->all.items[at], &is_other_known)
		: NULL;
      if (anchor == NULL)
	continue;
      uint64_t vaddr
	  = anchor->vaddr + symbol->vaddr - own->all.items[at].vaddr;
      const struct symbol *there = symbols_find (subject->code, vaddr);
      if (there != NULL && there->vaddr == vaddr
	  && (!is_known || strcmp (there->name, symbol->name) == 0))
	{
	  log_trace (TRACE_ANNOTATION, "%s is at %#" PRIx64 " in %s",
		     symbol->name, vaddr, subject->code->path);
	  return there;
	}
    }
  return NULL;
}

/* A saved profile may lack the kernel's symbols.  Its addresses then count
   from the start of the code, if that leads to a function of the same name.  */
static bool
translate_by_layout (struct subject *subject, const struct function *function,
		     uint64_t *vaddr)
{
  const struct arch *arch = subject->code->arch;
  uint64_t offset = *vaddr;
  if (arch != NULL && offset >= arch->kernel_text_vaddr)
    offset -= arch->kernel_text_vaddr;
  uint64_t moved = subject->code->segments.items[0].vaddr + offset;

  AUTO (symbols_name_free) struct symbol_name name;
  symbols_name (subject->code, moved, &name);
  bool same = strcmp (name.name, function->name) == 0;
  if (same)
    *vaddr = moved;
  return same;
}

bool
subject_translate (struct subject *subject, const struct function *function,
		   uint64_t *vaddr)
{
  if (subject->code == NULL)
    return false;
  if (subject->object->kind != OBJECT_KERNEL)
    return binary_segment (subject->code, *vaddr) != NULL;
  struct binary *own = subject->object->binary;
  if (own == NULL || own->kind != BINARY_KERNEL)
    return translate_by_layout (subject, function, vaddr);

  const struct symbol *symbol = symbols_find (own, *vaddr);
  if (symbol == NULL)
    return false;
  uint32_t move
      = map_intern (&subject->moves, symbol->vaddr, subject->moved.count);
  if (move == subject->moved.count)
    VECTOR_PUSH (&subject->moved, move_symbol (subject, symbol));
  const struct symbol *there = subject->moved.items[move];
  if (there != NULL)
    *vaddr += there->vaddr - symbol->vaddr;
  return there != NULL;
}

/* Keep TEXT, which is taken over, as the name of KEY in MAP.  */
static const char *
remember (struct subject *subject, struct map *map, uint64_t key, char *text)
{
  const char *kept = intern_string (&subject->names, text);
  map_put_pointer (map, key, (void *) kept);
  free (text);
  return kept;
}

const char *
subject_label (struct subject *subject, uint64_t vaddr, uint64_t *start_vaddr)
{
  const struct symbol *symbol = symbols_find (subject->code, vaddr);
  const char *label = symbol != NULL
			  ? map_get_pointer (&subject->labels, symbol->vaddr)
			  : NULL;
  if (label != NULL)
    {
      *start_vaddr = symbol->vaddr;
      return label;
    }

  AUTO (symbols_name_free) struct symbol_name name;
  symbols_name (subject->code, vaddr, &name);
  const char *suffix = symbol != NULL && symbol->kind == SYMBOL_PLAIN
			   ? symbol->name + strlen (name.linkage_name)
			   : "";
  *start_vaddr = name.vaddr;
  return remember (subject, &subject->labels, name.vaddr,
		   xasprintf ("%s%.*s", name.name,
			      (int) demangle_unversioned_length (suffix),
			      suffix));
}

/* Name the slots in GOT that the relocations of SECTION, with HEADER, fill.  */
static void
name_slots (struct subject *subject, const struct elffile *file,
	    Elf_Scn *section, const GElf_Shdr *header, const GElf_Shdr *got)
{
  GElf_Shdr table_header;
  Elf_Scn *table = elf_getscn (file->elf, header->sh_link);
  if (gelf_getshdr (table, &table_header) == NULL)
    return;
  Elf_Data *relocations = elffile_data (file, section);
  Elf_Data *symbols = elffile_data (file, table);
  Elf_Data *names = elffile_linked (file, &table_header);

  GElf_Rela entry;
  for (int i = 0; gelf_getrela (relocations, i, &entry) != NULL; i++)
    {
      GElf_Sym symbol;
      uint64_t start_vaddr;
      int index = (int) GELF_R_SYM (entry.r_info);
      if (entry.r_offset - got->sh_addr >= got->sh_size)
	continue;
      if (index != 0 && gelf_getsym (symbols, index, &symbol) != NULL)
	remember (subject, &subject->slots, entry.r_offset,
		  demangle (elffile_string (names, symbol.st_name), false));
      else if (binary_segment (subject->code, (uint64_t) entry.r_addend))
	remember (subject, &subject->slots, entry.r_offset,
		  xstrdup (subject_label (subject, (uint64_t) entry.r_addend,
					  &start_vaddr)));
    }
}

/* Rust, and C built with -fno-plt, call through the GOT.  */
static void
read_slots (struct subject *subject)
{
  AUTO (elffile_close) struct elffile file;
  GElf_Shdr got;
  subject->has_slots = true;
  if (elffile_open (&file, binary_fd (subject->code))
      && elffile_section (&file, ".got", &got) != NULL)
    ELFFILE_FOREACH (at, &file)
      if (at.header.sh_type == SHT_RELA
	  && (at.header.sh_flags & SHF_ALLOC) != 0)
	name_slots (subject, &file, at.scn, &at.header, &got);
}

const char *
subject_target (struct subject *subject, const struct instruction *instruction,
		uint64_t *offset)
{
  uint64_t vaddr = instruction->target_vaddr;
  *offset = 0;
  if (instruction->is_direct && binary_segment (subject->code, vaddr) != NULL)
    {
      uint64_t start_vaddr;
      const char *label = subject_label (subject, vaddr, &start_vaddr);
      *offset = vaddr - start_vaddr;
      return label;
    }
  if (!instruction->has_operand || instruction->flow == FLOW_ONWARD)
    return NULL;
  if (!subject->has_slots)
    read_slots (subject);
  return map_get_pointer (&subject->slots, vaddr);
}
