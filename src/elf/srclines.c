/* Source lines and inlined functions, from DWARF.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "elf/srclines.h"

#include <dwarf.h>

#include "elf/demangle.h"
#include "elf/linetable.h"
#include "elf/splitunit.h"
#include "util/alloc.h"
#include "util/file.h"
#include "util/intern.h"
#include "util/sort.h"
#include "util/text.h"

#define NESTING_LIMIT 128

/* How many spans may lie inside another without hiding it.  */
#define OVERLAP_LIMIT 256

/* gcc's attribute for the discriminator of an inlined call.  */
#define AT_GNU_DISCRIMINATOR 0x2136

/* Languages that older headers lack.  */
#define LANG_ADA2005 0x2e
#define LANG_ADA2012 0x2f

/* How many abstract origins and specifications are followed.  */
#define ORIGIN_LIMIT 16

/* Some code of a unit or of a function, or the bytes of a DIE and all below.  */
struct span
{
  uint64_t start;
  uint64_t end;
  /* The highest end of this span and of those sorted before it.  */
  uint64_t reach;
  Dwarf_Die die;
};

struct spans
{
  VECTOR (struct span);
};

/* What is read of a unit when it is first needed.  */
struct unit
{
  Dwarf_Die die;
  /* The compile directory, or NULL.  */
  const char *folder;
  struct linetable table;
  /* Closed unless DIE is a skeleton, and the rest was found.  */
  struct splitunit split;
  const char *split_path;
};

struct srclines
{
  struct srclines_owner owner;
  struct dwarffile file;
  struct dwarffile shared;
  struct splitfiles split_files;
  /* From the address of a Dwarf_CU to its struct unit, which a split one shares
     with its skeleton.  */
  struct map read_units;
  struct map split_units;
  /* .debug_aranges is often missing, so units are indexed here.  */
  struct spans units;
  /* From the address of a unit's DIE to the spans of its functions, and from
     that of a function's to the spans of the calls inlined in it.  */
  struct map scopes;
  /* From the address of a DIE to the spans of its children that have any.  */
  struct map children;
  /* From the address of a function's DIE to its name.  */
  struct map names;
  /* From the address of a file name of libdw's to its whole path.  */
  struct map paths;
  struct intern strings;
};

/* A pass over some DIEs, in the order of the file, that collects SPANS.  */
struct walk
{
  struct spans *spans;
  /* NULL unless they are of a split unit.  */
  const struct splitunit *split;
  /* The address of the last DIE seen.  */
  const void *last;
  bool is_damaged;
};

static void
report_damage (const struct srclines *lines, const struct unit *unit)
{
  lines->owner.on_trouble (lines->owner.context, SPLITFILE_DAMAGED,
			   unit != NULL ? unit->split_path : NULL);
}

/* Return whether the call of libdw with this RESULT has moved on to DIE.  Wrong
   links to siblings could make us see each DIE countless times.  */
static bool
step (struct walk *walk, int result, const Dwarf_Die *die)
{
  if (result < 0
      || (result == 0 && (uintptr_t) die->addr <= (uintptr_t) walk->last))
    walk->is_damaged = true;
  if (result != 0 || walk->is_damaged)
    return false;
  walk->last = die->addr;
  return true;
}

#define FOREACH_CHILD(die, walk, parent)                                   \
 for (bool is_more = step (walk, dwarf_child (parent, die), die); is_more; \
      is_more = step (walk, dwarf_siblingof (die, die), die))

static void
add_spans (struct walk *walk, Dwarf_Die *die)
{
  Dwarf_Addr base;
  struct span span = { .die = *die };
  for (ptrdiff_t next = 0;
       (next = walk->split != NULL
		   ? splitunit_ranges (walk->split, die, next, &base,
				       &span.start, &span.end)
		   : dwarf_ranges (die, next, &base, &span.start, &span.end))
       > 0;)
    /* The linker moves discarded code to address 0 or 1.  */
    if (span.start > 1 && span.end > span.start)
      VECTOR_PUSH (walk->spans, span);
}

static void
sort_spans (struct spans *spans)
{
  SORT_VECTOR (spans);
  uint64_t reach = 0;
  VECTOR_FOREACH (span, spans)
    {
      reach = MAX (reach, span->end);
      span->reach = reach;
    }
}

static Dwarf_Die *
find_span (const struct spans *spans, uint64_t address)
{
  size_t rank = SORT_RANK_IN (spans, address);
  for (unsigned tries = 0; tries < OVERLAP_LIMIT && rank != 0
			   && address < spans->items[rank - 1].reach;
       tries++, rank--)
    if (address < spans->items[rank - 1].end)
      return &spans->items[rank - 1].die;
  return NULL;
}

struct srclines *
srclines_begin (const struct dwarffile *file, const struct dwarffile *shared,
		struct srclines_owner owner)
{
  struct srclines *lines = xcalloc (1, sizeof *lines);
  lines->owner = owner;
  lines->file = *file;
  lines->shared = *shared;
  if (file->dwarf == NULL)
    return lines;
  if (shared->dwarf != NULL)
    dwarf_setalt (file->dwarf, shared->dwarf);

  struct walk walk = { .spans = &lines->units };
  Dwarf_Die die;
  int result;
  for (Dwarf_CU *unit = NULL;
       (result
	= dwarf_get_units (file->dwarf, unit, &unit, NULL, NULL, &die, NULL))
       == 0;)
    if (die.addr != NULL && dwarf_tag (&die) != DW_TAG_invalid)
      add_spans (&walk, &die);
    else
      walk.is_damaged = true;
  if (result < 0 || walk.is_damaged)
    report_damage (lines, NULL);
  sort_spans (&lines->units);
  return lines;
}

bool
srclines_is_empty (const struct srclines *lines)
{
  return lines->units.count == 0;
}

/* Add every function with code below PARENT.  They may be anywhere: the body
   of a lambda is inside a class inside a function.  */
static void
add_functions (struct walk *walk, Dwarf_Die *parent, unsigned depth)
{
  Dwarf_Die die;
  FOREACH_CHILD (&die, walk, parent)
  {
    int tag = dwarf_tag (&die);
    if (tag == DW_TAG_subprogram)
      add_spans (walk, &die);
    if (tag != DW_TAG_inlined_subroutine && tag != DW_TAG_enumeration_type
	&& depth < NESTING_LIMIT && dwarf_haschildren (&die) > 0
	&& !(tag == DW_TAG_subprogram
	     && dwarf_hasattr (&die, DW_AT_declaration)))
      add_functions (walk, &die, depth + 1);
  }
}

/* Add the calls that are inlined directly in SCOPE.  */
static void
add_inlined (struct walk *walk, Dwarf_Die *scope, unsigned depth)
{
  Dwarf_Die die;
  FOREACH_CHILD (&die, walk, scope)
  {
    int tag = dwarf_tag (&die);
    if (tag == DW_TAG_inlined_subroutine)
      add_spans (walk, &die);
    else if (tag == DW_TAG_lexical_block && depth < NESTING_LIMIT)
      add_inlined (walk, &die, depth + 1);
  }
}

/* Add the children of PARENT that have any, each with the bytes of those.  */
static void
add_children (struct walk *walk, Dwarf_Die *parent, unsigned depth UNUSED)
{
  struct spans *spans = walk->spans;
  Dwarf_Die die;
  FOREACH_CHILD (&die, walk, parent)
  {
    if (spans->count != 0 && spans->items[spans->count - 1].end == UINT64_MAX)
      spans->items[spans->count - 1].end = (uintptr_t) die.addr;
    if (dwarf_haschildren (&die) > 0)
      VECTOR_ADD (spans, (uintptr_t) die.addr + 1, UINT64_MAX, .die = die);
  }
}

/* Return the DIE that covers ADDRESS among those that ADD finds in SCOPE, or
   NULL.  CACHE keeps them, so that each scope is read once and looking up all
   that a large one holds takes no quadratic time.  */
static Dwarf_Die *
find_inner (const struct srclines *lines, struct map *cache, Dwarf_Die *scope,
	    uint64_t address,
	    void (*add) (struct walk *, Dwarf_Die *, unsigned))
{
  struct spans *spans = map_get_pointer (cache, (uintptr_t) scope->addr);
  if (spans == NULL)
    {
      const struct unit *unit
	  = map_get_pointer (&lines->split_units, (uintptr_t) scope->cu);
      spans = xcalloc (1, sizeof *spans);
      struct walk walk
	  = { .spans = spans, .split = unit != NULL ? &unit->split : NULL };
      add (&walk, scope, 0);
      if (walk.is_damaged)
	report_damage (lines, unit);
      sort_spans (spans);
      map_put_pointer (cache, (uintptr_t) scope->addr, spans);
    }
  return find_span (spans, address);
}

static void
clear_cache (struct map *cache)
{
  MAP_FOREACH (slot, cache)
    {
      AUTO_FREE struct spans *spans = map_pointer_in (slot);
      free (spans->items);
    }
  map_clear (cache);
}

/* Move *DIE to the one that its attribute NAME refers to, if it has that.  */
static bool
follow (Dwarf_Die *die, unsigned name)
{
  Dwarf_Attribute attribute;
  Dwarf_Die target;
  if (dwarf_attr (die, name, &attribute) == NULL)
    return false;

  /* libdw 0.188 looks for these in the wrong file, in dwarf_attr_integrate
     too.  */
  if (attribute.form == DW_FORM_ref_sup4 || attribute.form == DW_FORM_ref_sup8)
    attribute.form = DW_FORM_GNU_ref_alt;
  if (dwarf_formref_die (&attribute, &target) == NULL)
    return false;
  *die = target;
  return true;
}

static bool
follow_origin (Dwarf_Die *die)
{
  return follow (die, DW_AT_abstract_origin)
	 || follow (die, DW_AT_specification);
}

/* Fill and return *ATTRIBUTE from DIE or its origins, or return NULL.  */
static Dwarf_Attribute *
attribute_of (Dwarf_Die die, unsigned name, Dwarf_Attribute *attribute)
{
  for (int hops = 0; dwarf_attr (&die, name, attribute) == NULL; hops++)
    if (hops == ORIGIN_LIMIT || !follow_origin (&die))
      return NULL;
  return attribute;
}

static const char *
string_of (Dwarf_Die *die, unsigned name)
{
  Dwarf_Attribute attribute;
  return dwarf_formstring (attribute_of (*die, name, &attribute));
}

static uint32_t
number_of (Dwarf_Die *die, unsigned name)
{
  Dwarf_Attribute attribute;
  Dwarf_Word value;
  return dwarf_formudata (attribute_of (*die, name, &attribute), &value) == 0
	     ? (uint32_t) value
	     : 0;
}

/* Return NAME, a file of UNIT, with the compile directory before it.  */
static const char *
whole_path (struct srclines *lines, const struct unit *unit, const char *name)
{
  const char *folder = name != NULL && name[0] != '/' ? unit->folder : NULL;
  if (folder == NULL || strncmp (name, folder, strlen (folder)) == 0)
    return name;
  uint64_t *known = map_at (&lines->paths, (uintptr_t) name);
  if (*known == 0)
    {
      AUTO_FREE char *path = xasprintf ("%s/%s", folder, name);
      *known = (uintptr_t) intern_string (&lines->strings, path);
    }
  return (const char *) (uintptr_t) *known;
}

static void
find_split_unit (struct srclines *lines, struct unit *unit, const char *name)
{
  AUTO_FREE struct srclines_paths paths = { 0 };
  lines->owner.list_split_files (lines->owner.context, unit->folder, name,
				 &paths);
  enum splitfile_status best = SPLITFILE_MISSING;
  VECTOR_FOREACH (path, &paths)
    {
      AUTO_CLOSE int fd = best != SPLITFILE_FOUND
			      ? lines->owner.open (lines->owner.context, *path)
			      : -1;
      enum splitfile_status status
	  = fd < 0 ? SPLITFILE_MISSING
		   : splitunit_open (&unit->split, &lines->split_files, fd,
				     &lines->file, &unit->die);
      if (status < best)
	{
	  best = status;
	  unit->split_path = intern_string (&lines->strings, *path);
	}
      free (*path);
    }

  if (best == SPLITFILE_FOUND)
    map_put_pointer (&lines->split_units, (uintptr_t) unit->split.die.cu,
		     unit);
  else
    lines->owner.on_trouble (lines->owner.context, best,
			     unit->split_path
				 ?: whole_path (lines, unit, name));
}

/* Return the unit CU or, for a split one, its skeleton.  */
static struct unit *
unit_of (struct srclines *lines, Dwarf_CU *cu)
{
  struct unit *unit
      = map_get_pointer (&lines->read_units, (uintptr_t) cu)
	    ?: map_get_pointer (&lines->split_units, (uintptr_t) cu);
  if (unit != NULL)
    return unit;

  unit = xcalloc (1, sizeof *unit);
  map_put_pointer (&lines->read_units, (uintptr_t) cu, unit);
  dwarf_cu_die (cu, &unit->die, NULL, NULL, NULL, NULL, NULL, NULL);
  unit->folder = string_of (&unit->die, DW_AT_comp_dir);
  if (!linetable_read (&unit->table, &lines->file, &unit->die))
    report_damage (lines, NULL);
  const char *name = dwarf_cu_getdwarf (cu) == lines->file.dwarf
			 ? splitunit_name (&unit->die)
			 : NULL;
  if (name != NULL)
    find_split_unit (lines, unit, name);
  return unit;
}

/* Return the file that the attribute NAME of DIE gives the number of.  */
static const char *
file_of (struct srclines *lines, Dwarf_Die *die, unsigned name)
{
  Dwarf_Attribute attribute;
  Dwarf_Word index;
  if (dwarf_formudata (attribute_of (*die, name, &attribute), &index) != 0)
    return NULL;
  const struct unit *unit = unit_of (lines, attribute.cu);
  return whole_path (lines, unit, linetable_file (&unit->table, index));
}

/* Return NAME after the namespaces and classes that hold DIE's declaration.
   The caller frees it.  */
static char *
qualify (struct srclines *lines, Dwarf_Die die, const char *name)
{
  for (int hops = 0; hops < ORIGIN_LIMIT && follow_origin (&die); hops++)
    continue;

  char *whole = NULL;
  Dwarf_Die unit;
  Dwarf_Die *scope = dwarf_diecu (&die, &unit, NULL, NULL);
  for (int depth = 0;
       scope != NULL && depth < NESTING_LIMIT
       && (scope = find_inner (lines, &lines->children, scope,
			       (uintptr_t) die.addr, add_children))
	      != NULL;
       depth++)
    {
      const char *part = string_of (scope, DW_AT_name);
      if (part == NULL && dwarf_tag (scope) == DW_TAG_namespace)
	part = "(anonymous namespace)";
      if (part != NULL)
	text_append (&whole, "::", xstrdup (part));
    }
  text_append (&whole, "::", xstrdup (name));
  return whole;
}

/* Return NAME, that of the function DIE, as Ada has it, or else NULL.  */
static const char *
ada_name (struct srclines *lines, Dwarf_Die *die, const char *name)
{
  Dwarf_Die unit;
  int language = dwarf_srclang (dwarf_diecu (die, &unit, NULL, NULL));
  if (language != DW_LANG_Ada83 && language != DW_LANG_Ada95
      && language != LANG_ADA2005 && language != LANG_ADA2012)
    return NULL;
  AUTO_FREE char *text = demangle_as (DEMANGLE_ADA, name);
  return intern_string (&lines->strings, text);
}

static void
describe_function (struct srclines *lines, Dwarf_Die *die,
		   struct line_frame *frame)
{
  const char *linkage_name = string_of (die, DW_AT_linkage_name)
				 ?: string_of (die, DW_AT_MIPS_linkage_name);
  const char *plain = string_of (die, DW_AT_name);

  /* Inlined copies share the string that names them, but not its scope.  */
  Dwarf_Die origin = *die;
  follow (&origin, DW_AT_abstract_origin);
  frame->name = map_get_pointer (&lines->names, (uintptr_t) origin.addr);
  if (frame->name == NULL && (linkage_name != NULL || plain != NULL))
    {
      AUTO_FREE char *name = linkage_name != NULL
				 ? demangle (linkage_name, false)
				 : qualify (lines, origin, plain);
      frame->name = intern_string (&lines->strings, name);
      *map_at (&lines->names, (uintptr_t) origin.addr)
	  = (uintptr_t) frame->name;
    }
  frame->linkage_name = linkage_name ?: frame->name;
  frame->dwarf_name = linkage_name ?: plain;
  if (frame->dwarf_name != NULL)
    frame->name
	= ada_name (lines, &origin, plain ?: linkage_name) ?: frame->name;
  frame->function_file = file_of (lines, die, DW_AT_decl_file);
  frame->function_line = number_of (die, DW_AT_decl_line);
}

static void
describe_line (struct srclines *lines, const struct unit *unit, uint64_t vaddr,
	       struct line_frame *frame)
{
  Dwarf_Line *line = linetable_find (&unit->table, vaddr);
  int number = 0;
  unsigned discriminator = 0;
  if (line == NULL)
    return;
  dwarf_lineno (line, &number);
  dwarf_linediscriminator (line, &discriminator);
  frame->file = whole_path (lines, unit, dwarf_linesrc (line, NULL, NULL));
  frame->line = (uint32_t) number;
  frame->discriminator = discriminator;
}

size_t
srclines_find (struct srclines *lines, uint64_t vaddr,
	       struct line_frame frames[LINES_DEPTH_LIMIT])
{
  Dwarf_Die *top = find_span (&lines->units, vaddr);
  if (top == NULL)
    return 0;
  struct unit *unit = unit_of (lines, top->cu);
  if (unit->split.die.addr != NULL)
    top = &unit->split.die;
  frames[0] = (struct line_frame){ .folder = unit->folder };
  describe_line (lines, unit, vaddr, &frames[0]);

  Dwarf_Die *chain[LINES_DEPTH_LIMIT];
  size_t count = 0;
  for (Dwarf_Die *scope
       = find_inner (lines, &lines->scopes, top, vaddr, add_functions);
       scope != NULL && count < LINES_DEPTH_LIMIT;
       scope = find_inner (lines, &lines->scopes, scope, vaddr, add_inlined))
    chain[count++] = scope;
  if (count == 0)
    return 1;

  for (size_t i = 0; i < count; i++)
    {
      if (i > 0)
	{
	  Dwarf_Die *call = chain[count - i];
	  frames[i] = (struct line_frame){
	    .file = file_of (lines, call, DW_AT_call_file),
	    .line = number_of (call, DW_AT_call_line),
	    .discriminator = number_of (call, AT_GNU_DISCRIMINATOR),
	    .folder = frames[0].folder
	  };
	}
      describe_function (lines, chain[count - 1 - i], &frames[i]);
    }
  return count;
}

void
srclines_end (struct srclines *lines)
{
  if (lines == NULL)
    return;
  clear_cache (&lines->scopes);
  clear_cache (&lines->children);
  map_clear (&lines->names);
  map_clear (&lines->paths);
  intern_clear (&lines->strings);
  free (lines->units.items);
  MAP_FOREACH (slot, &lines->read_units)
    {
      AUTO_FREE struct unit *unit = map_pointer_in (slot);
      splitunit_close (&unit->split);
    }
  map_clear (&lines->read_units);
  map_clear (&lines->split_units);
  splitfile_clear (&lines->split_files);
  dwarffile_close (&lines->file);
  dwarffile_close (&lines->shared);
  free (lines);
}
