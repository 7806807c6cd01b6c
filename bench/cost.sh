#!/bin/bash
# What profiling costs, beside perf and the floor.
# Copyright (C) 2026 The eu-stackprof authors.
# SPDX-License-Identifier: GPL-3.0-or-later

# shellcheck source=rivals.sh
. "$(dirname "$0")/rivals.sh"
tools=(none floor-top gmon perf-top floor-whole folded perf-whole)

workload() {
  local name=$1 tool
  shift
  is_wanted "$name" || return 0
  for _ in $(seq "$rounds"); do
    for tool in "${tools[@]}"; do once "$name" "$tool" "$@"; done
  done
  printf '\n%-12s %9s %6s %8s %8s %7s   (%.1f s)\n' "$name" 'own ms' '' 'ms per s' 'peak MiB' lost \
    "$(calc "$(median "$name.none" 4) / 1000")"
  for tool in "${tools[@]:1}"; do
    printf '%-12s %9.1f %6s %8.2f %8.1f %6.1f%%\n' "$tool" \
      "$(median "$name.$tool" 1)" "$(spread "$name.$tool" 1)" "$(median "$name.$tool" 2)" \
      "$(calc "$(median "$name.$tool" 3) / 1024")" "$(median "$name.$tool" 5)"
  done
  ratio 'perf record and report, over --gmon' "$name.perf-top" "$name.gmon" 1 '8 on cc1plus'
  ratio 'perf record with DWARF and script, over --folded' "$name.perf-whole" "$name.folded" 1 '20 on cc1plus'
}

workload cc1plus "${cc1plus[@]}"
workload cc1plus-long "${long_cc1plus[@]}"
bpf=off workload python3 /usr/bin/python3 "$programs/hot.py"
workload sqlite3 sqlite3 :memory: ".read $programs/work.sql"
workload build env MAKEFLAGS= make -s -j"$(nproc)"
workload threads ./tasks threads 1000 3

echo
for _ in $(seq $((rounds * 4))); do
  timed true.floor "$discard" 997 2048 true
  timed true.gmon "$stackprof" -g -- true
done
timed true.perf perf record -N -o perf.data -- true
echo "wall ms for true: floor $(median true.floor 1), -g $(median true.gmon 1) ($(spread true.gmon 1)), perf record $(median true.perf 1)"
ratio 'wall time of -g -- true, over the floor' true.gmon true.floor 1 'at most 5'

"$build_dir/bench/replay" "$rounds" "${cc1plus[@]}" >replay
printf '\n%-34s %10s %10s\n' 'replay of cc1plus' ns/sample ns/frame
column=1
for row in 'cached, from a cold start' 'cached, all addresses known' 'libdwfl, from a cold start' 'libdwfl, all addresses known'; do
  printf '%-34s %10.0f %10.0f %6s\n' "$row" "$(median replay $column)" "$(median replay $((column + 1)))" "$(spread replay $column)"
  column=$((column + 2))
done
printf 'libdwfl over cached: %.1f cold, %.1f known (goal: 10)\n' \
  "$(calc "$(median replay 5) / $(median replay 1)")" "$(calc "$(median replay 7) / $(median replay 3)")"
printf 'busy CPUs that one reader can serve at 997 Hz: about %.0f\n' "$(calc "1e9 / 997 / $(median replay 1)")"
