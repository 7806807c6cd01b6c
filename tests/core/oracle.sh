#!/bin/bash
# On cc1plus and on hard frames, both unwinders agree with plain libdwfl.
# Copyright (C) 2026 The eu-stackprof authors.
# SPDX-License-Identifier: GPL-3.0-or-later

# shellcheck source=common.sh
. "$(dirname "$0")/common.sh"
need g++
need_x86_64
figure() { awk -v name="$1" '$1 == name { print $2 }' out; }

# The tool keeps its libdwfl handles to the end.
export ASAN_OPTIONS=detect_leaks=0

g++ -E "$programs/templates.cc" -o templates.ii
compiler=("$(g++ -print-prog-name=cc1plus)" -quiet -fpreprocessed -O1 templates.ii -o /dev/null)
"$build_dir/tests/tools/oracle" "${compiler[@]}" >out || fail "$(cat out)"
between samples "$(figure samples)" 300 1e6
depth=$(calc "$(figure frames) / $(figure samples)")
between "frames a sample" "$depth" 10 100

# The oracle knows nothing beyond the few instructions that have no CFI.
between "samples compared only in part" "$(figure partial)" 0 5

# The tool drives the unwinder itself; the program must keep stacks as deep.
profile --folded=folded -- "${compiler[@]}"
within "frames a sample in the program" \
  "$(calc "$(awk '{ n += $NF * gsub(/;/, ";") } END { print n }' folded) / $(samples_in folded ^)")" "$depth" 20

compile frames frames.c -fno-builtin
"$build_dir/tests/tools/oracle" ./frames >out || fail "$(cat out)"
between "samples of hard frames" "$(figure samples)" 300 1e6
between "percent in the three functions without CFI" \
  "$(calc "100 * $(figure partial) / $(figure samples)")" 0 33

# A probe has no frame pointer, which these frames are found by.
for flags in -O0 '-O2 -fno-omit-frame-pointer'; do
  # shellcheck disable=SC2086 # They are several words.
  compile containers containers.cc $flags
  "$build_dir/tests/tools/oracle" ./containers >out || fail "$(cat out)"
  between "percent that a probe makes whole with $flags" \
    "$(calc "100 * $(figure probed_whole) / $(figure samples)")" 97 100
done
