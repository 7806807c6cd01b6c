# shellcheck shell=bash
# Running a program under eu-stackprof, perf or the floor, and what each of them costs.
# Copyright (C) 2026 The eu-stackprof authors.
# SPDX-License-Identifier: GPL-3.0-or-later

# shellcheck source=lib.sh
. "$(dirname "${BASH_SOURCE[0]}")/lib.sh"
need perf sqlite3 /usr/bin/python3 make g++
discard=$build_dir/bench/discard

# use_tool TOOL: set the array recorder to what goes before a command.  For whole stacks perf
# copies perf_stack bytes.
use_tool() {
  local perf=(perf record -N -e cpu-clock:u -F 997 -o "$1.data")
  case $1 in
  none) recorder=() ;;
  floor-top) recorder=("$discard" 997 2048) ;;
  floor-whole) recorder=("$discard" 997 "${STACK_SIZE:-65528}") ;;
  gmon) recorder=("$stackprof" -o gmon.data --) ;;
  folded) recorder=("$stackprof" --bpf="${bpf:-auto}" --folded=folded.data --) ;;
  no-callchain) recorder=("$stackprof" --bpf="${bpf:-auto}" --no-callchain --folded=no-callchain.data --) ;;
  perf-top) recorder=("${perf[@]}" --) ;;
  perf-dwarf) recorder=("${perf[@]}" --call-graph dwarf --) ;;
  perf-whole) recorder=("${perf[@]}" --call-graph "dwarf,${perf_stack:-32768}" --) ;;
  esac
}

# once WORKLOAD TOOL COMMAND...: add to the file WORKLOAD.TOOL a line of own CPU
# ms, the same per CPU second of the program, peak KiB, the program's CPU ms,
# and the percentage lost.
once() {
  local name=$1.$2 tool=$2 lost=0
  shift 2
  rm -rf outer inner ./*.data
  use_tool "$tool"
  timed outer "${recorder[@]}" "$measure" inner "$@"
  case $tool in
  perf-top) timed outer perf report --stdio -i "$tool.data" ;;
  perf-whole) timed outer perf script --no-inline -F comm,ip,sym -i "$tool.data" ;;
  esac
  case $tool in
  gmon | folded) lost=$(awk '/^TOTAL.*samples/ { print $4 ? 100 * $7 / ($4 + $7) : 0 }' err) ;;
  perf-*) lost=$(perf report --stats -i "$tool.data" 2>/dev/null |
    awk '$1 == "SAMPLE" && !n { n = $3 } $1 == "LOST_SAMPLES" { l = $3 } END { print n ? 100 * l / (n + l) : 0 }') ;;
  esac
  awk -v program="$(cut -d ' ' -f 2 inner)" -v rest="$lost" \
    '{ cpu += $2; if ($3 > peak) peak = $3 }
    END { own = cpu - program; print own, 1000 * own / program, peak, program, rest }' outer >>"$name"
}

use_long_cc1plus
compile tasks tasks.c -pthread
printf '.PHONY: all\nall: %s\n%%.o:\n\tgcc -O1 -c %s -o /dev/null\n' "$(seq -s ' ' -f %g.o 60)" "$programs/known.c" >Makefile
