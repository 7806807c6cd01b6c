# shellcheck shell=bash
# Large programs and profiles, made for the parts of the benchmark.
# Copyright (C) 2026 The eu-stackprof authors.
# SPDX-License-Identifier: GPL-3.0-or-later

# shellcheck disable=SC2034 # The arrays are for the parts.

bench_dir=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
# shellcheck source=lib.sh
. "$bench_dir/lib.sh"

code=(inlines functions loops namesakes)
all_outputs=(--inlines --report --annotate='[af]*' --mixed -l 0
  --llvm-profile=llvm --symbol-order=order --pprof=pprof --flamegraph=page)

# repeat COUNT TEXT: print it that often, with each @ as the count so far.
repeat() {
  TEXT=$2 awk -v count="$1" 'BEGIN {
    for (i = 0; i < count; i++) { text = ENVIRON["TEXT"]; gsub(/@/, i, text); print text } }'
}

# Each of these prints C with that many parts, and with the steps that run them.
inlines() {
  repeat "$1" 'static inline __attribute__ ((always_inline)) void f@ (void) { work (); }'
  echo "void all (void) { $(repeat "$1" 'f@ ();') } STEP (all);"
}
functions() { repeat "$1" 'void f@ (void) { work (); } STEP (f@);'; }
loops() { echo "void all (void) { $(repeat "$1" 'for (int i = 0; i < 2; i++) work ();') } STEP (all);"; }

# Units that each have a static function of one name, made by renaming one.
namesakes() {
  echo 'static void all (void) { work (); } STEP (all);' >u00000.c
  gcc -g -c -include "$bench_dir/steps.h" u00000.c
  for ((i = 0; i < $1; i++)); do
    printf -v unit 'u%05d' $i
    sed "s/u00000/$unit/g" u00000.o >"$unit.part.o"
  done
}

# make_code KIND SCALE: build KIND-SCALE.exe, with SCALE thousands of such parts.
make_code() {
  shopt -s nullglob
  "$1" $((1000 * $2)) >parts.c
  gcc -g -include "$bench_dir/steps.h" parts.c ./*.part.o "$bench_dir/steps.c" -o "$1-$2.exe"
  rm -f ./*.part.o
}

# Debian's large programs are stripped, so one is made: 20,000 functions, each of
# which works a little and calls two others. Set "one" to the stem of its files.
profile_large() {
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
}

# copy_large COUNT: put that many copies of those files in files-COUNT.
copy_large() {
  mkdir "files-$1"
  cp -P "$one.exe" "files-$1"
  for number in $(seq "$1"); do
    ln "$one.out" "files-$1/${one#*/}.$number.out"
    ln "$one.json" "files-$1/${one#*/}.$number.json"
  done
}
