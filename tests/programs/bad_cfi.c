/* Functions for x86-64 whose CFI loops, or cannot be right.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "burn.h"

/* Adding it to sp keeps the instructions from telling where the frame is.  */
long nothing;

#define SPIN(name, cfi)                                           \
 void name (void);                                                \
 __asm__(".pushsection .text; .type " #name ", @function\n" #name \
	 ": .cfi_startproc\n" cfi "\n"                            \
	 "add nothing(%rip), %rsp\n"                              \
	 "mov $1000000, %ecx; 1: dec %ecx; jnz 1b; ret\n"         \
	 ".cfi_endproc; .size " #name ", . - " #name "; .popsection")

/* In expressions 0x2f is a jump, 0x30 a zero, 0x1b a division, 0x94 a load
   of some bytes and 0x18 one from another address space.  */
SPIN (spin_endless_cfa, ".cfi_escape 0x0f, 3, 0x2f, 0xfd, 0xff");
SPIN (spin_endless_return, ".cfi_escape 0x10, 16, 3, 0x2f, 0xfd, 0xff");
SPIN (spin_growing, ".cfi_escape 0x0f, 4, 0x30, 0x2f, 0xfc, 0xff");
SPIN (spin_sized_load, ".cfi_escape 0x0f, 4, 0x77, 0, 0x94, 4");
SPIN (spin_unknown, ".cfi_escape 0x0f, 2, 0x31, 0x18");
SPIN (spin_by_zero, ".cfi_escape 0x0f, 3, 0x31, 0x30, 0x1b");
SPIN (
    spin_overflowing,
    ".cfi_escape 0x0f, 12, 0x0e, 0, 0, 0, 0, 0, 0, 0, 0x80, 0x09, 0xff, 0x1b");
SPIN (spin_own_caller, ".cfi_def_cfa_offset 0; .cfi_same_value 16");
SPIN (spin_own_signal,
      ".cfi_signal_frame; .cfi_def_cfa_offset 0; .cfi_same_value 16");
SPIN (spin_climbing, ".cfi_same_value 16");
SPIN (spin_far_away, ".cfi_def_cfa_offset 0x7ffffff0");
SPIN (spin_bad_register, ".cfi_def_cfa 999, 8");

int
main (void)
{
  void (*const all[]) (void)
      = { spin_endless_cfa,  spin_endless_return, spin_growing,
	  spin_by_zero,	     spin_overflowing,	  spin_own_caller,
	  spin_own_signal,   spin_climbing,	  spin_far_away,
	  spin_bad_register, spin_sized_load,	  spin_unknown };
  for (unsigned i = 0; i < sizeof all / sizeof *all; i++)
    for (double end = cpu_seconds () + 0.02; cpu_seconds () < end;)
      all[i]();
  return 0;
}
