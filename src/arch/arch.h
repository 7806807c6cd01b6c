/* All that is particular to a CPU.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef ARCH_ARCH_H
#define ARCH_ARCH_H 1

#include "util/system.h"

/* DWARF numbers of the registers that unwinding uses are below this.  */
#define ARCH_REGISTERS 32

/* How many bytes of code the functions of struct arch are shown.  */
#define ARCH_CODE_WINDOW 8

/* How many bytes of code plt_pushed is shown.  */
#define ARCH_PLT_WINDOW 16

/* The most bytes of code that link_offset may be shown.  */
#define ARCH_SCAN_WINDOW 1024

/* From link_offset, for a frame whose size the code ahead does not tell.  */
#define ARCH_SOME_BYTES INT16_MAX

/* From system_call, for a thread that is in none, and in one that cannot be told.  */
#define ARCH_NO_SYSTEM_CALL (-1)
#define ARCH_SOME_SYSTEM_CALL (-2)

enum arch_call
{
  ARCH_NO_CALL,
  ARCH_DIRECT_CALL,
  ARCH_INDIRECT_CALL
};

enum instruction_flow
{
  FLOW_ONWARD,
  FLOW_CALL,
  FLOW_JUMP,
  /* A jump that may not be taken.  */
  FLOW_BRANCH,
  FLOW_RETURN
};

struct instruction
{
  uint64_t vaddr;
  /* With IS_DIRECT, where the call or jump leads.  With HAS_OPERAND, the
     address that is given relative to the pc, such as a GOT slot.  */
  uint64_t target_vaddr;
  /* Never zero: a byte that starts no instruction stands alone.  */
  uint8_t size;
  enum instruction_flow flow : 8;
  bool is_direct;
  bool has_operand;
  bool is_system_call;
  /* Whether it does nothing, as those that align code and mark where it may be
     entered; and whether it raises a signal, as those do that fill gaps.  */
  bool is_nop;
  bool is_trap;
};

/* Return whether the next instruction may run after INSTRUCTION.  */
static inline bool
arch_falls_through (const struct instruction *instruction)
{
  return instruction->flow != FLOW_JUMP && instruction->flow != FLOW_RETURN
	 && !instruction->is_trap;
}

/* Register numbers are DWARF's unless they say otherwise.  */
struct arch
{
  const char *name;
  /* The EM_ value of its ELF files.  */
  unsigned machine;
  unsigned word_size;

  /* What to ask perf_event_open for.  */
  uint64_t perf_register_mask;
  /* Where each of the first REGISTER_COUNT registers, and the pc, stand in
     the array of a sample.  */
  const uint8_t *perf_index;
  unsigned register_count;
  unsigned perf_pc_index;
  /* The CPU that 32-bit tasks have on this one's kernel, or NULL.  */
  const struct arch *compat;

  unsigned sp;
  unsigned fp;
  /* The column of CFI that holds the return address.  */
  unsigned return_column;
  /* Whether a call leaves the return address in the register
     RETURN_COLUMN, rather than on the stack.  */
  bool has_link_register;
  /* A bit for each register that a call preserves.  */
  uint32_t callee_saved;
  /* The same for those in which it returns an integer.  */
  uint32_t results;
  /* The bits of a return address that are not a signature.  */
  uint64_t address_mask;

  /* For signal trampolines without usable CFI, unless NULL: their code, and where
     in that the system call is; how far above sp the kernel saved the registers;
     and the place among those of each, and last of the pc.  */
  const unsigned char *sigreturn_code;
  unsigned sigreturn_call_offset;
  unsigned signal_registers_offset;
  const uint8_t *signal_index;

  /* Where the kernel's _text is put in all outputs.  */
  uint64_t kernel_text_vaddr;

  /* Decode the instruction at VADDR, the first of the SIZE bytes of CODE.  SIZE
     is not zero.  */
  struct instruction (*decode) (const unsigned char *code, size_t size,
				uint64_t vaddr);

  /* Tell whether the code BEFORE the address RETURN_VADDR ends in a call,
     and set *TARGET_VADDR for a direct one.  */
  enum arch_call (*call_before) (const unsigned char *before,
				 uint64_t return_vaddr,
				 uint64_t *target_vaddr);

  /* If the CODE about to run shows how far above sp the return address is,
     return that many bytes, else -1.  May be NULL.  */
  int (*return_offset) (const unsigned char *code);

  /* For a CPU with a link register.  If the SIZE bytes of CODE, which is about
     to run from offset AT, show that it holds the return address and that the
     frame pointer is the caller's, return how far above sp the caller's sp is,
     else -1.  */
  int (*link_offset) (const unsigned char *code, size_t size, size_t at);

  /* Return whether the SIZE bytes of CODE, which are of one function and lead up to
     some address, set the frame pointer.  Unless that address IS_PAST_CALL it may
     be in an epilogue, where the pointer is the caller's again.  */
  bool (*has_set_fp) (const unsigned char *code, size_t size,
		      bool is_past_call);

  /* Return how far above sp the frame pointer is at offset AT in the SIZE bytes of CODE,
     which are one function, or -1 if that varies or is not known.  May be NULL.  */
  int (*frame_depth) (const unsigned char *code, size_t size, size_t at);

  /* Return the number of the system call that a thread is in, from the code BEFORE its pc and
     the REGISTERS of a sample.  */
  long (*system_call) (const unsigned char *before,
		       const unsigned char *registers);

  /* Return whether CODE is where glibc's makecontext has a function return to.
     May be NULL.  */
  bool (*ends_context) (const unsigned char *code);

  /* If the SIZE bytes of CODE at VADDR start a PLT stub, set *SLOT_VADDR to
     the GOT slot that it jumps through and return its length up to the end
     of that jump, else zero.  GOT_VADDR is the DT_PLTGOT of the file.  */
  size_t (*plt_stub) (const unsigned char *code, size_t size, uint64_t vaddr,
		      uint64_t got_vaddr, uint64_t *slot_vaddr);

  /* For a CPU with a link register.  Return how many bytes a PLT has pushed for the
     lazy binder, from the ARCH_PLT_WINDOW bytes BEFORE an address in it.  */
  int (*plt_pushed) (const unsigned char *before);
};

extern const struct arch arch_x86_64;
extern const struct arch arch_i386;
extern const struct arch arch_aarch64;

/* Return the CPU that we run on, or NULL if we cannot unwind on it.  */
extern const struct arch *arch_host (void);

/* Return the CPU of an ELF file, or NULL if we do not know it.  A WORD_SIZE of
   zero matches any.  */
extern const struct arch *arch_find (unsigned machine, unsigned word_size);

#endif
