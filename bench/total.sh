#!/bin/bash
# What a user pays in all: the time that the program loses, and the profiler's own.
# Copyright (C) 2026 The eu-stackprof authors.
# SPDX-License-Identifier: GPL-3.0-or-later

# shellcheck source=rivals.sh
. "$(dirname "$0")/rivals.sh"
need setsid taskset setarch shuf
cpu=$(first_cpu)
racers=(none gmon perf-top folded no-callchain perf-dwarf perf-whole)

# The machine's speed varies by far more than a profiler costs.  So a copy of the program runs
# under each tool, all at one time on one CPU, and their CPU times are compared.  Sessions of
# their own give them equal turns, and fixed addresses and variables equal luck.
# race NAME COMMAND...: add to NAME.race the percent by which each racer was slower than the first.
race() {
  local tool jobs=()
  rm -rf ./*.data ./*.lap ./*.ready gate
  mkfifo gate
  exec 9<>gate
  for tool in $(shuf -e "${racers[@]}"); do
    use_tool "$tool"
    # shellcheck disable=SC2016 # It is for the other shell.
    "${recorder[@]}" setsid -w taskset -c "$cpu" setarch -R env -i PATH=/usr/bin:/bin PYTHONHASHSEED=0 \
      sh -c '{ echo yes >"$0"; cat; } <gate; exec "$@"' \
      "$tool.ready" "$measure" "$tool.lap" "${@:2}" >/dev/null 2>>err 9>&- &
    jobs+=($!)
  done
  for tool in "${racers[@]}"; do wait_for "$tool.ready" yes; done
  exec 9>&-
  for job in "${jobs[@]}"; do wait "$job" || fail "cannot race: ${*:2}"; done
  cut -d ' ' -f 2 "${racers[@]/%/.lap}" |
    awk 'NR == 1 { alone = $1; next } { printf "%s ", 100 * $1 / alone - 100 } END { print "" }' >>"$1.race"
}

# slower NAME COMMAND...
slower() {
  is_wanted "$1" || return 0
  for _ in $(seq "$rounds"); do race "$@"; done
  awk '{ print $3 - $5, $3 - $6 }' "$1.race" >points
  printf '%-14s' "$1"
  for column in 1 2 3 4 5 6; do printf ' %12.1f' "$(median "$1.race" $column)"; done
  printf ' %+11.1f %+11.1f\n' "$(median points 1)" "$(median points 2)"
}

# whole NAME COMMAND...: the profilers' own time is that of a long run, without rivals.
whole() {
  local pair tool
  is_wanted "$1" || return 0
  for _ in $(seq $(((rounds + 1) / 2))); do
    for tool in "${racers[@]}"; do
      if [[ " ${shown[*]} " == *" $tool:"* ]]; then once "$1" "$tool" "${@:2}"; fi
    done
  done
  for pair in "${shown[@]}"; do
    awk -v name="$1" -v tool="${pair%:*}" -v inside="$(median "$1.race" "${pair#*:}")" \
      -v own="$(median "$1.${pair%:*}" 2)" -v ms="$(median "$1.${pair%:*}" 4)" \
      'BEGIN { printf "%-14s %-12s %8.1f %10.2f %8.2f %8.2f\n", name, tool, ms / 1000, inside, own / 10, inside + own / 10 }'
  done
}

gcc -O2 "$tests_dir/../bench/loop.c" -o loop
gcc -O2 -fno-omit-frame-pointer "$tests_dir/../bench/loop.c" -o loop-fp
timed loop.once ./loop 1 500
second=$(calc "int(500000 / $(median loop.once 2))")

# loops FUNCTION SECONDS: perf copies as little as gives it whole stacks.
loops() {
  perf_stack=8192 "$1" 1-KiB ./loop 2 $(($2 * second))
  perf_stack=16384 "$1" 12-KiB ./loop 24 $(($2 * second))
  perf_stack=32768 "$1" 28-KiB ./loop 56 $(($2 * second))
  perf_stack=65528 "$1" 60-KiB ./loop 120 $(($2 * second))
  perf_stack=65528 "$1" 60-KiB-fp ./loop-fp 120 $(($2 * second))
}

# These vary more than the loops.
real_programs() {
  slower cc1plus "${cc1plus[@]}"
  bpf=off slower python3 /usr/bin/python3 -c 'for _ in range(1000): sum(i * i % 7 for i in range(20000))'
  slower sqlite3 sqlite3 :memory: ".read $programs/work.sql"
  slower build make -s
  slower threads ./tasks threads 1000 0
}

echo "percent by which the program is slower, and the points of --folded over perf (goal: none)"
printf '%-14s' ''
printf ' %12s' "${racers[@]:1}"
printf ' %11s %11s\n' 'over dwarf' 'over whole'
loops slower 1
rounds=$((4 * rounds - 1)) real_programs

printf '\n%-27s %8s %10s %8s %8s\n' "percent of the program's time" seconds 'in it' own 'in all'
shown=(folded:3 perf-whole:6)
loops whole 20
shown=(gmon:1 perf-top:2 folded:3 perf-whole:6)
whole cc1plus "${long_cc1plus[@]}"
