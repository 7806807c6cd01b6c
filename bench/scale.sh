#!/bin/bash
# How cost grows with ten times the samples, processes, mappings and code.
# Copyright (C) 2026 The eu-stackprof authors.
# SPDX-License-Identifier: GPL-3.0-or-later

bench_dir=$(cd "$(dirname "$0")" && pwd)
# shellcheck source=lib.sh
. "$(dirname "$0")/lib.sh"
compile tasks tasks.c -pthread
use_cc1plus
gcc -O2 "$bench_dir/arena.c" -o arena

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

shopt -s nullglob
code=(inlines functions loops namesakes)
for kind in "${code[@]}"; do
  for scale in 1 10; do
    "$kind" $((1000 * scale)) >parts.c
    gcc -g -include "$bench_dir/steps.h" parts.c ./*.part.o "$bench_dir/steps.c" -o "$kind-$scale.exe"
    rm -f ./*.part.o
  done
done

# run NAME HZ [OPTION...] -- COMMAND...: add a line of own CPU ms, peak KiB and
# samples lost.
run() {
  local name=$1 options=(-F "$2")
  while [ "$3" != -- ]; do
    options+=("$3")
    shift
  done
  rm -f outer inner
  timed outer "$stackprof" "${options[@]}" --folded=folded -- "$measure" inner "${@:4}"
  paste -d ' ' outer inner | awk -v lost="$(awk '/^TOTAL.*samples/ { print $7 }' err)" \
    '{ print $2 - $5, $3, lost }' >>"$name"
}

orders=(rising falling random forks)
for _ in $(seq "$rounds"); do
  run samples-1 997 -- "${cc1plus[@]}"
  run samples-10 10000 -- "${cc1plus[@]}"
  for scale in 1 10; do
    run processes-$scale 997 -- ./tasks trues $((1000 * scale)) 0
    run mappings-$scale 997 -- ./tasks mappings $((5000 * scale)) 0.1
    for order in "${orders[@]}"; do
      run "$order-$scale" 997 -- ./arena "$order" $((10000 * scale))
    done
    for kind in "${code[@]}"; do
      run "$kind-$scale" 10000 --inlines --report --annotate='[af]*' --mixed -l 0 \
        --llvm-profile=llvm --symbol-order=order --pprof=pprof --flamegraph=page -- \
        "./$kind-$scale.exe" $((100 * scale))
    done
  done
done

printf '%-14s %9s %6s %9s %10s\n' '' 'own ms' '' 'peak MiB' 'most lost'
for kind in samples processes mappings "${orders[@]}" "${code[@]}"; do
  for name in "$kind"-{1,10}; do
    printf '%-14s %9.1f %6s %9.1f %10d\n' "$name" "$(median "$name" 1)" "$(spread "$name" 1)" \
      "$(calc "$(median "$name" 2) / 1024")" "$(cut -d ' ' -f 3 "$name" | sort -n | tail -n 1)"
  done
done
ratio 'CPU at 10 kHz, over 997 Hz' samples-10 samples-1 1 'at most 10'
ratio 'CPU for 10,000 processes, over 1,000' processes-10 processes-1 1 'at most 10'
ratio 'peak memory for 10,000 processes, over 1,000' processes-10 processes-1 2 1
ratio 'CPU for 50,000 mappings, over 5,000' mappings-10 mappings-1 1 'at most 10'
for order in "${orders[@]}"; do
  ratio "CPU for 100,000 JIT mappings, over 10,000: $order" "$order-10" "$order-1" 1 'about 10'
done
for kind in "${code[@]}"; do
  ratio "CPU of outputs for 10,000 $kind, over 1,000" "$kind-10" "$kind-1" 1 'about 10'
done
