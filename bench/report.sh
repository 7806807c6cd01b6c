#!/bin/bash
# Reports beside gprof's, and the cost of summing many files.
# Copyright (C) 2026 The eu-stackprof authors.
# SPDX-License-Identifier: GPL-3.0-or-later

# shellcheck source=lib.sh
. "$(dirname "$0")/lib.sh"
need gprof

# Debian's large programs are stripped, so one is made: 20,000 functions, each of
# which works a little and calls two others.
awk -v n=20000 'BEGIN {
  print ".text"
  for (i = 0; i < n; i++) {
    printf ".globl work_%d\n.type work_%d, @function\n.p2align 4\nwork_%d: .cfi_startproc\n", i, i, i
    printf "mov $%d, %%ecx\n1: imul $3, %%eax\ndec %%ecx\njnz 1b\n", 200 + i % 7 * 300
    for (j = 2 * i + 1; j <= 2 * i + 2 && j < n; j++) printf "call work_%d\n", j
    printf "ret\n.fill 200, 1, 0x90\n.cfi_endproc\n.size work_%d, . - work_%d\n", i, i
  }
  print ".section .note.GNU-stack, \"\", @progbits" }' >large.s
echo 'void work_0 (void); int main (void) { for (int i = 0; i < 100; i++) work_0 (); }' >main.c
gcc -g main.c large.s -o large
profile -n 256 -o one -- ./large
one=$(stem one large)

for count in 100 1000; do
  mkdir "files-$count"
  cp -P "$one.exe" "files-$count"
  for number in $(seq $count); do
    ln "$one.out" "files-$count/${one#*/}.$number.out"
    ln "$one.json" "files-$count/${one#*/}.$number.json"
  done
done

for _ in $(seq "$rounds"); do
  timed gprof gprof -b large "$one.out"
  timed report "$stackprof" --report -i "$one.out"
  timed sum-100 "$stackprof" -i files-100 -o sum --force
  timed sum-1000 "$stackprof" -i files-1000 -o sum --force
done

printf '%-10s %9s %6s %9s\n' '' 'CPU ms' '' 'peak MiB'
for name in gprof report sum-100 sum-1000; do
  printf '%-10s %9.1f %6s %9.1f\n' "$name" "$(median "$name" 2)" "$(spread "$name" 2)" \
    "$(calc "$(median "$name" 3) / 1024")"
done
ratio "CPU of gprof, over our report's" gprof report 2 'at least 3'
ratio 'CPU for summing 1000 files, over 100' sum-1000 sum-100 2 'at most 12'
ratio 'peak memory for 1000 files, over 100' sum-1000 sum-100 3 1
