# Functions without types or sizes, and labels that look just like them.
# Copyright (C) 2026 The eu-stackprof authors.
# SPDX-License-Identifier: GPL-3.0-or-later

# Each function counts %edi down.  Every label's name has "label".

	.macro	spin place
\place:	dec	%edi
	jnz	\place
	.endm

	.text
	.globl	run_into, jumped_over, dotted, calls, tail_calls, points

run_into:
	nop
	spin	label_1
	ret

jumped_over:
	jmp	label_test
label_body:
	dec	%edi
label_test:
	test	%edi, %edi
	jnz	label_body
	ret

# As NASM names labels.  Only a pointer leads to this one.
dotted:
	lea	dotted.label(%rip), %rax
	jmp	*%rax
	spin	dotted.label
	ret
dotted.label_end:

pointed_at_by_a_longer_name:
	nop
	spin	label_2
	ret

points:
	lea	pointed_at_by_a_longer_name(%rip), %rax
	jmp	*%rax

# This seems to run into the next function.
calls:
	call	called
	test	%edi, %edi
	jz	1f
	ud2
called:
	nop
	spin	label_3
1:	ret

tail_calls:
	jmp	tail_called
	.p2align 4
tail_called:
	nop
	spin	label_4
	ret

	.section .note.GNU-stack, "", @progbits
