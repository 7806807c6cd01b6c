#!/bin/bash
# GNU gprof prints the true seconds, however they were sampled.
# Copyright (C) 2026 The eu-stackprof authors.
# SPDX-License-Identifier: GPL-3.0-or-later

# shellcheck source=common.sh
. "$(dirname "$0")/common.sh"
compile known known.c

for method in even none flex; do
  profile -G $method -o $method -- ./known 2
  known_seconds_are $method known 2
done
size() { stat -c %s "$(stem "$1" known).out"; }
[ "$(size flex)" -lt "$(size even)" ] || fail "flex is not the smallest"
equal "records of none" "$("$gmondump" 8 "$(stem none known).out" | grep -c ^record)" 1

profile -e perf::CPU-CLOCK:freq=2000 -o freq ./known 2
has err '^perf_event_attr configuration type=1 config=0 sample_freq=2000$'
known_seconds_are freq known 2
profile -e perf::TASK-CLOCK:period=300000 -o period ./known 2
has err '^perf_event_attr configuration type=1 config=1 sample_period=300000$'
known_seconds_are period known 2

# 133 1/3 Hz is no whole rate.
profile -e cpu-clock:period=7500000 -o odd ./known 2
known_seconds_are odd known 2

# Runs with other hot spots have other records, and still sum.
compile tasks tasks.c
for method in even none; do
  profile -G $method -o $method ./known 0.5
  profile -G $method -o $method ./known 0.5
  known_seconds_are $method known 3
done
profile -o mixed ./tasks forks 1 0.3
profile -o mixed ./tasks parent 100 0.3
profile -o mixed ./tasks threads 2 0.4
seconds_are mixed tasks work 1 10

close_gate
./known 2 gate 9>&- &
at_gate $!
start -vv --gmon -o attached/ -p $! --force
open_gate
finished 0
known_seconds_are attached known 2
equal "lines of -vv" "$(grep -c '^sample pid' err)" "$(received)"

# Work that repeats every millisecond must not fall into step with the default.
compile lockstep lockstep.c
profile --folded=steps ./lockstep
near "first half" "$(share steps first_half)" 50 15
