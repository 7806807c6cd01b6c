/* Source lines and inlined functions, from DWARF.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "elf/srclines.h"

#include <dwarf.h>

#include "elf/demangle.h"
#include "util/alloc.h"
#include "util/intern.h"
#include "util/sort.h"
#include "util/text.h"

#define NESTING_LIMIT 128

/* How many spans may lie inside another without hiding it.  */
#define OVERLAP_LIMIT 256

/* gcc's attribute for the discriminator of an inlined call.  */
#define AT_GNU_DISCRIMINATOR 0x2136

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

struct srclines
{
  struct dwarffile file;
  struct dwarffile shared;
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

static void
add_spans (struct spans *spans, Dwarf_Die *die)
{
  Dwarf_Addr base;
  struct span span = { .die = *die };
  for (ptrdiff_t next = 0;
       (next = dwarf_ranges (die, next, &base, &span.start, &span.end)) > 0;)
    /* The linker moves discarded code to address 0 or 1.  */
    if (span.start > 1 && span.end > span.start)
      VECTOR_PUSH (spans, span);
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
srclines_begin (const struct dwarffile *file, const struct dwarffile *shared)
{
  struct srclines *lines = xcalloc (1, sizeof *lines);
  lines->file = *file;
  lines->shared = *shared;
  if (shared->dwarf != NULL)
    dwarf_setalt (file->dwarf, shared->dwarf);

  Dwarf_Die die;
  for (Dwarf_CU *unit = NULL;
       dwarf_get_units (file->dwarf, unit, &unit, NULL, NULL, &die, NULL)
       == 0;)
    if (die.addr != NULL)
      add_spans (&lines->units, &die);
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
add_functions (struct spans *spans, Dwarf_Die *parent, unsigned depth)
{
  Dwarf_Die die;
  if (depth < NESTING_LIMIT && dwarf_child (parent, &die) == 0)
    do
      {
	int tag = dwarf_tag (&die);
	if (tag == DW_TAG_subprogram)
	  add_spans (spans, &die);
	if (tag != DW_TAG_inlined_subroutine && tag != DW_TAG_enumeration_type
	    && dwarf_haschildren (&die) > 0
	    && !(tag == DW_TAG_subprogram
		 && dwarf_hasattr (&die, DW_AT_declaration)))
	  add_functions (spans, &die, depth + 1);
      }
    while (dwarf_siblingof (&die, &die) == 0);
}

/* Add the calls that are inlined directly in SCOPE.  */
static void
add_inlined (struct spans *spans, Dwarf_Die *scope, unsigned depth)
{
  Dwarf_Die die;
  if (depth < NESTING_LIMIT && dwarf_child (scope, &die) == 0)
    do
      {
	int tag = dwarf_tag (&die);
	if (tag == DW_TAG_inlined_subroutine)
	  add_spans (spans, &die);
	else if (tag == DW_TAG_lexical_block)
	  add_inlined (spans, &die, depth + 1);
      }
    while (dwarf_siblingof (&die, &die) == 0);
}

/* Add the children of PARENT that have any, each with the bytes of those.  */
static void
add_children (struct spans *spans, Dwarf_Die *parent, unsigned depth UNUSED)
{
  Dwarf_Die die;
  for (bool is_more = dwarf_child (parent, &die) == 0; is_more;)
    {
      struct span span = { (uintptr_t) die.addr + 1, .die = die };
      is_more = dwarf_siblingof (&die, &die) == 0;
      span.end = is_more ? (uintptr_t) die.addr : UINT64_MAX;
      if (dwarf_haschildren (&span.die) > 0)
	VECTOR_PUSH (spans, span);
    }
}

/* Return the DIE that covers ADDRESS among those that ADD finds in SCOPE, or
   NULL.  CACHE keeps them, so that each scope is read once and looking up all
   that a large one holds takes no quadratic time.  */
static Dwarf_Die *
find_inner (struct map *cache, Dwarf_Die *scope, uint64_t address,
	    void (*add) (struct spans *, Dwarf_Die *, unsigned))
{
  struct spans *spans = map_get_pointer (cache, (uintptr_t) scope->addr);
  if (spans == NULL)
    {
      spans = xcalloc (1, sizeof *spans);
      add (spans, scope, 0);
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
whole_path (struct srclines *lines, Dwarf_Die *unit, const char *name)
{
  const char *folder = name != NULL && name[0] != '/'
			   ? string_of (unit, DW_AT_comp_dir)
			   : NULL;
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

/* Return the file that the attribute NAME of DIE gives the number of.  */
static const char *
file_of (struct srclines *lines, Dwarf_Die *die, unsigned name)
{
  Dwarf_Attribute attribute;
  Dwarf_Word index;
  Dwarf_Die unit;
  Dwarf_Files *files;
  Dwarf_Half version;
  size_t count;
  if (dwarf_formudata (attribute_of (*die, name, &attribute), &index) != 0
      || dwarf_cu_die (attribute.cu, &unit, &version, NULL, NULL, NULL, NULL,
		       NULL)
	     == NULL
      || (index == 0 && version < 5)
      || dwarf_getsrcfiles (&unit, &files, &count) != 0 || index >= count)
    return NULL;
  return whole_path (lines, &unit,
		     dwarf_filesrc (files, (size_t) index, NULL, NULL));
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
       && (scope = find_inner (&lines->children, scope, (uintptr_t) die.addr,
			       add_children))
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
  frame->function_file = file_of (lines, die, DW_AT_decl_file);
  frame->function_line = number_of (die, DW_AT_decl_line);
}

static void
describe_line (struct srclines *lines, Dwarf_Die *unit, uint64_t vaddr,
	       struct line_frame *frame)
{
  Dwarf_Line *line = dwarf_getsrc_die (unit, vaddr);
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
  Dwarf_Die *unit = find_span (&lines->units, vaddr);
  if (unit == NULL)
    return 0;
  frames[0]
      = (struct line_frame){ .folder = string_of (unit, DW_AT_comp_dir) };
  describe_line (lines, unit, vaddr, &frames[0]);

  Dwarf_Die *chain[LINES_DEPTH_LIMIT];
  size_t count = 0;
  for (Dwarf_Die *scope
       = find_inner (&lines->scopes, unit, vaddr, add_functions);
       scope != NULL && count < LINES_DEPTH_LIMIT;
       scope = find_inner (&lines->scopes, scope, vaddr, add_inlined))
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
  dwarffile_close (&lines->file);
  dwarffile_close (&lines->shared);
  free (lines);
}
