#!/bin/bash
# What listings show: levels, modes, calls, loops, bins and colour.
# Copyright (C) 2026 The eu-stackprof authors.
# SPDX-License-Identifier: GPL-3.0-or-later

# shellcheck source=common.sh
. "$(dirname "$0")/common.sh"
need gcc script

{
  cat <<'EOF'
#include <stdlib.h>
#include <stdio.h>
volatile int v;
static inline __attribute__ ((always_inline)) void
tiny (void)
{
  v = 7; /* TINY */
}
int
fib (int n)
{
  if (n < 2) /* TEST */
    return n;
  return fib (n - 1) + fib (n - 2); /* RECURSE */
}
void
lengthy (void)
{
  tiny (); /* TOP */
EOF
  for i in $(seq 40); do echo "  v = $i;"; done
  cat <<'EOF'
  tiny (); /* BOTTOM */
}
int
main (void)
{
  puts ("");
  return fib (v); /* CALL */
}
EOF
} >calls.c
gcc -g -fno-plt calls.c -o calls

# The last byte of each call of fib.
mapfile -t sites < <(objdump -d calls | sed -n 's/^ *\([0-9a-f]*\):.*call.*<fib>$/\1/p' |
  while read -r site; do printf '%x\n' $((0x$site + 4)); done)
mapfile -t tinies < <(objdump -d calls | sed -n 's/^ *\([0-9a-f]*\):.*movl  *.0x7,.*/\1/p' | sed -n '1p;$p')
leaf=$(code_of calls 12)
cat >script <<EOF
file calls
user 300 $leaf ${sites[0]} ${sites[1]} ${sites[0]} ${sites[2]}
user 200 $leaf ${sites[1]} ${sites[2]}
user 100 $leaf ${sites[2]}
user 297 ${tinies[0]}
user 99 ${tinies[1]}
user 4 $(code_of calls 65)
EOF

play --annotate
equal headings "$(grep '^[A-Z]' out | xargs)" "Hottest lines: Profile trace for function: fib() [60.00%] \
Profile trace for function: lengthy() [39.60%] Inlined function: tiny() [39.60%]"
has out "^  600 samples, calls, $PWD/calls\.c:10 "
has out '^100\.00% \| +12 .*TEST \*/$'
has out '^        \| +14 .*RECURSE \*/  \[in calls: 50\.00% of all\]$'
has out '^ 75\.00% \| +19 .*TOP'
has out '^ 25\.00% \| +60 .*BOTTOM'
has out '^100\.00% \| +7 .*TINY'
equal "lines of lengthy" "$(section lengthy | awk 'sub(/.*\| /, "") { print $1 }' | xargs)" \
  "17 18 19 20 21 22 ... 57 58 59 60 61"
has out '\.\.\.  \(34 lines without samples\)'
play -m GLOBAL
has out '^ 29\.70% \| +19 .*TOP'
play -m raw
has out '^    297 \| +19 .*TOP'
has out 'RECURSE \*/  \[in calls: 500\]$'
adds_up
play -a -m raw
equal "calls by instruction" "$(sed -n 's/.*<fib>  \[in calls: \(.*\)\]/\1/p' out | xargs)" "300 500"
play --mixed
equal "the rows around an inlined instruction" \
  "$(grep -B 2 '^ 75\.00%' out | grep -oE 'TOP|tiny\(\) calls.c:7|movl' | xargs)" "TOP tiny() calls.c:7 movl"

# The level is rounded down to whole samples.
for pair in 0:3 0.4:3 0.49:3 0.5:2 39.6:2 39.7:1 60:1; do
  play -l "${pair%:*}"
  equal "functions at level ${pair%:*}" "$(grep -c '^Profile' out)" "${pair#*:}"
done
play -l 61
lacks out .
has err 'no function has 61% of the samples; lower --level'

play --annotate=main
has out 'CALL \*/  \[in calls: 60\.00% of all\]$'
equal functions "$(grep -c '^Profile' out)" 1
play --annotate=main -a -l 99
has out 'callq +\*0x[0-9a-f]+\(%rip\)  # [0-9a-f]+ <puts>'
for spec in tiny 'len*' calls.c:lengthy calls.c:60; do
  play --annotate="$spec"
  equal "functions of $spec" "$(grep '^Profile' out)" "Profile trace for function: lengthy() [39.60%]"
done
for option in --only=lengthy --only=calls.c:60 --exclude=fib; do
  play --annotate $option
  equal "functions of $option" "$(grep '^Profile' out)" "Profile trace for function: lengthy() [39.60%]"
done
play --annotate --exclude='*'
has err 'nothing to annotate: .*--exclude'
status_is 1 "$scripted" --annotate=lenghty <script
has err "matches 'lenghty'.*lengthy"
status_is 1 "$scripted" --annotate= <script
has err 'names no function'

play --annotate --debug=8192
has err 'function fib: 600 samples'
has err "297 samples at 0x${tinies[0]} go to 0x${tinies[0]}"
has err "source $PWD/calls\.c: read"
lacks out $'\e'
on_terminal() { env "$@" script -qec "$scripted --annotate <script" /dev/null >out </dev/null; }
on_terminal TERM=xterm NO_COLOR=
has out $'^\e\\[1;31m 75\\.00% .*TOP \\*/\e\\[m'
has out '^        \| +20 '
on_terminal TERM=xterm NO_COLOR=1
has out TOP
lacks out $'\e'
on_terminal TERM=dumb
lacks out $'\e'

# A function that is both called and inlined is shown in both places.
cat >both.c <<'EOF'
volatile int v;
extern void both (void);
inline __attribute__ ((always_inline)) void both (void) { v = 1; }
int main (void) { both (); return 0; }
EOF
gcc -O1 -g both.c -o both
printf 'file both\nuser 10 %s\nuser 90 %s\n' "$(address both both)" "$(address both main)" >script
play --annotate=both
has out '^Profile trace for function: both\(\) \[10\.00%\]'
has out '^Inlined function: both\(\) \[90\.00%\]'

echo "file calls" >script
play --annotate
has err 'the profile has no samples'

cat >shapes.s <<'EOF'
	.macro function name
	.type \name, @function
\name:
	.endm
	.macro finish name
	.size \name, . - \name
	.endm

	.balign 16
	function shapes.cold
	incl %eax
	jmp .Lback
	finish shapes.cold

	.balign 16
	.globl main
	function main
	movl $1, %eax			# +0
	addl $2, %eax			# +5
	addl $3, %eax			# +8
	.byte 0x62, 0xf3, 0x7d, 0x20, 0x3f, 0x47, 0x01, 0x00	# +11, vpcmpeqb
	.byte 0x06			# +19, no instruction
	syscall				# +20
	ret				# +22
	finish main

	function odd
	addl $4, %eax
	ret
	finish odd

	.balign 16
	function shapes
1:	movl $9, %ecx
2:	decl %ecx
	jne 2b
	decl %edx
	jne 1b
	js shapes.cold
	jp 3f
.Lback:	jo 4f
	ret
4:	call abort
3:	negl %eax
	jmp .Lback
	finish shapes
	.section .note.GNU-stack, "", @progbits
EOF
gcc shapes.s -o shapes
cat >script <<EOF
file shapes
user 1 $(address shapes main)
user 2 $(address shapes main 5)
user 4 $(address shapes main 8)
user 8 $(address shapes main 11)
user 16 $(address shapes main 20)
user 32 $(address shapes odd)
user 64 $(address shapes shapes)
user 128 $(address shapes shapes 5)
EOF
play -a -m raw -l 0 -o saved
has out '^      8 \| .*(\.byte +0x62, 0xf3, 0x7d, 0x20, 0x3f, 0x47, 0x01, 0x00$|vpcmp)'
has out "$(address shapes main 19): +\.byte +0x06$"
has out "^     16 \| +$(address shapes main 20): +syscall$"
equal "loops" "$(section shapes | sed -n 's/.*[0-9a-f]: \(..\) .*/\1/p' | head -n 12 | tr ' \n' '.,')" \
  '>.,|>,||,|.,|.,..,..,..,..,..,..,..,'
has out 'movl .*\[loop: 192\]'
has out 'decl .*\[loop: 128\]'
has out 'js +0x[0-9a-f]+ <shapes\.cold>'
has out 'callq +0x[0-9a-f]+ <abort@plt>'
equal parts "$(section shapes | grep -o '| <.*' | xargs)" "| <shapes>: | <shapes.cold>:"

# Samples at odd addresses come back from bins of two bytes.
mv out exact
profile -a -m raw -l 0 -i saved
diff <(grep '|' exact) <(grep '|' out) || fail "the bins moved samples"

cat >script <<EOF
file shapes
user 5 $(address shapes shapes.cold)
user 3 $(address shapes odd) $(address shapes main 22)
EOF
play -a -m raw
equal "samples of the cold part" "$(samples_of shapes)" 5
has out '\| <shapes>:'
play -a -m raw --annotate=main
has out 'syscall  \[in calls: 3\]'

# A library that is not Capstone stands for a missing one.
mkdir broken
for version in 4 5 6; do gcc -shared -x c /dev/null -o broken/libcapstone.so.$version; done
LD_LIBRARY_PATH=broken play -a -m raw
has err 'cannot load libcapstone.*install libcapstone'
has out '^      5 \| .*\.byte +0xff, 0xc0$'
has out '\.byte .* <abort@plt>'
