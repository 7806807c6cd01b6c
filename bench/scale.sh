#!/bin/bash
# How cost grows with ten times the samples, processes, mappings and code.
# Copyright (C) 2026 The eu-stackprof authors.
# SPDX-License-Identifier: GPL-3.0-or-later

# shellcheck source=workloads.sh
. "$(dirname "$0")/workloads.sh"
compile tasks tasks.c -pthread
use_cc1plus
gcc -O2 "$bench_dir/arena.c" -o arena

for kind in "${code[@]}"; do
  make_code "$kind" 1
  make_code "$kind" 10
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
      run "$kind-$scale" 10000 "${all_outputs[@]}" -- "./$kind-$scale.exe" $((100 * scale))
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
