/* Source lines and inlined functions, from DWARF.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "binary/lines.h"

#include <dwarf.h>
#include <string.h>

#include "binary/demangle.h"
#include "binary/dwarffile.h"
#include "util/alloc.h"
#include "util/intern.h"
#include "util/sort.h"

#define NESTING_LIMIT 128

/* How many spans may lie inside another without hiding it.  */
#define OVERLAP_LIMIT 256

/* gcc's attribute for the discriminator of an inlined call.  */
#define AT_GNU_DISCRIMINATOR 0x2136

/* Some code of a unit or of a function.  */
struct span
{
  uint64_t vaddr;
  uint64_t end_vaddr;
  /* The highest end of this span and of those sorted before it.  */
  uint64_t reach_vaddr;
  Dwarf_Die die;
};

struct spans
{
  VECTOR (struct span) all;
};

struct lines
{
  struct dwarffile dwarf;
  /* .debug_aranges is often missing, so units are indexed here.  */
  struct spans units;
  /* From the address of a unit's DIE to the spans of its functions, and from
     that of a function's to the spans of the calls inlined in it.  */
  struct map scopes;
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
       (next = dwarf_ranges (die, next, &base, &span.vaddr, &span.end_vaddr))
       > 0;)
    /* The linker moves discarded code to address 0 or 1.  */
    if (span.vaddr > 1 && span.end_vaddr > span.vaddr)
      VECTOR_PUSH (&spans->all, span);
}

static void
sort_spans (struct spans *spans)
{
  sort_by_key (spans->all.items, spans->all.count, sizeof (struct span));
  uint64_t reach_vaddr = 0;
  for (size_t i = 0; i < spans->all.count; i++)
    {
      struct span *span = &spans->all.items[i];
      if (span->end_vaddr > reach_vaddr)
	reach_vaddr = span->end_vaddr;
      span->reach_vaddr = reach_vaddr;
    }
}

static Dwarf_Die *
find_span (const struct spans *spans, uint64_t vaddr)
{
  size_t rank = sort_rank (spans->all.items, spans->all.count,
			   sizeof (struct span), vaddr);
  for (unsigned tries = 0; tries < OVERLAP_LIMIT && rank != 0
			   && vaddr < spans->all.items[rank - 1].reach_vaddr;
       tries++, rank--)
    if (vaddr < spans->all.items[rank - 1].end_vaddr)
      return &spans->all.items[rank - 1].die;
  return NULL;
}

bool
lines_exist (struct binary *binary)
{
  if (binary->lines == NULL)
    {
      struct lines *lines = binary->lines = xcalloc (1, sizeof *lines);
      Dwarf_Die die;
      if (dwarffile_open (binary, &lines->dwarf))
	for (Dwarf_CU *unit = NULL;
	     dwarf_get_units (lines->dwarf.dwarf, unit, &unit, NULL, NULL,
			      &die, NULL)
	     == 0;)
	  if (die.addr != NULL)
	    add_spans (&lines->units, &die);
      sort_spans (&lines->units);
    }
  return binary->lines->units.all.count != 0;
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

/* Return the DIE that covers VADDR among those that ADD finds in SCOPE, or
   NULL.  Each scope is read once, so that looking up every address of a large
   function takes no quadratic time.  */
static Dwarf_Die *
find_inner (struct lines *lines, Dwarf_Die *scope, uint64_t vaddr,
	    void (*add) (struct spans *, Dwarf_Die *, unsigned))
{
  struct spans *spans
      = map_get_pointer (&lines->scopes, (uintptr_t) scope->addr);
  if (spans == NULL)
    {
      spans = xcalloc (1, sizeof *spans);
      add (spans, scope, 0);
      sort_spans (spans);
      map_put_pointer (&lines->scopes, (uintptr_t) scope->addr, spans);
    }
  return find_span (spans, vaddr);
}

static const char *
string_of (Dwarf_Die *die, unsigned name)
{
  Dwarf_Attribute attribute;
  return dwarf_formstring (dwarf_attr_integrate (die, name, &attribute));
}

static uint32_t
number_of (Dwarf_Die *die, unsigned name)
{
  Dwarf_Attribute attribute;
  Dwarf_Word value;
  return dwarf_formudata (dwarf_attr_integrate (die, name, &attribute), &value)
		 == 0
	     ? (uint32_t) value
	     : 0;
}

/* Return NAME, a file of UNIT, with the compile directory before it.  */
static const char *
whole_path (struct lines *lines, Dwarf_Die *unit, const char *name)
{
  const char *folder = name != NULL && name[0] != '/'
			   ? string_of (unit, DW_AT_comp_dir)
			   : NULL;
  if (folder == NULL || strncmp (name, folder, strlen (folder)) == 0)
    return name;
  uint64_t *known = map_at (&lines->paths, (uintptr_t) name);
  if (*known == 0)
    {
      char *path = xasprintf ("%s/%s", folder, name);
      *known = (uintptr_t) intern_string (&lines->strings, path);
      free (path);
    }
  return (const char *) (uintptr_t) *known;
}

/* Return the file that the attribute NAME of DIE gives the number of.  */
static const char *
file_of (struct lines *lines, Dwarf_Die *die, unsigned name)
{
  Dwarf_Attribute attribute;
  Dwarf_Word index;
  Dwarf_Die unit;
  Dwarf_Files *files;
  Dwarf_Half version;
  size_t count;
  if (dwarf_formudata (dwarf_attr_integrate (die, name, &attribute), &index)
	  != 0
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
qualify (Dwarf_Die die, const char *name)
{
  Dwarf_Attribute attribute;
  for (int hops = 0;
       hops < 8
       && (dwarf_attr (&die, DW_AT_abstract_origin, &attribute) != NULL
	   || dwarf_attr (&die, DW_AT_specification, &attribute) != NULL);
       hops++)
    if (dwarf_formref_die (&attribute, &die) == NULL)
      return xstrdup (name);

  /* DIEs lie in order, so the last child that starts before ours holds it.  */
  char *prefix = xstrdup ("");
  Dwarf_Die scope;
  bool ok = dwarf_diecu (&die, &scope, NULL, NULL) != NULL;
  for (int depth = 0;
       ok && depth < NESTING_LIMIT && dwarf_child (&scope, &scope) == 0;
       depth++)
    {
      for (Dwarf_Die next;
	   dwarf_siblingof (&scope, &next) == 0 && next.addr <= die.addr;)
	scope = next;
      if (scope.addr >= die.addr)
	break;
      const char *part = dwarf_diename (&scope);
      if (part == NULL && dwarf_tag (&scope) == DW_TAG_namespace)
	part = "(anonymous namespace)";
      char *longer = part != NULL ? xasprintf ("%s%s::", prefix, part)
				  : xstrdup (prefix);
      free (prefix);
      prefix = longer;
    }
  char *whole = xasprintf ("%s%s", prefix, name);
  free (prefix);
  return whole;
}

static void
describe_function (struct lines *lines, Dwarf_Die *die,
		   struct line_frame *frame)
{
  const char *linkage_name = string_of (die, DW_AT_linkage_name);
  if (linkage_name == NULL)
    linkage_name = string_of (die, DW_AT_MIPS_linkage_name);
  const char *plain = string_of (die, DW_AT_name);

  /* Inlined copies share the string that names them, but not its scope.  */
  Dwarf_Attribute attribute;
  Dwarf_Die origin = *die;
  if (dwarf_attr (die, DW_AT_abstract_origin, &attribute) != NULL
      && dwarf_formref_die (&attribute, &origin) == NULL)
    origin = *die;
  frame->name = map_get_pointer (&lines->names, (uintptr_t) origin.addr);
  if (frame->name == NULL && (linkage_name != NULL || plain != NULL))
    {
      char *name = linkage_name != NULL ? demangle (linkage_name, false)
					: qualify (origin, plain);
      frame->name = intern_string (&lines->strings, name);
      *map_at (&lines->names, (uintptr_t) origin.addr)
	  = (uintptr_t) frame->name;
      free (name);
    }
  frame->linkage_name = linkage_name != NULL ? linkage_name : frame->name;
  frame->function_file = file_of (lines, die, DW_AT_decl_file);
  frame->function_line = number_of (die, DW_AT_decl_line);
}

static void
describe_line (struct lines *lines, Dwarf_Die *unit, uint64_t vaddr,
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
lines_find (struct binary *binary, uint64_t vaddr,
	    struct line_frame frames[LINES_DEPTH_LIMIT])
{
  Dwarf_Die *unit
      = lines_exist (binary) ? find_span (&binary->lines->units, vaddr) : NULL;
  if (unit == NULL)
    return 0;
  struct lines *lines = binary->lines;
  frames[0]
      = (struct line_frame){ .folder = string_of (unit, DW_AT_comp_dir) };
  describe_line (lines, unit, vaddr, &frames[0]);

  Dwarf_Die *chain[LINES_DEPTH_LIMIT];
  size_t count = 0;
  for (Dwarf_Die *scope = find_inner (lines, unit, vaddr, add_functions);
       scope != NULL && count < LINES_DEPTH_LIMIT;
       scope = find_inner (lines, scope, vaddr, add_inlined))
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
lines_end (struct lines *lines)
{
  if (lines == NULL)
    return;
  for (size_t i = 0; i < lines->scopes.capacity; i++)
    {
      struct spans *spans = map_pointer_in_slot (&lines->scopes, i);
      if (spans != NULL)
	free (spans->all.items);
      free (spans);
    }
  map_clear (&lines->scopes);
  map_clear (&lines->names);
  map_clear (&lines->paths);
  intern_clear (&lines->strings);
  free (lines->units.all.items);
  dwarffile_close (&lines->dwarf);
  free (lines);
}
