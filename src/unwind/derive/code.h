/* The instructions around an address, each decoded once.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef UNWIND_DERIVE_CODE_H
#define UNWIND_DERIVE_CODE_H 1

#include "arch/effects.h"
#include "cfi/fde.h"
#include "elf/symtab.h"
#include "store/binary.h"

/* Whose an instruction is, by the CFI and the symbols.  */
enum code_owner
{
  /* The function in hand, or one that nothing tells from it.  */
  CODE_OPEN,
  /* It starts another function, or is in a PLT.  */
  CODE_OTHER_ENTRY,
  /* It is inside a function with CFI, or there is no code.  */
  CODE_CLOSED
};

struct code_item
{
  struct instruction instruction;
  struct effect effect;
  bool has_effect;
  uint8_t owner;
};

/* Set the first part, with all else zero.  Release it with code_clear.  */
struct code
{
  struct binary *binary;
  struct capstone *capstone;
  /* The address that a rule is wanted for.  */
  uint64_t vaddr;
  /* That of the function in hand, or empty if it is not known.  */
  struct fde_range range;
  /* Whether a jump by a pointer can be all that shows an entry.  */
  bool allows_thunk;
  /* How many more instructions may be followed or run.  */
  int64_t budget;

  /* From the vaddr of a page to its bytes; of an instruction to its index among
     ITEMS; and of a function to what a survey found.  */
  struct map pages;
  struct map indices;
  struct map callees;
  VECTOR (struct code_item) items;
};

/* Return whether SYMBOL is surely a function that is called, rather than a label
   or a part that the compiler has moved away.  */
extern bool code_is_function (const struct symbol *symbol);

/* Decode the instruction at VADDR, without keeping it.  Outside the code it is a
   trap.  */
extern struct instruction code_decode (struct code *code, uint64_t vaddr);

/* Return the index among the ITEMS of the instruction at VADDR.  They may move.  */
extern uint32_t code_index (struct code *code, uint64_t vaddr);

/* Return the effect of the item INDEX.  */
extern const struct effect *code_effect (struct code *code, uint32_t index);

/* Return the first address from VADDR on, but at most END_VADDR, that holds no
   padding.  */
extern uint64_t code_skip_padding (struct code *code, uint64_t vaddr,
				   uint64_t end_vaddr);

extern bool code_lowers_sp (struct code *code, uint64_t vaddr);

/* Return whether VADDR, which follows a call, holds padding or lowers sp.  */
extern bool code_may_start_function (struct code *code, uint64_t vaddr);

extern void code_clear (struct code *code);

static inline bool
code_jumps (const struct instruction *instruction)
{
  return instruction->is_direct && instruction->flow != FLOW_CALL;
}

#endif
