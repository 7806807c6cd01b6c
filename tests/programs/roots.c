/* Spends 0.1 s in each kind of x86-64 code whose stack only looks whole.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

/* Link it with -e entry.  */

#include "burn.h"

#define FUNCTION(name, body)                                          \
 void name (void);                                                    \
 __asm__(".text\n.globl " #name "\n.type " #name ",@function\n" #name \
	 ":" body ".size " #name ",.-" #name "\n")

OWN_FRAME void
leaf (void)
{
  burn (0.1);
}

/* After this, the instructions do not tell where the frame is.  */
#define OBSCURE "add nothing(%rip),%rsp\n"
long nothing;

/* Their CFI takes the word that they push for their return address.  */
#define MISLEADING(name, word)                                 \
 FUNCTION (name, ".cfi_startproc\n" word "push %rax\n" OBSCURE \
		 "call leaf\npop %rax\nret\n"                  \
		 ".cfi_endproc\n")
MISLEADING (pushes_zero, "xor %eax,%eax\n");
MISLEADING (pushes_function, "lea bystander(%rip),%rax\n");
MISLEADING (pushes_label, "lea bystander+12(%rip),%rax\n");
FUNCTION (padding, ".fill 16,1,0x90\n");
FUNCTION (bystander, ".cfi_startproc\n.cfi_def_cfa_offset 24\n.fill "
		     "32,1,0x90\nret\n.cfi_endproc\n");

/* The rest have no CFI.  This one merely follows the entry point.  */
FUNCTION (entry, "jmp _start\n");
FUNCTION (after_entry, "push $0\n" OBSCURE "call leaf\npop %rax\nret\n");

/* Only the outermost sets the frame pointer, so that leads past two of them.  */
FUNCTION (spacer, ".fill 256,1,0xcc\n");
FUNCTION (inner, "push $0\n" OBSCURE "call leaf\npop %rax\nret\n");
FUNCTION (middle, "push $0\n" OBSCURE "call inner\npop %rax\nret\n");
FUNCTION (outer, "push %rbp\nmov %rsp,%rbp\ncall middle\npop %rbp\nret\n");

/* Its frame is its own, though it holds an old return address.  */
FUNCTION (untidy, "push %rbp\nmov %rsp,%rbp\npush 8(%rbp)\npush 8(%rbp)\ncall "
		  "leaf\nleave\nret\n");

int
main (void)
{
  static void (*const volatile all[]) (void)
      = { pushes_zero, pushes_function, pushes_label,
	  after_entry, outer,		untidy };
  for (unsigned i = 0; i < sizeof all / sizeof *all; i++)
    all[i]();
  return 0;
}
