/* What Go's conventions tell of the frames between its stacks.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

/* Every Go function that calls another has a frame record, but for the assembly
   that moves to the system stack before Go 1.21.  So at most one frame lies between
   any Go function and the next return address in a record.  */

#include "unwind/goroutine.h"

#include "elf/golang.h"
#include "unwind/callee.h"
#include "unwind/callsite.h"

/* Fill *FUNCTION for PC, if that is Go code in the binary of FRAME.  */
static bool
function_at (const struct frame *frame, uint64_t pc,
	     struct golang_function *function)
{
  return frame->kind == FRAME_FILE
	 && golang_find (binary_golang (frame->binary),
			 pc - frame_pc_of (frame, 0), function);
}

bool
goroutine_ends_at (const struct frame *frame, uint64_t pc)
{
  struct golang_function function;
  return function_at (frame, pc - 1, &function) && function.is_root;
}

/* Return the vaddr of the function that has made the closure NAME, or zero.  It has
   the name without ".funcN", and is the runtime's, which comes early in the table.  */
static uint64_t
search_parent (const struct golang *golang, const char *name)
{
  const char *suffix = strrchr (name, '.');
  if (suffix == NULL || !startswith (suffix, ".func"))
    return 0;
  size_t length = (size_t) (suffix - name);
  struct golang_function other;
  for (size_t i = 0; i < golang_count (golang); i++)
    if (golang_function (golang, i, &other)
	&& strncmp (other.name, name, length) == 0
	&& other.name[length] == '\0')
      return other.vaddr;
  return 0;
}

/* Return the pc of the function that has made the closure of FRAME, or zero.  */
static uint64_t
parent_of (struct hints *hints, const struct frame *frame)
{
  struct golang_function closure;
  uint64_t vaddr;
  if (!function_at (frame, frame->pc - frame->is_return, &closure))
    return 0;
  if (!hint_get (hints, HINT_CLOSURE_PARENT, frame->binary, closure.vaddr,
		 &vaddr))
    vaddr = hint_put (
	hints, HINT_CLOSURE_PARENT, frame->binary, closure.vaddr,
	search_parent (binary_golang (frame->binary), closure.name));
  return vaddr != 0 ? frame_pc_of (frame, vaddr) : 0;
}

static bool
is_direct (struct call call)
{
  return call.kind == CALL_DIRECT || call.kind == CALL_DIRECT_TO_CFI;
}

/* Before 1.21, Go for aarch64 moves a stack without mending its frame pointers.  */
bool
goroutine_rules_out (struct hints *hints, const struct arch *arch,
		     const struct frame *frame, uint64_t pc)
{
  struct golang_function function;
  if (!arch->has_link_register
      || !function_at (frame, frame->pc - frame->is_return, &function))
    return false;
  struct call call = callsite_before (hints, arch, pc);
  return is_direct (call) && call.target_vaddr != function.vaddr;
}

bool
goroutine_find_caller (struct hints *hints, const struct frame *frames,
		       size_t count, const struct rule *rule,
		       struct state *caller, enum frame_method *method)
{
  const struct frame *frame = &frames[count - 1];
  struct golang_function function;
  if (!function_at (frame, frame->pc - frame->is_return, &function))
    return false;
  struct call call = callsite_before (hints, caller->arch, caller->pc);
  if (is_direct (call) && call.binary == frame->binary
      && call.target_vaddr == function.vaddr)
    return true;

  /* Where a pointer led to the function between, the closure that it has had run on
     the system stack names it.  */
  bool is_only = false;
  uint64_t start_pc = frame_pc_of (frame, function.vaddr);
  uint64_t pc = 0;
  if (is_direct (call))
    pc = callee_find_call (hints, caller->pc, start_pc, &is_only);
  else if (rule->kind == RULE_OTHER_STACK && count > 1)
    pc = callee_find_call_in (hints, parent_of (hints, frame - 1), start_pc,
			      &is_only);
  if (pc == 0 || !function_at (frame, pc - 1, &function))
    {
      *method = FRAME_PAST_GAP;
      return true;
    }

  *method = is_only ? FRAME_BY_SEARCH : FRAME_SOMEWHERE;
  caller->is_return = is_only;
  caller->pc = is_only ? pc : frame_pc_of (frame, function.vaddr);
  return true;
}
