/* Source lines and inlined functions, from DWARF.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "elf/srclines.h"

#include <dwarf.h>

#include "elf/demangle.h"
#include "elf/dwarfcheck.h"
#include "elf/linetable.h"
#include "elf/spans.h"
#include "util/alloc.h"
#include "util/file.h"
#include "util/intern.h"
#include "util/text.h"

/* gcc's attribute for the discriminator of an inlined call.  */
#define AT_GNU_DISCRIMINATOR 0x2136

/* Languages that older headers lack.  */
#define LANG_ADA2005 0x2e
#define LANG_ADA2012 0x2f

/* How many abstract origins and specifications are followed.  */
#define ORIGIN_LIMIT 16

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
  /* From the address of a unit's DIE to the spans of its outer functions, and from
     that of a function's to the spans of the calls inlined in it.  */
  struct map scopes;
  /* To the spans of all its functions, once those have not been enough.  */
  struct map nested;
  /* From the address of a DIE to the spans of its children that have any.  */
  struct map children;
  /* From the address of a function's DIE to its name.  */
  struct map names;
  /* From the address of a file name of libdw's to its whole path.  */
  struct map paths;
  struct intern strings;
};

static void
report_damage (const struct srclines *lines, const struct unit *unit)
{
  lines->owner.on_trouble (lines->owner.context, SPLITFILE_DAMAGED,
			   unit != NULL ? unit->split_path : NULL);
}

/* Have all of the unit of DIE read.  */
static void
fetch_unit (const struct srclines *lines, const Dwarf_Die *die)
{
  if (!unitcopy_fetch (lines->file.units, die->addr)
      || !unitcopy_fetch (lines->shared.units, die->addr))
    report_damage (lines, NULL);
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

  if (!spans_of_units (&lines->units, file->dwarf)
      || !dwarfcheck_rnglists (file->parts[DWARFFILE_RNGLISTS]))
    report_damage (lines, NULL);
  return lines;
}

bool
srclines_is_empty (const struct srclines *lines)
{
  return lines->units.count == 0;
}

/* Return the DIE that covers ADDRESS among those of this KIND in SCOPE, or
   NULL.  CACHE keeps them, so that each scope is read once and looking up all
   that a large one holds takes no quadratic time.  */
static Dwarf_Die *
find_inner (const struct srclines *lines, struct map *cache, Dwarf_Die *scope,
	    uint64_t address, enum spans_kind kind)
{
  struct spans *spans = map_get_pointer (cache, (uintptr_t) scope->addr);
  if (spans == NULL)
    {
      const struct unit *unit
	  = map_get_pointer (&lines->split_units, (uintptr_t) scope->cu);
      spans = xcalloc (1, sizeof *spans);
      if (!spans_of_scope (spans, kind, scope,
			   unit != NULL ? &unit->split : NULL))
	report_damage (lines, unit);
      map_put_pointer (cache, (uintptr_t) scope->addr, spans);
    }
  return spans_find (spans, address);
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
follow (const struct srclines *lines, Dwarf_Die *die, unsigned name)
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
  if (target.cu != die->cu)
    fetch_unit (lines, &target);
  *die = target;
  return true;
}

static bool
follow_origin (const struct srclines *lines, Dwarf_Die *die)
{
  return follow (lines, die, DW_AT_abstract_origin)
	 || follow (lines, die, DW_AT_specification);
}

/* Fill and return *ATTRIBUTE from DIE or its origins, or return NULL.  */
static Dwarf_Attribute *
attribute_of (const struct srclines *lines, Dwarf_Die die, unsigned name,
	      Dwarf_Attribute *attribute)
{
  for (int hops = 0; dwarf_attr (&die, name, attribute) == NULL; hops++)
    if (hops == ORIGIN_LIMIT || !follow_origin (lines, &die))
      return NULL;
  return attribute;
}

static const char *
string_of (const struct srclines *lines, Dwarf_Die *die, unsigned name)
{
  Dwarf_Attribute attribute;
  return dwarf_formstring (attribute_of (lines, *die, name, &attribute));
}

/* The same for a name.  No compiler points at an empty one, so that is damage.  */
static const char *
name_of (const struct srclines *lines, Dwarf_Die *die, unsigned name)
{
  Dwarf_Attribute attribute;
  if (attribute_of (lines, *die, name, &attribute) == NULL)
    return NULL;
  const char *text = dwarf_formstring (&attribute);
  if (text != NULL && text[0] != '\0')
    return text;
  if (dwarf_whatform (&attribute) != DW_FORM_string)
    report_damage (lines, map_get_pointer (&lines->split_units,
					   (uintptr_t) attribute.cu));
  return NULL;
}

static uint32_t
number_of (const struct srclines *lines, Dwarf_Die *die, unsigned name)
{
  Dwarf_Attribute attribute;
  Dwarf_Word value;
  return dwarf_formudata (attribute_of (lines, *die, name, &attribute), &value)
		 == 0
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
  fetch_unit (lines, &unit->die);
  unit->folder = string_of (lines, &unit->die, DW_AT_comp_dir);
  bool is_shared = dwarf_cu_getdwarf (cu) != lines->file.dwarf;
  if (!linetable_read (&unit->table, is_shared ? &lines->shared : &lines->file,
		       &unit->die))
    report_damage (lines, NULL);
  const char *name = is_shared ? NULL : splitunit_name (&unit->die);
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
  if (dwarf_formudata (attribute_of (lines, *die, name, &attribute), &index)
      != 0)
    return NULL;
  const struct unit *unit = unit_of (lines, attribute.cu);
  return whole_path (lines, unit, linetable_file (&unit->table, index));
}

/* Return NAME after the namespaces and classes that hold DIE's declaration.
   The caller frees it.  */
static char *
qualify (struct srclines *lines, Dwarf_Die die, const char *name)
{
  for (int hops = 0; hops < ORIGIN_LIMIT && follow_origin (lines, &die);
       hops++)
    continue;

  char *whole = NULL;
  Dwarf_Die unit;
  Dwarf_Die *scope = dwarf_diecu (&die, &unit, NULL, NULL);
  for (int depth = 0;
       scope != NULL && depth < SPANS_NESTING_LIMIT
       && (scope = find_inner (lines, &lines->children, scope,
			       (uintptr_t) die.addr, SPANS_CHILDREN))
	      != NULL;
       depth++)
    {
      const char *part = string_of (lines, scope, DW_AT_name);
      if (part == NULL && dwarf_tag (scope) == DW_TAG_namespace)
	part = "(anonymous namespace)";
      if (part != NULL)
	text_append (&whole, "::", xstrdup (part));
    }
  text_append (&whole, "::", xstrdup (name));
  return whole;
}

static int
language_of (Dwarf_Die *die)
{
  Dwarf_Die unit;
  return dwarf_srclang (dwarf_diecu (die, &unit, NULL, NULL));
}

static enum demangle_scheme
scheme_of (Dwarf_Die *die)
{
  return language_of (die) == DW_LANG_Fortran95 ? DEMANGLE_FLANG
						: DEMANGLE_EVIDENT;
}

/* Return NAME, that of the function DIE, as Ada has it, or else NULL.  */
static const char *
ada_name (struct srclines *lines, Dwarf_Die *die, const char *name)
{
  int language = language_of (die);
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
  const char *linkage_name
      = name_of (lines, die, DW_AT_linkage_name)
	    ?: name_of (lines, die, DW_AT_MIPS_linkage_name);
  const char *plain = name_of (lines, die, DW_AT_name);

  /* Inlined copies share the string that names them, but not its scope.  */
  Dwarf_Die origin = *die;
  follow (lines, &origin, DW_AT_abstract_origin);
  frame->name = map_get_pointer (&lines->names, (uintptr_t) origin.addr);
  if (frame->name == NULL && (linkage_name != NULL || plain != NULL))
    {
      AUTO_FREE char *name
	  = linkage_name != NULL
		? demangle_as (scheme_of (&origin), linkage_name)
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
  frame->function_line = number_of (lines, die, DW_AT_decl_line);
}

static void
describe_line (struct srclines *lines, struct unit *unit, uint64_t vaddr,
	       struct line_frame *frame)
{
  const struct line_row *row;
  if (!linetable_find (&unit->table, vaddr, &row))
    report_damage (lines, NULL);
  if (row == NULL)
    return;
  frame->file
      = whole_path (lines, unit, linetable_file (&unit->table, row->file));
  frame->line = row->line;
  frame->discriminator = row->discriminator;
}

size_t
srclines_find (struct srclines *lines, uint64_t vaddr,
	       struct line_frame frames[LINES_DEPTH_LIMIT])
{
  Dwarf_Die *top = spans_find (&lines->units, vaddr);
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
       = find_inner (lines, &lines->scopes, top, vaddr, SPANS_OUTER_FUNCTIONS)
	     ?: find_inner (lines, &lines->nested, top, vaddr,
			    SPANS_FUNCTIONS);
       scope != NULL && count < LINES_DEPTH_LIMIT;
       scope = find_inner (lines, &lines->scopes, scope, vaddr, SPANS_INLINED))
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
	    .line = number_of (lines, call, DW_AT_call_line),
	    .discriminator = number_of (lines, call, AT_GNU_DISCRIMINATOR),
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
  clear_cache (&lines->nested);
  clear_cache (&lines->children);
  map_clear (&lines->names);
  map_clear (&lines->paths);
  intern_clear (&lines->strings);
  free (lines->units.items);
  MAP_FOREACH (slot, &lines->read_units)
    {
      AUTO_FREE struct unit *unit = map_pointer_in (slot);
      linetable_clear (&unit->table);
      splitunit_close (&unit->split);
    }
  map_clear (&lines->read_units);
  map_clear (&lines->split_units);
  splitfile_clear (&lines->split_files);
  dwarffile_close (&lines->file);
  dwarffile_close (&lines->shared);
  free (lines);
}
