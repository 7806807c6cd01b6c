# shellcheck shell=bash
# What the parts of the benchmark share, on top of what the tests do.
# Copyright (C) 2026 The eu-stackprof authors.
# SPDX-License-Identifier: GPL-3.0-or-later

# shellcheck source=../tests/lib.sh
. "$(dirname "${BASH_SOURCE[0]}")/../tests/lib.sh"

rounds=${ROUNDS:-5}
measure=$build_dir/bench/measure

# timed NAME COMMAND...: run it with its output in out and err, and add a line
# of wall ms, CPU ms and peak KiB to the file NAME.
timed() {
  local name=$1
  shift
  "$measure" "$name" "$@" >out 2>err || fail "cannot run: $*"
}

# median NAME COLUMN
median() {
  cut -d ' ' -f "$2" "$1" | sort -g |
    awk '{ v[NR] = $1 } END { print (v[int((NR + 1) / 2)] + v[int(NR / 2) + 1]) / 2 }'
}

# spread NAME COLUMN: half the range, in percent of the median.
spread() {
  cut -d ' ' -f "$2" "$1" | sort -g |
    awk -v m="$(median "$1" "$2")" 'NR == 1 { low = $1 } { high = $1 }
      END { printf "%.0f%%", m ? 50 * (high - low) / m : 0 }'
}

# ratio WHAT NAME OTHER COLUMN GOAL: print NAME's median over OTHER's.
ratio() {
  printf '%-58s %8.2f   (goal: %s)\n' "$1" \
    "$(calc "$(median "$2" "$4") / $(median "$3" "$4")")" "$5"
}

# The host of a virtual machine may take back free pages, which then cost several times as much.
# A small run gets those that the last one has freed, so a large one must find some too.
touch_memory() { dd if=/dev/zero of=/dev/null bs=1G count=1 status=none; }

# is_wanted WORKLOAD: unless WORKLOADS lists others.
is_wanted() { [ -z "${WORKLOADS:-}" ] || [[ " $WORKLOADS " == *" $1 "* ]]; }

first_cpu() { awk '/^Cpus_allowed_list/ { print $2 + 0 }' /proc/self/status; }

# Set the array cc1plus to a command that runs the compiler proper, for some
# seconds, on a file full of templates.
use_cc1plus() {
  g++ -E "$programs/templates.cc" -o templates.ii
  cc1plus=("$(g++ -print-prog-name=cc1plus)" -quiet -fpreprocessed -O2 templates.ii -o /dev/null)
}

# The same, and set long_cc1plus to one that repeats it for 20 seconds.
# shellcheck disable=SC2034,SC2016 # They are for the caller, and for the other shell.
use_long_cc1plus() {
  use_cc1plus
  timed cc1plus.once "${cc1plus[@]}"
  long_cc1plus=(sh -c 'for _ in $(seq "$0"); do "$@"; done'
    "$(calc "int(20000 / $(median cc1plus.once 2) + 0.5)")" "${cc1plus[@]}")
}

echo "$rounds rounds; medians, and half their range in percent"
