#!/bin/bash
# Assembly without types and sizes is named after its functions, not their labels.
# Copyright (C) 2026 The eu-stackprof authors.
# SPDX-License-Identifier: GPL-3.0-or-later

# shellcheck source=common.sh
. "$(dirname "$0")/common.sh"
need strip
need_x86_64

# run LIBRARY FUNCTION...: spend equal times in them.
run() {
  local library=$1 calls=
  shift
  for name; do
    calls+="void $name (int); for (double end = cpu_seconds () + 0.05; cpu_seconds () < end;) $name (500000);"
  done
  gcc -O1 -include "$programs/burn.h" -x c -o main - -x none "./$library" <<<"int main (void) { $calls }"
  profile --folded=folded ./main
}
each_has() {
  local name
  for name in "${@:2}"; do near "$name" "$(share folded ";$name\$")" "$1" 5; done
}

exported=(run_into jumped_over dotted calls tail_calls points)
gcc -shared "$programs/labels.s" -o gas.so
run gas.so "${exported[@]}"
each_has 16.7 run_into jumped_over dotted called tail_called pointed_at_by_a_longer_name
lacks folded label

# Without its static symbols, a function gets only the code that is surely its own.
strip gas.so
run gas.so "${exported[@]}"
each_has 16.7 run_into jumped_over
between nameless "$(share folded ';gas\.so\+0x[0-9a-f]+$')" 60 70

# The code before each of these seems to run into it.
cat >ends.s <<'END'
	.macro	function name
\name:	dec	%edi
	jnz	\name
	ret
	.endm
	.macro	caller name, callee
	.globl	\name
	.type	\name, @function
\name:	call	\callee
	ret
	.size	\name, . - \name
	.endm

	.globl	exits, traps, aborts, pads, runs_on, sum, sum.avx2
exits:	syscall
	.p2align 4
	function after_exit
traps:	ud2
	function after_trap
aborts:	lea	after_call(%rip), %rax
	test	%edi, %edi
	jz	1f
	jmp	*%rax
1:	call	abort@plt
	function after_call
	.p2align 4
pads:	inc	%edi
	.p2align 4
after_padding:
	inc	%edi
	function label
runs_on: inc	%edi
	.cfi_startproc
	function with_fde
	.cfi_endproc
sum:	ret
	function sum.avx2
	caller	a, after_exit
	caller	b, after_trap
	caller	c, with_fde
	caller	d, sum.avx2
	.section .note.GNU-stack, "", @progbits
END
gcc -shared -Wl,-Bsymbolic ends.s -o ends.so
run ends.so a b c d aborts pads
each_has 16.7 after_exit after_trap after_call after_padding with_fde 'sum\.avx2'
strip ends.so
run ends.so aborts
between "after a call, stripped" "$(share folded ';ends\.so\+0x[0-9a-f]+$')" 80 100

part NASM need nasm || exit 0
cat >mix.asm <<'EOF'
        section .note.GNU-stack noalloc noexec nowrite progbits
        section .text
%macro  spin 0
%%again: dec edi
        jnz %%again
%endmacro
        global plain, typed:function
plain:  nop
.loop:  dec edi
        jnz .loop
        ret
typed:  shr edi, 1
        mov esi, edi
        call .part
        mov edi, esi
        jmp helper
.part:  spin
        ret
helper: nop
.loop:  spin
        ret
EOF
nasm -f elf64 mix.asm
gcc -shared mix.o -o nasm.so
run nasm.so plain typed
near plain "$(share folded ';plain$')" 50 6
near "typed and helper" "$(share folded ';(typed|helper)$')" 50 6
between helper "$(share folded ';helper$')" 10 40
lacks folded 'loop|part|again'
