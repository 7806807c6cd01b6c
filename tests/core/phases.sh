#!/bin/bash
# --time finds each phase of a program, on the CPU and waiting.
# Copyright (C) 2026 The eu-stackprof authors.
# SPDX-License-Identifier: GPL-3.0-or-later

# shellcheck source=common.sh
. "$(dirname "$0")/common.sh"
need protoc
share_stackprof
compile phases phases.c -fno-optimize-sibling-calls -pthread

# Set lag to the seconds from the start of the profile $1, which has just been made, to that of the program.
find_lag() {
  local date
  date=$(gzip -dc "$1" | protoc --decode_raw | sed -n 's/^9: //p')
  lag=$(calc "$(($(word_of_err '^phases start' NF) - date)) / 1e9")
  between lag "$lag" 0 0.3
}

# stretch FILE FROM-TO [OPTION...]: by the program's clock.
stretch() { profile -q -i "$1" --time="$(calc "${2%-*} + $lag")-$(calc "${2#*-} + $lag")" --folded=- "${@:3}"; }
sums() { awk '{ n = $NF; sub(/ [0-9]+$/, ""); sum[$0] += n } END { for (s in sum) print s, sum[s] }' "$@" | sort; }

profile --pprof=cpu.gz -- ./phases
find_lag cpu.gz
for row in 0.005-0.299:start_up 0.305-0.499:steady 0.502-0.549:spike 0.555-0.799:steady 0.805-1.099:assist 1.31-1.499:wind_down; do
  stretch cpu.gz "${row%:*}"
  between "${row#*:} in ${row%:*}" "$(share out ";${row#*:}(;|\$)")" 97 100
done
profile -q -i cpu.gz --folded=all
stretch cpu.gz 0.499-0.56
equal "the spike, in its stretch" "$(samples_in out ';spike')" "$(samples_in all ';spike')"

for range in -0.3 0.3-0.5124 0.5124-0.5137 0.5137-1.2 1.2-; do
  profile -q -i cpu.gz --time=$range --folded=-
  cat out
done >parts
equal "the sum of adjacent stretches" "$(sums parts)" "$(sums all)"

# A live run obeys it too, also for gmon files.
profile --time=0.4-0.49 -t 0.6 -o gmon -- ./phases
steady=$(self_time "$(stem gmon phases)" steady)
between "steady, by gprof" "$steady" 0.04 0.095
equal "start_up, by gprof" "$(self_time "$(stem gmon phases)" start_up)" 0

waits() {
  install -d -m 777 "$1"
  status_is 0 "${as[@]}" "$stackprof" --wall --pprof="$1/run.gz" -- ./phases
  find_lag "$1/run.gz"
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
