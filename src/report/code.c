/* What machine code adds to a report: unused functions and static calls.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "report/code.h"

#include <inttypes.h>
#include <string.h>

#include "cfi/cfi.h"
#include "output/symspec.h"
#include "profile/copy.h"
#include "store/disasm.h"
#include "store/symbols.h"
#include "symbolize/symbolize.h"
#include "util/i18n.h"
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

/* Fill *RANGE for the function, named or not, whose code holds VADDR.  */
static bool
find_function (struct binary *binary, uint64_t vaddr, struct fde_range *range)
{
  const struct symbol *symbol = symbols_find (binary, vaddr);
  if (symbol == NULL)
    return cfi_range (binary_cfi (binary), vaddr, range);
  *range = (struct fde_range){ symbol->vaddr, symbol->size };
  return true;
}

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
      || !find_function (scan->binary, target, &callee)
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
      || !find_function (scan->binary, vaddr, &range)
      || (*map_at (&scan->done, range.vaddr))++ != 0)
    return;
  if (!disasm_range (&scan->disasm, scan->binary, range.vaddr, range.size,
		     &scan->why))
    scan->has_failed = true;

  struct profile *profile = scan->code->profile;
  for (size_t i = 0; i < scan->disasm.all.count; i++)
    {
      const struct instruction *instruction = &scan->disasm.all.items[i];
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

static bool
is_system_library (const struct object *object)
{
  return !object->is_program
	 && (object->kind == OBJECT_KERNEL || object->path[0] == '['
	     || strncmp (object->path, "/lib", 4) == 0
	     || strncmp (object->path, "/usr/lib", 8) == 0);
}

static void
add_object (struct scan *scan, const struct output_options *options)
{
  struct profile *profile = scan->code->profile;
  const struct object *object = &profile->objects.items[scan->object];
  VECTOR (uint64_t) vaddrs = { 0 };
  MAP_FOREACH (slot, &object->locations)
    VECTOR_PUSH (&vaddrs, slot->key);

  const struct symtab *symbols = symbols_of (scan->binary);
  if (!is_system_library (object) || options->only.all.count != 0)
    for (size_t i = 0; i < symbols->all.count; i++)
      if (symbols->all.items[i].kind != SYMBOL_STUB)
	{
	  VECTOR_PUSH (&vaddrs, symbols->all.items[i].vaddr);
	  if (options->unused)
	    profile_location (profile, scan->object,
			      symbols->all.items[i].vaddr);
	}

  for (size_t i = 0; options->static_call_graph && i < vaddrs.count; i++)
    scan_function (scan, vaddrs.items[i]);
  free (vaddrs.items);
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
      else if (warn && !is_system_library (object))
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
