/* Finding the function between two frames, from the calls in the code.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "unwind/callee.h"

#include "cfi/cfi.h"
#include "elf/golang.h"
#include "util/alloc.h"
#include "util/hash.h"

#define FUNCTION_LIMIT ((uint64_t) 1 << 16)
#define STUB_SIZE 24

/* Return the file that holds PC, and set *VADDR; or NULL.  */
static struct binary *
binary_at (const struct hints *hints, uint64_t pc, uint64_t *vaddr)
{
  const struct mapping *mapping = maps_find (&hints->process->maps, pc);
  struct binary *binary = mapping != NULL ? mapping->binary : NULL;
  return binary != NULL && binary->arch != NULL
		 && binary_vaddr (
		     binary, pc - mapping->start_pc + mapping->offset, vaddr)
	     ? binary
	     : NULL;
}

/* Return the pc that a call to VADDR in BINARY, which is loaded with BIAS, comes to after any
   PLT stub; or zero.  */
static uint64_t
destination (const struct hints *hints, struct binary *binary, uint64_t bias,
	     uint64_t vaddr)
{
  unsigned char stub[STUB_SIZE];
  uint64_t slot_vaddr;
  uint64_t pc = 0;
  if (!cfi_in_plt (binary_cfi (binary), vaddr))
    return vaddr + bias;
  if (binary_code (binary, vaddr, stub, sizeof stub)
      && binary->arch->plt_stub (stub, sizeof stub, vaddr, 0, &slot_vaddr)
	     != 0)
    hint_read (hints, slot_vaddr + bias, (unsigned char *) &pc, sizeof pc);
  return pc;
}

/* Return the pc that the call before RETURN_PC leads to, or zero.  */
static uint64_t
called_before (const struct hints *hints, uint64_t return_pc)
{
  unsigned char code[ARCH_CODE_WINDOW];
  uint64_t vaddr;
  uint64_t target;
  struct binary *binary = binary_at (hints, return_pc - 1, &vaddr);
  return binary != NULL
		 && binary_code (binary, vaddr + 1 - sizeof code, code,
				 sizeof code)
		 && binary->arch->call_before (code, vaddr + 1, &target)
			== ARCH_DIRECT_CALL
	     ? destination (hints, binary, return_pc - 1 - vaddr, target)
	     : 0;
}

static bool
function_range (struct binary *binary, uint64_t vaddr, struct fde_range *range)
{
  struct golang_function function;
  if (!golang_find (binary_golang (binary), vaddr, &function))
    return cfi_range (binary_cfi (binary), vaddr, range);
  *range = (struct fde_range){ function.vaddr, function.size };
  return true;
}

/* Return twice the address after the first call to CALLEE_PC in the function at PC, and one more
   if it has others; or zero.  */
static uint64_t
search (const struct hints *hints, uint64_t pc, uint64_t callee_pc)
{
  uint64_t vaddr;
  struct fde_range range;
  struct binary *binary = binary_at (hints, pc, &vaddr);
  if (binary == NULL || !function_range (binary, vaddr, &range)
      || range.size > FUNCTION_LIMIT)
    return 0;
  size_t size = (size_t) range.size;
  AUTO_FREE unsigned char *code = xmalloc (size);
  uint64_t found = 0;
  for (size_t at = binary_code (binary, range.vaddr, code, size) ? 0 : size;
       at < size;)
    {
      struct instruction call
	  = binary->arch->decode (code + at, size - at, range.vaddr + at);
      at += call.size;
      if (call.flow == FLOW_CALL && call.is_direct
	  && destination (hints, binary, pc - vaddr, call.target_vaddr)
		 == callee_pc)
	found = found != 0 ? found | 1 : 2 * (pc - vaddr + range.vaddr + at);
    }
  return found;
}

/* PC is that of a function, or with IS_RETURN, follows a call to it.  */
static uint64_t
find_call (struct hints *hints, uint64_t pc, bool is_return,
	   uint64_t callee_pc, bool *is_only)
{
  uint64_t key = hash_bytes (&pc, sizeof pc, 2 * callee_pc + is_return);
  uint64_t found;
  if (!hint_get (hints, HINT_CALL_BETWEEN, NULL, key, &found))
    found = hint_put (
	hints, HINT_CALL_BETWEEN, NULL, key,
	search (hints, is_return ? called_before (hints, pc) : pc, callee_pc));
  *is_only = found % 2 == 0;
  return found / 2;
}

uint64_t
callee_find_call (struct hints *hints, uint64_t return_pc, uint64_t callee_pc,
		  bool *is_only)
{
  return find_call (hints, return_pc, true, callee_pc, is_only);
}

uint64_t
callee_find_call_in (struct hints *hints, uint64_t function_pc,
		     uint64_t callee_pc, bool *is_only)
{
  return find_call (hints, function_pc, false, callee_pc, is_only);
}
