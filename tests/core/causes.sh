#!/bin/bash
# The account names the true cause, and its cure works.
# Copyright (C) 2026 The eu-stackprof authors.
# SPDX-License-Identifier: GPL-3.0-or-later

# shellcheck source=common.sh
. "$(dirname "$0")/common.sh"
need taskset setsid
compile known known.c
compile tasks tasks.c -pthread

# Starved, and then starved half of the time that it is off the CPU.
rivals=()
for _ in 1 2 3; do
  taskset -c "$cpu" ./known 1000 &
  rivals+=($!)
done
profile taskset -c "$cpu" ./known 0.3
concludes 'on a CPU for only ([0-9]|[12][0-9])% of the time; the rest it was ready to run and waited for a CPU'
profile -t 1 -p "${rivals[0]}"
concludes 'the rest it was ready to run and waited for a CPU'
profile taskset -c "$cpu" sh -c './known 0.2; sleep 1'
concludes 'for about [1-7][0-9]% it waited for a CPU, and the rest it slept or waited'
kill "${rivals[@]}"

# Against rivals from other sessions, it is mostly a parent that does the waiting, and hardly
# any sample falls in it.  The scheduler may let the children wait instead, so ask the parent.
rivals=()
for _ in 1 2 3; do
  setsid taskset -c "$cpu" ./known 1000 &
  rivals+=($!)
done
profile taskset -c "$cpu" ./tasks vforks 100 0.3
kill "${rivals[@]}"
read -r _ queued_ns _ <out
elapsed=$(word_of_err 's elapsed' '(NF - 2)')
between "percent waiting for a CPU" \
  "$(awk '/on a CPU for only/ { n = /ready to run/ ? 100 - $9 : /for about/ ? +$15 : 0 } END { print n + 0 }' err)" \
  "$(calc "100 * $queued_ns / 1e9 / $elapsed - 10")" 85

# Tasks that wait for each other's CPU do not make up for a sleep.
profile taskset -c "$cpu" sh -c './tasks forks 12 0.5; sleep 2.5'
concludes 'the rest it slept or waited'

# A server's idle parent: one story, and the pids that it offers give the profile.
sh -c './known 1000 & echo $! >child; wait' &
parent=$!
wait_for child .
trap 'kill "$(cat child)"; clean_up' EXIT
profile -t 0.3 -p $parent
has err 'no samples: the process itself did next to nothing, and its children were not sampled'
lacks err 'slept or waited|run more work|raise -F'
pids=$(grep -aoE -m 1 -- '-p [0-9]+(,[0-9]+)+' err)
equal "the cure" "$pids" "-p $parent,$(cat child)"
profile -t 0.3 --folded=folded -p "${pids#-p }"
between "with the children" "$(share folded ';main;first$')" 97 100

profile -n 10000 ./known 0.05
has err 'warning: -n is lowered to 8192'
profile -n 8192 ./known 0.05
lacks err lowered

# The cure for a rate is the one that the command line allows.
profile -q -e cpu-clock:period=900000000 ./known 0.05
has err "no samples: .*lower the event's :period"
profile -q -e cpu-clock:freq=1 ./known 0.05
has err "no samples: .*raise the event's :freq"
profile -q -e cpu-clock:period=900000 ./known 0.05
lacks err 'no samples'

# Warnings come between the pages of a listing.  With both streams in one file,
# every line of each is whole.
mkdir sources
for name in first second third; do
  {
    echo '#include "burn.h"'
    echo "void $name (void) {"
    for i in $(seq 300); do echo "  burn (0.0005 + $i * 1e-9); /* A line to make the listing long.  */"; done
    echo '}'
  } >sources/$name.c
done
gcc -g -Og -I"$programs" sources/*.c -x c - -o long <<<'void first (void), second (void), third (void);
  int main (void) { first (); second (); third (); }'
profile --pprof=saved ./long
touch -d tomorrow sources/*
status_is 0 sh -c '"$@" 2>&1' sh "$stackprof" -i saved --annotate
mv out both
profile -i saved --annotate
between warnings "$(grep -c 'is newer than' err)" 3 3
equal lines "$(sort both | cksum)" "$(sort out err | cksum)"

# Our priority is not the command's.
profile nice
equal "the command's nice value" "$(cat out)" "$(nice)"
