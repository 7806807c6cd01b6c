/* A profile of one program in LLVM's sample text format.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "analysis/flat.h"
#include "elf/demangle.h"
#include "output/program.h"
#include "store/lines.h"
#include "store/symbols.h"
#include "symbolize/symbolize.h"
#include "util/alloc.h"
#include "util/log.h"

/* Code is searched for lines without samples at this step, which meets nearly
   every basic block, and for so long at most in one function.  */
#define SCAN_STEP 4
#define SCAN_LIMIT ((uint64_t) 1 << 20)

/* In the order in which a function lists them.  */
enum entry_type
{
  ENTRY_LINE,
  ENTRY_FUNCTION,
  ENTRY_TARGET
};

/* The file is a tree: functions hold lines and inlined functions, and lines hold
   the targets of their calls.  Entry 0 is the top.  */
struct entry
{
  /* The members before WEIGHT identify it.  NAME is NULL for a line.  */
  const char *name;
  uint32_t parent;
  enum entry_type type;
  /* From the first line of the parent.  */
  uint32_t offset;
  uint32_t discriminator;

  /* For a function, of all its code.  For a line, of its hottest instruction:
     clang wants to know how often it runs, not how long it is.  */
  uint64_t weight;
  /* For a line, the sum of its targets.  */
  uint64_t calls;
  /* For a function: the weight and offset of its first line that has any, and
     the sum of the arcs that lead to it.  */
  uint64_t head;
  uint32_t head_offset;
  uint64_t arcs;
  uint32_t first_child;
  uint32_t next_sibling;
};

struct writer
{
  const struct profile *profile;
  const struct object *object;
  FILE *stream;
  /* The weight of an average sample.  */
  uint64_t unit;
  struct intern names;
  struct intern keys;
  VECTOR (struct entry) entries;
};

/* Return the entry that KEY identifies, or zero if it is new and not MAY_ADD.  */
static uint32_t
find (struct writer *writer, struct entry key, bool may_add)
{
  key.name = intern_string (&writer->names, key.name);
  size_t size = offsetof (struct entry, weight);
  uint32_t index = may_add ? intern_add (&writer->keys, &key, size)
			   : intern_find (&writer->keys, &key, size);
  if (index == writer->entries.count)
    VECTOR_PUSH (&writer->entries, key);
  return index != MAP_ABSENT ? index : 0;
}

/* Clang packs three numbers into a discriminator, and wants the first.  That is
   zero if bit 0 is set; else bits 1 to 5 and, if bit 6 is set, 7 to 13.  */
static uint32_t
base_discriminator (uint32_t packed)
{
  if ((packed & 1) != 0)
    return 0;
  return (packed >> 1 & 0x1f)
	 | ((packed & 0x40) != 0 ? (packed >> 7 & 0x7f) << 5 : 0);
}

/* Count an instruction of WEIGHT in the functions of the COUNT FRAMES and in their
   innermost line, and return that, or zero if it is not known.  Unless MAY_ADD
   functions, the line is the innermost one in those that are there.  */
static uint32_t
add_frames (struct writer *writer, const struct line_frame *frames,
	    size_t count, uint64_t weight, bool may_add)
{
  struct entry key = { .type = ENTRY_FUNCTION };
  while (count-- > 0)
    {
      const struct line_frame *frame = &frames[count];
      key.name = frame->dwarf_name;
      uint32_t function = key.name != NULL && program_is_symbol (key.name)
				  && frame->function_line != 0
			      ? find (writer, key, may_add)
			      : 0;
      if (function == 0)
	break;
      writer->entries.items[function].weight += weight;
      if (frame->line == 0)
	return 0;
      key.parent = function;
      key.offset = (frame->line - frame->function_line) & 0xffff;
      key.discriminator = base_discriminator (frame->discriminator);
    }
  if (key.parent == 0)
    return 0;
  key.name = NULL;
  key.type = ENTRY_LINE;
  uint32_t line = find (writer, key, true);
  writer->entries.items[line].weight
      = MAX (writer->entries.items[line].weight, weight);
  return line;
}

/* Fill FRAMES for VADDR, and return their number.  Clang knows a function by
   its name in DWARF.  The profile has that of a symbol, which may be an alias,
   as C1 is of the constructor C2, and has lost a suffix such as .__uniq.N.  */
static size_t
find_frames (struct writer *writer, uint64_t vaddr,
	     struct line_frame frames[LINES_DEPTH_LIMIT])
{
  struct binary *binary = writer->object->binary;
  size_t count = binary != NULL ? lines_find (binary, vaddr, frames) : 0;
  struct line_frame *real = count != 0 ? &frames[count - 1] : NULL;
  if (real == NULL || real->dwarf_name == NULL || real->function_line == 0)
    {
      uint32_t location = profile_find_location (writer->object, vaddr);
      return location != PROFILE_NONE
		 ? symbolize_recall (writer->profile, location, frames)
		 : 0;
    }

  /* gcc's DWARF has no linkage name for a static function of C++.  */
  const struct symbol *symbol = symbols_find (binary, vaddr);
  if (symbol != NULL && demangle_is_mangled (symbol->name)
      && !demangle_is_mangled (real->dwarf_name))
    {
      uint32_t index = intern_add (&writer->names, symbol->name,
				   demangle_base_length (symbol->name));
      real->dwarf_name = writer->names.entries.items[index].bytes;
    }
  return count;
}

static uint32_t
add_address (struct writer *writer, uint64_t vaddr, uint64_t weight)
{
  struct line_frame frames[LINES_DEPTH_LIMIT];
  size_t count = find_frames (writer, vaddr, frames);
  return add_frames (writer, frames, count, weight, true);
}

/* Return the entry of the real function at VADDR, or zero.  */
static uint32_t
function_at (struct writer *writer, uint64_t vaddr)
{
  struct line_frame frames[LINES_DEPTH_LIMIT];
  size_t count = find_frames (writer, vaddr, frames);
  if (count == 0)
    return 0;
  return find (writer,
	       (struct entry){ .name = frames[count - 1].dwarf_name,
			       .type = ENTRY_FUNCTION },
	       false);
}

/* Clang takes a line that is left out for unknown, and may guess it hot.  So list
   those that had no samples too.  */
static void
add_idle_lines (struct writer *writer, const struct flat_object *flat)
{
  struct binary *binary = writer->object->binary;
  uint64_t done = 0;
  for (size_t i = 0; binary != NULL && i < flat->bins.count; i++)
    {
      uint64_t vaddr = flat->bins.items[i].vaddr;
      const struct symbol *symbol
	  = vaddr >= done ? symbols_find (binary, vaddr) : NULL;
      if (symbol == NULL || symbol->size > SCAN_LIMIT
	  || function_at (writer, vaddr) == 0)
	continue;
      done = symbol->vaddr + symbol->size;
      for (vaddr = symbol->vaddr; vaddr < done; vaddr += SCAN_STEP)
	{
	  struct line_frame frames[LINES_DEPTH_LIMIT];
	  size_t count = find_frames (writer, vaddr, frames);
	  add_frames (writer, frames, count, 0, false);
	}
    }
}

/* Samples do not count calls.  As LLVM does where it has no branch records, take
   a function to be entered as often as its first sampled line runs.  */
static void
estimate_heads (struct writer *writer)
{
  struct entry *entries = writer->entries.items;
  for (size_t i = writer->entries.count; --i > 0;)
    {
      struct entry *parent = &entries[entries[i].parent];
      uint64_t weight = entries[i].type == ENTRY_LINE ? entries[i].weight
						      : entries[i].head;
      if (weight != 0
	  && (parent->head == 0 || entries[i].offset < parent->head_offset
	      || (entries[i].offset == parent->head_offset
		  && weight > parent->head)))
	{
	  parent->head = weight;
	  parent->head_offset = entries[i].offset;
	}
    }
}

/* Share each function's entries among its call sites, as the arcs do.  */
static void
add_calls (struct writer *writer, const struct flat_object *flat)
{
  VECTOR_FOREACH (arc, &flat->arcs)
    writer->entries.items[function_at (writer, arc->to_vaddr)].arcs
	+= arc->weight;
  VECTOR_FOREACH (arc, &flat->arcs)
    {
      uint32_t line = add_address (writer, arc->from_vaddr, 0);
      uint32_t function = function_at (writer, arc->to_vaddr);
      struct entry callee = writer->entries.items[function];
      if (line == 0 || function == 0 || callee.arcs == 0 || arc->weight == 0)
	continue;
      uint64_t weight = (uint64_t) ((double) callee.head * (double) arc->weight
				    / (double) callee.arcs);
      weight += weight == 0;
      uint32_t target = find (writer,
			      (struct entry){ .name = callee.name,
					      .parent = line,
					      .type = ENTRY_TARGET },
			      true);
      writer->entries.items[target].weight += weight;
      writer->entries.items[line].calls += weight;
    }

  /* A line runs at least as often as it calls.  */
  struct entry *entries = writer->entries.items;
  for (uint32_t i = 1; i < writer->entries.count; i++)
    if (entries[i].calls > entries[i].weight)
      {
	uint64_t more = entries[i].calls - entries[i].weight;
	for (uint32_t at = i; at != 0; at = entries[at].parent)
	  entries[at].weight += more;
      }
}

static int
compare_entries (const void *first, const void *second, void *entries)
{
  const struct entry *a
      = (const struct entry *) entries + *(const uint32_t *) first;
  const struct entry *b
      = (const struct entry *) entries + *(const uint32_t *) second;
  int order = COMPARE (a->type, b->type) ?: COMPARE (a->offset, b->offset);
  order = order ?: COMPARE (a->discriminator, b->discriminator);
  order = order ?: COMPARE (b->weight, a->weight);
  return order ?: strcmp (a->name ?: "", b->name ?: "");
}

static void
link_entries (struct writer *writer)
{
  struct entry *entries = writer->entries.items;
  size_t count = writer->entries.count - 1;
  AUTO_FREE uint32_t *order = xcalloc (count, sizeof *order);
  for (uint32_t i = 0; i < count; i++)
    order[i] = i + 1;
  qsort_r (order, count, sizeof *order, compare_entries, entries);
  while (count-- > 0)
    {
      struct entry *entry = &entries[order[count]];
      entry->next_sibling = entries[entry->parent].first_child;
      entries[entry->parent].first_child = order[count];
    }
}

/* What was seen at all must not round to zero, which means "never runs".  */
static uint64_t
count_of (const struct writer *writer, uint64_t weight)
{
  uint64_t count
      = weight / writer->unit + (weight % writer->unit > writer->unit / 2);
  return count + (count == 0 && weight != 0);
}

/* Write the children of PARENT, which are nested DEPTH deep.  */
static void
put_children (const struct writer *writer, uint32_t parent, int depth)
{
  const struct entry *entries = writer->entries.items;
  FILE *stream = writer->stream;
  for (uint32_t i = entries[parent].first_child; i != 0;
       i = entries[i].next_sibling)
    {
      const struct entry *entry = &entries[i];
      if (entry->type != ENTRY_TARGET && depth != 0)
	{
	  fprintf (stream, "%*s%" PRIu32, depth, "", entry->offset);
	  if (entry->discriminator != 0)
	    fprintf (stream, ".%" PRIu32, entry->discriminator);
	  putc (':', stream);
	}
      fprintf (stream, "%s%s%s%" PRIu64, depth != 0 ? " " : "",
	       entry->name ?: "", entry->name != NULL ? ":" : "",
	       count_of (writer, entry->weight));
      if (depth == 0)
	fprintf (stream, ":%" PRIu64, count_of (writer, entry->head));
      if (entry->type == ENTRY_FUNCTION)
	putc ('\n', stream);
      put_children (writer, i, depth + 1);
      if (entry->type == ENTRY_LINE)
	putc ('\n', stream);
    }
}

static bool
has_dwarf (const struct object *object)
{
  return object->binary != NULL && lines_exist (object->binary);
}

static bool
fail_without_lines (const struct output_job *job, const struct object *object,
		    struct failure *why)
{
  if (object->binary == NULL)
    return fail (
	why, 0,
	_ ("cannot write '%s': the build of '%s' that was profiled is "
	   "not there; give it with -x"),
	job->argument, object->path);
  if (has_dwarf (object) && object->binary->debug.lacks_split_file)
    return fail (
	why, 0,
	_ ("cannot write '%s': the DWARF of '%s' does not describe its hot "
	   "functions, since its .dwo files cannot be used; put back those of "
	   "this build, or build it without -gsplit-dwarf"),
	job->argument, object->path);
  if (has_dwarf (object))
    return fail (why, 0,
		 _ ("cannot write '%s': the DWARF of '%s' does not describe "
		    "its hot functions; build it with -g or "
		    "-gline-tables-only -fdebug-info-for-profiling"),
		 job->argument, object->path);
  return fail (
      why, 0,
      _ ("cannot write '%s': '%s' has no source lines for its hot code; "
	 "build it with -g, or -gline-tables-only "
	 "-fdebug-info-for-profiling, and do not strip it"),
      job->argument, object->path);
}

static bool
llvm_profile_write (const struct output_job *job, struct failure *why)
{
  const struct profile *profile = job->profile;
  uint32_t object;
  if (!program_choose (job, &object, why))
    return false;
  struct writer writer
      = { .profile = profile,
	  .object = &profile->objects.items[object],
	  .stream = job->stream,
	  .unit = profile->metric->samples != 0
			  && profile->metric->weight > profile->metric->samples
		      ? profile->metric->weight / profile->metric->samples
		      : 1 };
  find (&writer, (struct entry){ .parent = PROFILE_NONE }, true);

  struct flat_object *all = flat_begin (profile);
  const struct flat_object *flat = &all[object];
  uint64_t placed = 0;
  VECTOR_FOREACH (bin, &flat->bins)
    {
      add_address (&writer, bin->vaddr, bin->weight);
      if (function_at (&writer, bin->vaddr) != 0)
	placed += bin->weight;
    }
  if (placed != 0 && placed < flat->sum.weight / 2)
    log_warning (_ ("only %.0f%% of the samples in '%s' have source lines; "
		    "build all of it with -g"),
		 percent_of (placed, flat->sum.weight), writer.object->path);
  if (placed != 0 && !has_dwarf (writer.object))
    log_warning (_ ("without the DWARF of '%s', clang will miss constructors "
		    "and other functions with two names; give that build, "
		    "unstripped, with -x, or set DEBUGINFOD_URLS"),
		 writer.object->path);
  if (placed != 0)
    {
      estimate_heads (&writer);
      add_calls (&writer, flat);
      add_idle_lines (&writer, flat);
      link_entries (&writer);
      put_children (&writer, 0, 0);
    }

  flat_end (all, profile);
  intern_clear (&writer.names);
  intern_clear (&writer.keys);
  free (writer.entries.items);
  return placed != 0 || fail_without_lines (job, writer.object, why);
}

const struct output_format llvm_profile_output = {
  .name = "llvm-profile",
  .argument = N_ ("FILE"),
  .doc = N_ ("Write a sample profile for clang"),
  .target = TO_FILE,
  .needs = NEED_SYMBOLS | NEED_LINES | NEED_ADDRESSES | NEED_EXECUTION
	   | NEED_NATIVE | NEED_DWARF,
  .check = program_check,
  .write = llvm_profile_write,
};
