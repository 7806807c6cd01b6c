#!/bin/bash
# --wall puts each moment of a thread in its one place, with and without privilege.
# Copyright (C) 2026 The eu-stackprof authors.
# SPDX-License-Identifier: GPL-3.0-or-later

# shellcheck source=common.sh
. "$(dirname "$0")/common.sh"
need taskset setpriv
compile stalls stalls.c -pthread
mkdir slow
compile slow/stalls stalls.c -pthread -O0
share_stackprof
chmod 777 .

wall() {
  rm -f folded
  status_is 0 "${as[@]}" "$stackprof" --wall --folded=folded "$@"
}
us() { samples_in folded "$1"; }

long_waits() {
  # At -O0 every frame needs the frame pointer, which a probe does not get.
  local program
  for program in ./stalls slow/stalls; do
    wall -- "$program" long 4
    long_waits_are folded 5
  done
  # Only preemptions may lack one.
  between "$1: percent with its own stack" "$(sed -n 's/^Waiting: \([0-9.]*\)%.*/\1/p' err)" \
    "$(calc "99 - $(share folded '^stalls;\[waiting for a CPU\]$')")" 100

  wall -- ./stalls stopped 200
  within "$1: stopped" "$(us ';in_stop;.*\[stopped\]$')" "$(timed_us in_stop)" 5
}

traps() {
  wall -- ./stalls traps 2048
  within "$1: past untouched pages" "$(us '^stalls;_start;.*;below_buffer.*blocked')" 30000 15
  within "$1: the first call of a place" "$(us ';dispatch.*\[blocked: nanosleep\]$')" 30000 15
  within "$1: its second call" "$(us ';dispatch.*\[blocked: ppoll\]$')" 30000 15
  within "$1: below an array" "$(us ';below_array.*blocked')" 30000 15
  lacks folded 'never_waits.*blocked'
  within "$1: in a nested call" "$(us ';nested;usleep.*blocked')" 30000 15
  lacks folded '(main|traps);nested;usleep'
}

need_disk() {
  case $(stat -f -c %T .) in
  tmpfs | overlayfs | ramfs) skip "$work is not on a disk" ;;
  esac
  ./stalls sync 3 >out
  (($(timed_us in_fsync) >= 10000)) || skip "the disk is too fast"
}

# A busy machine may keep a probe from a wait, which then has no stack; so a user has some tries.
# So may the disk's interrupts, which often go to one CPU; the profiler tries both.
disk_waits() {
  local try named cpus=("$cpu" "${other_cpu:-$cpu}") who=("${as[@]}") as
  for ((try = 0; try < 8; try++)); do
    as=("${who[@]}" taskset -c "${cpus[try % 2]}")
    wall -- taskset -c "${cpus[1 - try % 2]}" ./stalls sync 3
    named=$(us ';in_fsync;')
    between "$1: fsync's waits" "$(us ';in_fsync;fsync;\[blocked: fsync\]$')" "$(calc "$named / 2")" "$named"
    if [ "$1" = root ] || ((named * 100 >= $(timed_us in_fsync) * 95)); then break; fi
  done
  within "$1: fsync" "$named" "$(timed_us in_fsync)" 5
}

need_late_pages() { ./stalls faults 1 >/dev/null || skip "no userfaultfd"; }

late_pages() {
  wall -- ./stalls faults 5
  within "$1: page faults" "$(us ';in_fault;\[(blocked: page fault|waiting for a CPU)\]$')" "$(timed_us in_fault)" 5
}

# A sample that falls due during a switch comes after usleep has returned.  So the CPU time is
# checked with the function's caller, and the waits by themselves.
short_waits() {
  local name percent=20
  [ "$1" != root ] || percent=5
  wall -- ./stalls short 200
  for name in short_a short_b; do
    within "$1: $name" "$(us ";around_$name(;|\$)")" "$(timed_us around_$name)" $percent
    between "$1: its waits" "$(us ";in_$name;usleep;.*\[(blocked|waiting)")" \
      "$(calc "$(timed_us in_$name 3) * (100 - $percent) / 100")" "$(calc "$(timed_us in_$name) * (100 + $percent) / 100")"
  done
}

lifetime() {
  wall --threads -- ./stalls lifetime 500
  within "$1: a thread's life" "$(us '^mortal;')" "$(timed_us mortal)" 2
  between "$1: its percent in the kernel" "$(calc "100 * $(us '^mortal;.*\[in the kernel\]$') / $(us '^mortal;')")" 0.5 40
}

rivals() {
  taskset -c "$cpu" ./stalls spin 100000 &
  local rival=$!
  wall -- taskset -c "$cpu" ./stalls spin 200
  within "$1: preempted" "$(us '^stalls;.*\[waiting for a CPU\]$')" "$(timed_us in_spin 3)" 15
  if [ "$1" = user ]; then has folded '^stalls;\[waiting for a CPU\] '; else has folded ';in_spin;.*waiting for a CPU'; fi

  # Ten sleeps of 10 ms; all that they took longer was spent in the queue.  That holds too for one
  # that a probe, held up by the rival, has missed.
  wall -- taskset -c "$cpu" ./stalls woken 10
  within "$1: asleep before the queue" "$(us '^stalls;(.*;in_short_a;.*)?\[blocked')" 100000 15
  kill "$rival"
}

hung() {
  "${as[@]}" ./stalls deadlock 0 >ready &
  local pid=$! name
  wait_for ready ready
  status_is 0 "${as[@]}" "$stackprof" --wall -p "$pid" -t 0.3
  for name in take_left_first take_right_first; do
    has err "^ +33\.[0-9]% +0\.3[0-9]+  stalls: \[blocked: futex\] <- .*pthread_mutex_lock <- $name "
  done
  has err '3 threads, none of which ran'
  lacks err 'warning|never ran'
  if [ "$1" = root ]; then
    wall --kernel -p "$pid" -t 0.1
    has folded ';take_left_first;pthread_mutex_lock;.*;futex_wait[a-z_]*_\[k\];.*\[blocked: futex\] '
    wall --kernel -- sleep 0.05
    has folded ';clock_nanosleep;.*;do_nanosleep_\[k\];.*\[blocked: clock_nanosleep\] '
  fi
  kill -STOP "$pid"
  wall -p "$pid" -t 0.1
  equal "$1: percent stopped" "$(share folded '\[stopped\]$')" 100.00
  kill -KILL "$pid"
  rm ready
}

idle() {
  close_gate
  "${as[@]}" ./stalls crowd 200 <gate >ready 9>&- &
  local pid=$!
  wait_for ready ready
  rm -f idle.gz
  wall --report=flat --pprof=idle.gz -p "$pid" -t 0.5
  open_gate
  wait "$pid"
  rm ready
  has out '^Not counted: 200 threads that never ran, 10[0-9]\.[0-9]+ s'
  has out '^ +(9[0-9]|100)\.[0-9]+% .* <- in_short_a <- '
  lacks out be_idle
  within "$1: the idle threads" "$(us ';be_idle;pause;\[blocked: p(ause|poll)\]$')" 1e8 5
  profile -i idle.gz
  has err '^Not counted: 200 threads that never ran'
  profile -i idle.gz --idle-threads
  has err '^ +99\.[0-9]% .* <- be_idle <- '
}

secret() {
  [ "$1" = user ] || return 0
  wall -- ./stalls secret 5
  within "totals without access" "$(us '^stalls;\[(blocked|waiting for a CPU)\]$')" "$(timed_us in_sleep)" 5
  lacks folded in_sleep.*blocked
  has err "warning: (9[0-9]|100)% of the waiting has no stack, as .*'stalls'.*; run with sudo"
}

# Of 40 sleeps of 30 ms, a stopped profiler misses those of 0.4 s.  Root loses none.
held_up() {
  before=("${as[@]}")
  rm -f folded
  start --wall --folded=folded -- ./stalls sleeps 40
  kill -STOP "$profiler"
  sleep 0.4
  kill -CONT "$profiler"
  finished 0
  within "$1: all sleeps" "$(us '^stalls;(.*;in_sleep;.*)?\[(blocked|waiting)')" "$(timed_us in_sleep)" 5
  lacks err 'too short or too many'
  if [ "$1" = root ]; then
    lacks err 'held up'
    within "$1: those with a stack" "$(us ';in_sleep;')" "$(timed_us in_sleep)" 5
  else
    between "$1: percent without a stack" "$(share folded '^stalls;\[blocked')" 25 100
    near "$1: percent in the account" "$(word_of_err 'held up' 1 | tr -d %)" "$(share folded '^stalls;\[blocked')" 3
    between "$1: seconds held up" "$(word_of_err 'held up' 17)" 0.35 "$(calc "$(timed_us in_sleep) / 1e6")"
  fi
}

for case in long_waits traps short_waits lifetime rivals hung idle secret held_up; do as_both $case; done
if part "waits for the disk" need_disk; then as_both disk_waits; fi
if part "page faults" need_late_pages; then as_both late_pages; fi

if part "whole CPUs" need_root; then
  # shellcheck disable=SC2016 # It is for the inner shell.
  status_is 0 "${apart[@]}" sh -c './stalls deadlock 0 >ready & until [ -s ready ]; do sleep 0.02; done
    "$0" --wall --folded=folded 2>log & until grep -q ^Starting log; do sleep 0.02; done
    ./stalls long 4; kill $!; wait $!' "$stackprof"
  long_waits_are folded 5
  has folded ';take_left_first;.*\[blocked: futex\] '
  lacks folded '^eu-stackprof;'
  status_is 0 "${apart[@]}" "$stackprof" --wall --short-tasks --folded=folded -- ./stalls long 4
  long_waits_are folded 5
fi

# Far more switches than stacks: the two still share the CPU, and most waits have a stack.  The
# profiler stays off that CPU, where it would cause waits of another kind.
need_storm() { need_root && need_two_cpus; }
if part "a storm of switches" need_storm; then
  as=(taskset -c "$other_cpu")
  compile rally rally.c
  wall -- taskset -c "$cpu" ./rally
  within "two lives" "$(us '^rally;')" 2e6 3
  between "percent of the storm without a stack" "$(share folded '^rally;\[(blocked|waiting)')" 0 15
fi

# A plain run points the way.
profile -- sleep 0.3
has err '^It was mostly blocked; add --wall'
