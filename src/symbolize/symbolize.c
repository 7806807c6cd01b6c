/* Giving names to the locations of a profile.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "symbolize/symbolize.h"

#include "store/binaries.h"
#include "store/symbols.h"
#include "util/alloc.h"
#include "util/log.h"
#include "util/progress.h"
#include "util/sort.h"

struct unnamed
{
  uint64_t vaddr;
  uint32_t location;
};

/* Name an object whose file we lack: after its addresses, if it has any.  */
static void
name_without_file (struct profile *profile, uint32_t index,
		   const struct unnamed *list, size_t count)
{
  const struct object *object = &profile->objects.items[index];
  const char *base = object_name (object);
  for (size_t i = 0; i < count; i++)
    {
      AUTO_FREE char *name
	  = object->kind == OBJECT_FILE || object->kind == OBJECT_KERNEL
		? xasprintf ("%s+0x%" PRIx64, base, list[i].vaddr)
	    : base[0] == '[' ? xstrdup (base)
			     : xasprintf ("[%s]", base);
      profile_name_plainly (profile, list[i].location, name, true);
    }
}

/* Name AT, which lies in the real function FUNCTION, from DWARF if it can be.  */
static bool
name_by_lines (struct profile *profile, struct binary *binary,
	       const struct unnamed *at, uint32_t function)
{
  struct line_frame frames[LINES_DEPTH_LIMIT];
  struct source_frame sources[LINES_DEPTH_LIMIT];
  size_t count = lines_find (binary, at->vaddr, frames);
  size_t used = 0;
  for (size_t i = 0; i < count; i++)
    {
      /* The symbol says which the real function is, so that it is the same one
	 whether or not DWARF is read.  */
      const struct line_frame *frame = &frames[i];
      struct function found = profile->functions.items[function];
      if (i + 1 < count)
	found = (struct function){ .object = found.object,
				   .name = frame->name,
				   .linkage_name = frame->linkage_name };
      found.file = frame->function_file;
      found.line = frame->function_line;
      if (found.name != NULL)
	sources[used++]
	    = (struct source_frame){ profile_function (profile, &found),
				     frame->file, frame->line,
				     frame->discriminator };
    }
  if (used != 0)
    profile_name (profile, at->location, sources, used);
  return used != 0;
}

static void
name_from_binary (struct profile *profile, uint32_t object,
		  const struct unnamed *list, size_t count, bool with_lines,
		  struct progress *progress)
{
  struct binary *binary = profile->objects.items[object].binary;
  const struct symbol *symbol = NULL;
  struct source_frame frame = { 0 };
  uint64_t nameless_end = 0;
  const char *step
      = with_lines ? _ ("looking up source lines") : _ ("looking up names");
  const char *base = object_name (&profile->objects.items[object]);
  for (size_t i = 0; i < count; i++)
    {
      progress_step (progress, "%s (%s)", step, base);
      if (symbols_find (binary, list[i].vaddr) != symbol
	  || (symbol == NULL && list[i].vaddr >= nameless_end))
	{
	  AUTO (symbols_name_free) struct symbol_name name;
	  symbols_name (binary, list[i].vaddr, &name);
	  struct function function = { .object = object,
				       .name = name.name,
				       .linkage_name = name.linkage_name,
				       .scope = name.scope,
				       .is_nameless = name.symbol == NULL };
	  frame.function = profile_function (profile, &function);
	  symbol = name.symbol;
	  nameless_end = name.vaddr + name.size;
	}
      if (!with_lines
	  || !name_by_lines (profile, binary, &list[i], frame.function))
	profile_name (profile, list[i].location, &frame, 1);
    }
  binaries_release (binary);
}

size_t
symbolize_recall (const struct profile *profile, uint32_t location,
		  struct line_frame frames[LINES_DEPTH_LIMIT])
{
  const struct location *at = &profile->locations.items[location];
  size_t count = MIN (at->frame_count, LINES_DEPTH_LIMIT);
  const struct source_frame *source
      = profile_frames (profile, at) + at->frame_count - count;
  for (size_t i = 0; i < count; i++, source++)
    {
      const struct function *function
	  = &profile->functions.items[source->function];
      frames[i] = (struct line_frame){
	.name = function->name,
	.linkage_name = function->linkage_name,
	.dwarf_name = function->is_nameless ? NULL : function->linkage_name,
	.function_file = function->file,
	.function_line = function->line,
	.file = source->file,
	.line = source->line,
	.discriminator = source->discriminator
      };
    }
  return count;
}

void
symbolize (struct profile *profile, bool with_lines)
{
  AUTO_FREE VECTOR (struct unnamed) list = { 0 };
  size_t unnamed = 0;
  VECTOR_FOREACH (at, &profile->locations)
    unnamed += at->frame_count == 0
	       && profile->objects.items[at->object].binary != NULL;
  struct progress progress = progress_begin (unnamed);
  for (uint32_t index = 0; index < profile->objects.count; index++)
    {
      const struct object *object = &profile->objects.items[index];
      list.count = 0;
      MAP_FOREACH (slot, &object->locations)
	{
	  struct unnamed entry = { slot->key, map_index_in (slot->value) };
	  if (profile->locations.items[entry.location].frame_count == 0)
	    VECTOR_PUSH (&list, entry);
	}
      SORT_VECTOR (&list);

      if (object->binary == NULL)
	name_without_file (profile, index, list.items, list.count);
      else if (list.count != 0)
	name_from_binary (profile, index, list.items, list.count, with_lines,
			  &progress);
    }
  progress_end (&progress);
}

static void
trace_symbols (const struct object *object)
{
  if (object->binary == NULL)
    {
      log_trace (TRACE_SYMBOLS, "%s: no file to read symbols from",
		 object->path);
      return;
    }
  const struct symtab *symbols = symbols_of (object->binary);
  log_trace (
      TRACE_SYMBOLS, "%s: %zu symbols, %s", object->path, symbols->all.count,
      symbols->is_complete ? "static ones included" : "exported ones only");
  VECTOR_FOREACH (symbol, &symbols->all)
    log_trace (TRACE_SYMBOLS, "0x%" PRIx64 "-0x%" PRIx64 " %s%s",
	       symbol->vaddr, symbol->vaddr + symbol->size, symbol->name,
	       symbol->kind == SYMBOL_STUB ? "@plt" : "");
  binaries_release (object->binary);
}

void
symbolize_trace (const struct profile *profile)
{
  for (size_t i = 0; log_traces (TRACE_SYMBOLS) && i < profile->objects.count;
       i++)
    if (object_is_code (&profile->objects.items[i])
	&& profile->objects.items[i].kind != OBJECT_PYTHON)
      trace_symbols (&profile->objects.items[i]);
  for (uint32_t i = 0;
       log_traces (TRACE_LOOKUPS) && i < profile->locations.count; i++)
    {
      const struct location *at = &profile->locations.items[i];
      log_trace (TRACE_LOOKUPS, "0x%" PRIx64 " in %s is in %s", at->vaddr,
		 basename (profile->objects.items[at->object].path),
		 profile_function_at (profile, i)->name);
    }
}
