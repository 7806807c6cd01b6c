#!/bin/bash
# --time finds each phase of a program, on the CPU and waiting.
# Copyright (C) 2026 The eu-stackprof authors.
# SPDX-License-Identifier: GPL-3.0-or-later

# shellcheck source=common.sh
. "$(dirname "$0")/common.sh"
share_stackprof
compile phases phases.c -fno-optimize-sibling-calls -pthread

# The program starts a moment after its profile does.
stretch() { profile -q -i "$1" --time="$2" --folded=- "${@:3}"; }
sums() { awk '{ n = $NF; sub(/ [0-9]+$/, ""); sum[$0] += n } END { for (s in sum) print s, sum[s] }' "$@" | sort; }

profile --pprof=cpu.gz -- ./phases
for row in -0.29:start_up 0.32-0.49:steady 0.52-0.549:spike 0.57-0.79:steady 0.82-1.09:assist 1.32-1.49:wind_down; do
  stretch cpu.gz "${row%:*}"
  between "${row#*:} in ${row%:*}" "$(share out ";${row#*:}(;|\$)")" 97 100
done
profile -q -i cpu.gz --folded=all
stretch cpu.gz 0.499-0.57
equal "the spike, in its stretch" "$(samples_in out ';spike')" "$(samples_in all ';spike')"

for range in -0.3 0.3-0.5124 0.5124-0.5137 0.5137-1.2 1.2-; do
  stretch cpu.gz $range
  cat out
done >parts
equal "the sum of adjacent stretches" "$(sums parts)" "$(sums all)"

# A live run obeys it too, also for gmon files.
profile --time=0.32-0.49 -t 0.6 -o gmon -- ./phases
steady=$(self_time "$(stem gmon phases)" steady)
between "steady, by gprof" "$steady" 0.08 0.175
equal "start_up, by gprof" "$(self_time "$(stem gmon phases)" start_up)" 0

waits() {
  install -d -m 777 "$1"
  status_is 0 "${as[@]}" "$stackprof" --wall --pprof="$1/run.gz" -- ./phases
  stretch "$1/run.gz" 0.82-1.08 --threads
  near "$1: the nap" "$(samples_in out '^phases;.*;main;nap;.*blocked: clock_nanosleep')" 260000 1000
  near "$1: its helper" "$(samples_in out '^helper')" 260000 4000

  # For a user, that is the time which no sample stands for.
  stretch "$1/run.gz" 1.12-1.29 --threads
  between "$1: the copy" "$(samples_in out '^phases.*(in the kernel|waiting for a CPU)')" 160000 174000
  stretch "$1/run.gz" 0.02-0.78
  between "$1: the kernel at other times" "$(samples_in out 'in the kernel')" 0 40000
}
as_both waits
