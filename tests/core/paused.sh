#!/bin/bash
# --delay and --paused sample just their spells, and know what was mapped and born between.
# Copyright (C) 2026 The eu-stackprof authors.
# SPDX-License-Identifier: GPL-3.0-or-later

# shellcheck source=common.sh
. "$(dirname "$0")/common.sh"
share_stackprof
compile phases phases.c -fno-optimize-sibling-calls -pthread

# The shell's child is born, mapped and renamed while sampling is off.
delays() {
  status_is 0 "${as[@]}" "$stackprof" --wall --delay=0.88 -t 0.2 --threads --folded=- -- sh -c './phases; true'
  concludes 'in 0\.2[0-9] s elapsed'
  within "$1: the helper" "$(samples_in out '^helper')" 205000 8
  between "$1: with whole stacks" "$(samples_in out '^helper;.*start_thread;help;assist')" 90000 222000
  lacks out 'start_up|steady|copy'
}
as_both delays

profile --delay=0.4 -t 0.6 --pprof=run.gz -- ./phases
profile -i run.gz --time=0.5-0.6 --folded=-
between "the helper, in times that count from the delay's end" "$(share out ';assist')" 90 100

# Tasks that ended before are no cause of anything.
profile --delay=0.8 -t 0.2 -- sh -c 'seq 40 | xargs -n 1 true; sleep 0.4; timeout 0.8 cat /dev/urandom >/dev/null; true'
lacks err 'tasks? ended'

profile --delay=5 -- true
has err 'no samples: the run ended before the delay did; lower --delay'
profile --paused -- true
has err 'no samples: sampling was never switched on; send us SIGUSR2'
status_is 64 "$stackprof" --paused --delay=1 -- true
status_is 64 "$stackprof" --delay=1 -i run.gz

# step NAME: have the shell below run a program of that name, and wait for that.
step() {
  cp known "$1"
  echo "./$1 0.1 && echo $1 >>done" >&9
  wait_for 'done' "^$1"
}
# switch_to STATE COUNT: that is the COUNTth time.
switch_to() {
  kill -USR2 "$profiler"
  for _ in $(seq 1500); do
    if [ "$(grep -c "^Sampling is $1 at" err)" = "$2" ]; then return; fi
    sleep 0.02
  done
  fail "sampling did not go $1"
}
compile known known.c

for way in launched attached; do
  rm -f 'done'
  close_gate
  if [ $way = launched ]; then
    start --paused --pprof=run.gz -- sh gate
    at_gate "$(started_pid)"
  else
    sh gate 9>&- &
    at_gate $!
    start --paused --wall --pprof=run.gz -p $!
  fi
  wait_for err "switch it with 'kill -USR2 $profiler'"
  step before
  switch_to on 1
  step one
  switch_to off 1
  step between
  switch_to on 2
  step two
  switch_to off 2
  step after
  open_gate
  finished 0
  has err '^Sampling was on 2 times, and off for 0\.[3-9]|off for [1-9]'
  concludes '^Sampled 0\.(19|2[0-2]) s of the 0\.2[0-9] s of CPU time'
  if [ $way = attached ]; then lacks err 'never ran'; fi
  off=$(sed -n '0,/^Sampling is off at/ s/^Sampling is off at \(.*\) s\./\1/p' err)

  profile -i run.gz --folded=all --metric=cpu
  lacks all '^(before|between|after);'
  for name in one two; do near "$way: $name" "$(samples_in all "^$name;_start;.*;main;")" 100 8; done
  profile -i run.gz --folded=- --time="$off-"
  lacks out '^one;'
  has out '^two;'
  profile -i run.gz --report=flat
  has out '^Not counted: [0-9.]+ seconds in which sampling was paused'
  profile -i run.gz --time=0-0.05
  has err 'nothing is selected, as sampling was paused then'
done
