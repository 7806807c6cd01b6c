/* Telling return addresses from other words.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef UNWIND_CALLSITE_H
#define UNWIND_CALLSITE_H 1

#include "unwind/hint.h"
#include "unwind/state.h"

/* What precedes a supposed return address.  */
enum call_kind
{
  CALL_NONE,
  /* Something that may lead anywhere.  */
  CALL_ANYWHERE,
  CALL_DIRECT,
  CALL_DIRECT_TO_CFI
};

struct call
{
  enum call_kind kind;
  struct binary *binary;
  uint64_t target_vaddr;
};

/* Return what precedes PC.  Code without a file is not looked at.  */
extern struct call callsite_before (struct hints *hints,
				    const struct arch *arch, uint64_t pc);

/* Return whether STATE's copy of the stack has what may be a return address
   between its sp and END, other than its own pc.  */
extern bool callsite_is_on_stack (struct hints *hints,
				  const struct state *state, uint64_t end);

#endif
