@ A 32-bit Arm program that spends 75% of its time in heavy and 25% in light.
@ Copyright (C) 2026 The eu-stackprof authors.
@ SPDX-License-Identifier: GPL-3.0-or-later

	.macro spin name, times
	.type \name, %function
\name:	mov r0, #\times
1:	subs r0, r0, #1
	bne 1b
	bx lr
	.size \name, . - \name
	.endm

	spin heavy, 3 << 23
	spin light, 1 << 23

	.globl _start
	.type _start, %function
_start:	bl heavy
	bl light
	mov r7, #1	@ exit, with the zero that light left in r0
	svc #0
	.size _start, . - _start
