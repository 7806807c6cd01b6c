/* Telling return addresses from other words.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "unwind/callsite.h"

#include "cfi/cfi.h"
#include "unwind/rule.h"

/* A call over no more than a jump leads to no other function.  */
#define JUMP_SIZE 5

static enum call_kind
examine_call (struct binary *binary, uint64_t return_vaddr,
	      uint64_t *target_vaddr)
{
  unsigned char code[ARCH_CODE_WINDOW];
  enum arch_call call = ARCH_NO_CALL;
  if (binary_code (binary, return_vaddr - sizeof code, code, sizeof code))
    call = binary->arch->call_before (code, return_vaddr, target_vaddr);
  if (call == ARCH_NO_CALL)
    {
      /* A signal handler returns to a trampoline that never called it.  */
      struct rule rule;
      rule_make (binary, return_vaddr - 1, true, false, &rule);
      return rule.is_signal && rule.kind != RULE_ROOT ? CALL_ANYWHERE
						      : CALL_NONE;
    }

  struct fde_range range;
  if (call == ARCH_INDIRECT_CALL
      || cfi_in_plt (binary_cfi (binary), *target_vaddr))
    return CALL_ANYWHERE;
  if (binary_segment (binary, *target_vaddr) == NULL)
    return CALL_NONE;
  return cfi_range (binary_cfi (binary), *target_vaddr, &range)
	     ? CALL_DIRECT_TO_CFI
	     : CALL_DIRECT;
}

struct call
callsite_before (struct hints *hints, const struct arch *arch, uint64_t pc)
{
  const struct mapping *mapping = maps_find (&hints->process->maps, pc - 1);
  struct binary *binary = mapping != NULL ? mapping->binary : NULL;
  uint64_t vaddr;
  if (mapping != NULL && (binary == NULL || binary->kind == BINARY_MISSING))
    return (struct call){ .kind = CALL_ANYWHERE };
  if (binary == NULL || binary->arch != arch
      || !binary_vaddr (binary, pc - 1 - mapping->start_pc + mapping->offset,
			&vaddr))
    return (struct call){ .kind = CALL_NONE };

  uint64_t known;
  if (!hint_get (hints, HINT_CALL, binary, vaddr, &known))
    {
      uint64_t target = 0;
      enum call_kind kind = examine_call (binary, vaddr + 1, &target);
      known = hint_put (hints, HINT_CALL, binary, vaddr, target << 2 | kind);
    }
  return (struct call){ (enum call_kind) (known & 3), binary, known >> 2 };
}

/* Runtimes also push return addresses that follow no call.  So any address in
   their code may be one, unless a call that stays in its function pushed it: so
   HotSpot's interpreter enters the virtual machine.  */
static bool
is_local_return (struct hints *hints, const struct arch *arch, uint64_t pc)
{
  unsigned char code[ARCH_CODE_WINDOW];
  uint64_t target;
  uint64_t is_local;
  if (hint_get (hints, HINT_LOCAL_RETURN, NULL, pc, &is_local))
    return is_local;
  is_local = hint_read (hints, pc - sizeof code, code, sizeof code)
	     && arch->call_before (code, pc, &target) == ARCH_DIRECT_CALL
	     && target - pc <= JUMP_SIZE;
  return hint_put (hints, HINT_LOCAL_RETURN, NULL, pc, is_local);
}

bool
callsite_is_on_stack (struct hints *hints, const struct state *state,
		      uint64_t end)
{
  const struct arch *arch = state->arch;
  uint64_t pc;
  for (uint64_t slot = state->registers[arch->sp];
       slot < end && state_read (state, slot, &pc); slot += arch->word_size)
    {
      pc &= arch->address_mask;
      const struct mapping *mapping
	  = maps_find (&hints->process->maps, pc - 1);
      /* HotSpot's adapters leave a copy of the address that we came by.  */
      if (mapping != NULL && pc != state->pc
	  && (mapping->binary == NULL
		  ? !is_local_return (hints, arch, pc)
		  : callsite_before (hints, arch, pc).kind != CALL_NONE))
	return true;
    }
  return false;
}
