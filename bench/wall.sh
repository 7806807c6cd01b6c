#!/bin/bash
# What --wall costs: for each switch of a busy program, and beside idle threads.
# Copyright (C) 2026 The eu-stackprof authors.
# SPDX-License-Identifier: GPL-3.0-or-later

# shellcheck source=lib.sh
. "$(dirname "$0")/lib.sh"
need setpriv taskset
compile rally rally.c
compile stalls stalls.c -pthread
cp "$stackprof" eu-stackprof
chmod 777 .
cpu=$(first_cpu)

# switch_us PROFILER...: the microseconds from one switch to the next.
switch_us() {
  rm -f folded
  "${as[@]}" "$@" taskset -c "$cpu" ./rally | awk '{ print 1e6 / (2 * $1) }'
}

switches() {
  local plain=(./eu-stackprof -q --folded=folded)
  for _ in $(seq $((4 * rounds + 1))); do
    echo "$(switch_us env) $(switch_us "${plain[@]}") $(switch_us "${plain[@]}" --wall)"
  done | awk '{ print $0, $3 - $2, $3 - $1, 1e6 / $3 }' >figures
  printf '%-5s %8.2f %8.2f %8.2f %12.2f %11.2f %10.0f\n' "$1" "$(median figures 1)" "$(median figures 2)" \
    "$(median figures 3)" "$(median figures 4)" "$(median figures 5)" "$(median figures 6)"
}

ran_ns() { cut -d ' ' -f 1 "/proc/$1/schedstat"; }

# idle WHO THREADS: our percent of a CPU over 20 s, and over the 10 s in their middle.
idle() {
  local profiler early late
  rm -f folded input
  mkfifo -m 666 input
  "${as[@]}" ./eu-stackprof -q --wall --folded=folded -t 20 ./stalls crowd "$2" <input >/dev/null &
  profiler=$!
  exec 9>input
  sleep 5
  early=$(ran_ns $profiler)
  sleep 10
  late=$(ran_ns $profiler)
  wait_for folded be_idle
  echo "$(calc "$(ran_ns $profiler) / 2e8") $(calc "($late - $early) / 1e8")" >"$1.$2"
  exec 9>&-
  wait $profiler
  printf '%-5s %6d threads %9.2f%% %9.2f%% %17.1f%%\n' "$1" "$2" "$(median "$1.$2" 1)" "$(median "$1.$2" 2)" "$(share folded ';be_idle;')"
}

idlers() {
  idle "$1" 1000
  idle "$1" 10000
  ratio "$1: 10,000 threads over 1,000, from start to end" "$1.10000" "$1.1000" 1 'at most 10'
}

for_both() {
  as=()
  if [ "$(id -u)" = 0 ]; then
    "$1" root
    as=(setpriv --reuid=54321 --regid=54321 --clear-groups)
  fi
  "$1" user
}

echo 'microseconds for a switch (goal: --wall adds at most 3)'
printf '%-5s %8s %8s %8s %12s %11s %10s\n' '' alone plain --wall 'over plain' 'over alone' 'a second'
for_both switches
echo 'our share of a CPU beside idle threads (goal: under 1% for 1,000)'
printf '%-20s %10s %10s %18s\n' '' 'whole run' 'settled' 'time in be_idle'
for_both idlers
