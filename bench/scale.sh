#!/bin/bash
# How cost grows with ten times the samples, processes and mappings.
# Copyright (C) 2026 The eu-stackprof authors.
# SPDX-License-Identifier: GPL-3.0-or-later

# shellcheck source=lib.sh
. "$(dirname "$0")/lib.sh"
compile tasks tasks.c -pthread
use_cc1plus

# run NAME HZ COMMAND...: add a line of own CPU ms, peak KiB and samples lost.
run() {
  local name=$1 hz=$2
  shift 2
  rm -f outer inner
  timed outer "$stackprof" -F "$hz" --folded=folded -- "$measure" inner "$@"
  paste -d ' ' outer inner | awk -v lost="$(awk '/^TOTAL.*samples/ { print $7 }' err)" \
    '{ print $2 - $5, $3, lost }' >>"$name"
}

for _ in $(seq "$rounds"); do
  run samples-1 997 "${cc1plus[@]}"
  run samples-10 10000 "${cc1plus[@]}"
  run processes-1 997 ./tasks trues 1000 0
  run processes-10 997 ./tasks trues 10000 0
  run mappings-1 997 ./tasks mappings 5000 0.1
  run mappings-10 997 ./tasks mappings 50000 0.1
done

printf '%-14s %9s %6s %9s %10s\n' '' 'own ms' '' 'peak MiB' 'most lost'
for name in {samples,processes,mappings}-{1,10}; do
  printf '%-14s %9.1f %6s %9.1f %10d\n' "$name" "$(median "$name" 1)" "$(spread "$name" 1)" \
    "$(calc "$(median "$name" 2) / 1024")" "$(cut -d ' ' -f 3 "$name" | sort -n | tail -n 1)"
done
ratio 'CPU at 10 kHz, over 997 Hz' samples-10 samples-1 1 'at most 10'
ratio 'CPU for 10,000 processes, over 1,000' processes-10 processes-1 1 'at most 10'
ratio 'peak memory for 10,000 processes, over 1,000' processes-10 processes-1 2 1
ratio 'CPU for 50,000 mappings, over 5,000' mappings-10 mappings-1 1 'at most 10'
