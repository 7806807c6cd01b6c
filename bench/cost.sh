#!/bin/bash
# What profiling costs, beside perf and the floor.
# Copyright (C) 2026 The eu-stackprof authors.
# SPDX-License-Identifier: GPL-3.0-or-later

# shellcheck source=lib.sh
. "$(dirname "$0")/lib.sh"
need perf sqlite3 /usr/bin/python3 make g++
discard=$build_dir/bench/discard
stack=${STACK_SIZE:-65528}
tools=(none floor-top gmon perf-top floor-whole folded perf-whole)
record=(perf record -N -e cpu-clock:u -F 997 -o perf.data)

# once WORKLOAD TOOL COMMAND...: add to the file WORKLOAD.TOOL a line of own CPU
# ms, the same per CPU second of the program, peak KiB, the program's CPU ms,
# and the percentage lost.
once() {
  local name=$1.$2 tool=$2 lost=0
  shift 2
  local program=("$measure" inner "$@")
  rm -rf outer inner results folded perf.data
  case $tool in
  none) timed outer "${program[@]}" ;;
  floor-top) timed outer "$discard" 997 2048 "${program[@]}" ;;
  floor-whole) timed outer "$discard" 997 "$stack" "${program[@]}" ;;
  gmon) timed outer "$stackprof" -o results -- "${program[@]}" ;;
  folded) timed outer "$stackprof" --bpf="${bpf:-auto}" --folded=folded -- "${program[@]}" ;;
  perf-top)
    timed outer "${record[@]}" -- "${program[@]}"
    timed outer perf report --stdio -i perf.data
    ;;
  perf-whole)
    timed outer "${record[@]}" --call-graph dwarf,32768 -- "${program[@]}"
    timed outer perf script --no-inline -F comm,ip,sym -i perf.data
    ;;
  esac
  case $tool in
  gmon | folded) lost=$(awk '/^TOTAL.*samples/ { print $4 ? 100 * $7 / ($4 + $7) : 0 }' err) ;;
  perf-*) lost=$(perf report --stats -i perf.data 2>/dev/null |
    awk '$1 == "SAMPLE" && !n { n = $3 } $1 == "LOST_SAMPLES" { l = $3 } END { print n ? 100 * l / (n + l) : 0 }') ;;
  esac
  awk -v program="$(cut -d ' ' -f 2 inner)" -v rest="$lost" \
    '{ cpu += $2; if ($3 > peak) peak = $3 }
    END { own = cpu - program; print own, 1000 * own / program, peak, program, rest }' outer >>"$name"
}

workload() {
  local name=$1 tool
  shift
  if [ -n "${WORKLOADS:-}" ] && [[ " $WORKLOADS " != *" $name "* ]]; then return; fi
  for _ in $(seq "$rounds"); do
    for tool in "${tools[@]}"; do once "$name" "$tool" "$@"; done
  done
  printf '\n%-12s %9s %6s %8s %8s %15s %7s\n' "$name" 'own ms' '' 'ms per s' 'peak MiB' 'program slower' lost
  for tool in "${tools[@]:1}"; do
    printf '%-12s %9.1f %6s %8.2f %8.1f %8.1f%% %5s %6.1f%%\n' "$tool" \
      "$(median "$name.$tool" 1)" "$(spread "$name.$tool" 1)" "$(median "$name.$tool" 2)" \
      "$(calc "$(median "$name.$tool" 3) / 1024")" \
      "$(calc "100 * $(median "$name.$tool" 4) / $(median "$name.none" 4) - 100")" \
      "$(spread "$name.$tool" 4)" "$(median "$name.$tool" 5)"
  done
  ratio 'perf record and report, over --gmon' "$name.perf-top" "$name.gmon" 1 '8 on cc1plus'
  ratio 'perf record with DWARF and script, over --folded' "$name.perf-whole" "$name.folded" 1 '20 on cc1plus'
}

# pauses NAME FLAG DEPTH: the microseconds that a sample takes from the program.  They
# can double from one minute to the next, so the others are compared within a round.
pauses() {
  gcc -O2 "$2" "$tests_dir/../bench/pause.c" -o pause
  rm -f pauses.*
  for _ in $(seq $((rounds * 4))); do
    "$stackprof" -F 3000 --folded=folded ./pause "$3" >>pauses.default
    "$stackprof" -F 3000 --folded=folded --no-callchain ./pause "$3" >>pauses.copy
    perf record -N -e cpu-clock:u -F 3000 -o perf.data --call-graph "dwarf,$stack" ./pause "$3" >>pauses.perf
  done 2>err
  paste pauses.{default,copy,perf} | awk '{ print $1, $1 - $2, $1 - $3 }' >pauses.all
  printf '%-34s %10.1f %+20.1f %+10.1f\n' "$1" "$(median pauses.all 1)" "$(median pauses.all 2)" "$(median pauses.all 3)"
}

use_cc1plus
compile tasks tasks.c -pthread
printf '.PHONY: all\nall: %s\n%%.o:\n\tgcc -O1 -c %s -o /dev/null\n' "$(seq -s ' ' -f %g.o 60)" "$programs/known.c" >Makefile
workload cc1plus "${cc1plus[@]}"
# shellcheck disable=SC2016 # It is for the other shell.
workload cc1plus-x5 sh -c 'for _ in 1 2 3 4 5; do "$@"; done' sh "${cc1plus[@]}"
bpf=off workload python3 /usr/bin/python3 "$programs/hot.py"
workload sqlite3 sqlite3 :memory: ".read $programs/work.sql"
workload build env MAKEFLAGS= make -s -j"$(nproc)"
workload threads ./tasks threads 1000 3

printf '\n%-34s %10s %20s %10s\n' 'us of the program for a sample' --folded 'over --no-callchain' 'over perf'
pauses '20 calls deep' -fomit-frame-pointer 20
pauses '20 calls, with frame pointers' -fno-omit-frame-pointer 20
pauses '120 calls, with frame pointers' -fno-omit-frame-pointer 120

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
