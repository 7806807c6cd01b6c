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
"$build_dir/tests/tools/oracle" "$(g++ -print-prog-name=cc1plus)" -quiet -fpreprocessed -O1 \
  templates.ii -o /dev/null >out || fail "$(cat out)"
between samples "$(figure samples)" 300 1e6
between "frames a sample" "$(calc "$(figure frames) / $(figure samples)")" 10 100

# The oracle knows nothing beyond the few instructions that have no CFI.
between "samples compared only in part" "$(figure partial)" 0 5

compile frames frames.c -fno-builtin
"$build_dir/tests/tools/oracle" ./frames >out || fail "$(cat out)"
between "percent in the three functions without CFI" \
  "$(calc "100 * $(figure partial) / $(figure samples)")" 0 33
