/* What machine code adds to a report: unused functions and static calls.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "report/code.h"

#include "output/symspec.h"
#include "profile/copy.h"
#include "store/disasm.h"
#include "store/symbols.h"
#include "symbolize/symbolize.h"
#include "util/log.h"

struct scan
{
  struct code *code;
  uint32_t object;
  struct binary *binary;
  struct disasm disasm;
  /* The starts of the functions that have been decoded.  */
  struct map done;
  /* Whether some could not be, and why.  */
  bool has_failed;
  struct failure why;
};

/* A jump to the start of another function is a call in tail position.  */
static bool
is_call (const struct scan *scan, const struct fde_range *caller,
	 const struct instruction *instruction)
{
  struct fde_range callee;
  uint64_t target = instruction->target_vaddr;
  if (!instruction->is_direct
      || (instruction->flow != FLOW_CALL
	  && target - caller->vaddr < caller->size)
      || !symbols_range (scan->binary, target, &callee)
      || callee.vaddr != target)
    return false;
  const struct symbol *symbol = symbols_find (scan->binary, target);
  return instruction->flow == FLOW_CALL
	 || (symbol != NULL ? strstr (symbol->name, ".cold") == NULL
			    : instruction->flow == FLOW_JUMP);
}

static void
scan_function (struct scan *scan, uint64_t vaddr)
{
  struct fde_range range;
  const struct symbol *symbol = symbols_find (scan->binary, vaddr);
  if ((symbol != NULL && symbol->kind == SYMBOL_STUB)
      || !symbols_range (scan->binary, vaddr, &range)
      || (*map_at (&scan->done, range.vaddr))++ != 0)
    return;
  if (!disasm_range (&scan->disasm, scan->binary, range.vaddr, range.size,
		     &scan->why))
    scan->has_failed = true;

  struct profile *profile = scan->code->profile;
  VECTOR_FOREACH (instruction, &scan->disasm.all)
    {
      if (!is_call (scan, &range, instruction))
	continue;
      log_trace (TRACE_STATIC_CALLS, "0x%" PRIx64 " leads to 0x%" PRIx64,
		 instruction->vaddr, instruction->target_vaddr);
      struct code_call call;
      call.from = profile_location (profile, scan->object, range.vaddr);
      call.to = profile_location (profile, scan->object,
				  instruction->target_vaddr);
      VECTOR_PUSH (&scan->code->calls, call);
    }
}

static void
add_object (struct scan *scan, const struct output_options *options)
{
  struct profile *profile = scan->code->profile;
  const struct object *object = &profile->objects.items[scan->object];
  AUTO_FREE VECTOR (uint64_t) vaddrs = { 0 };
  MAP_FOREACH (slot, &object->locations)
    VECTOR_PUSH (&vaddrs, slot->key);

  const struct symtab *symbols = symbols_of (scan->binary);
  if (!object_is_library (object) || options->only.count != 0)
    VECTOR_FOREACH (symbol, &symbols->all)
      if (symbol->kind != SYMBOL_STUB)
	{
	  VECTOR_PUSH (&vaddrs, symbol->vaddr);
	  if (options->unused)
	    profile_location (profile, scan->object, symbol->vaddr);
	}

  for (size_t i = 0; options->static_call_graph && i < vaddrs.count; i++)
    scan_function (scan, vaddrs.items[i]);
}

void
code_begin (struct code *code, const struct profile *profile,
	    const struct output_options *options, bool warn)
{
  *code = (struct code){ .profile = copy_profile (profile, true) };

  for (uint32_t i = 0; i < code->profile->objects.count; i++)
    {
      const struct object *object = &code->profile->objects.items[i];
      struct scan scan
	  = { .code = code, .object = i, .binary = object->binary };
      if (object->kind != OBJECT_FILE || object->locations.count == 0)
	continue;
      if (scan.binary != NULL)
	add_object (&scan, options);
      else if (warn && !object_is_library (object))
	log_warning (
	    _ ("cannot find the build of '%s' that was profiled, so "
	       "only what was sampled in it is shown; name it with -x"),
	    object->path);
      if (warn && scan.has_failed)
	log_warning (_ ("some static calls are missing: %s"),
		     scan.why.message);
      disasm_clear (&scan.disasm);
      map_clear (&scan.done);
    }
  symbolize (code->profile, symspec_options_need_lines (options));
}

void
code_end (struct code *code)
{
  profile_end (code->profile);
  free (code->calls.items);
}
