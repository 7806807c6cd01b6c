# shellcheck shell=bash
# --wall as root and as a user, under Yama, and in a cgroup that is frozen or left.
# Copyright (C) 2026 The eu-stackprof authors.
# SPDX-License-Identifier: GPL-3.0-or-later

as_user() { run "$1" su user -c "eu-stackprof --wall --folded=$1.folded $2"; }

record() {
  local level group=/sys/fs/cgroup/waiting
  level=$(cat /proc/sys/kernel/perf_event_paranoid)
  echo 2 >/proc/sys/kernel/perf_event_paranoid
  sample root --wall -- stalls long 2
  as_user user '-- /programs/stalls long 2'
  sample root-short --wall -- stalls short 200
  as_user user-short '-- /programs/stalls short 200'

  su user -c 'exec /programs/stalls deadlock 1' >ready &
  until [ -s ready ]; do sleep 0.05; done
  as_user allowed "-p $! -t 0.2"
  echo 1 >/proc/sys/kernel/yama/ptrace_scope
  as_user denied "-p $! -t 0.2"
  echo 0 >/proc/sys/kernel/yama/ptrace_scope
  echo "$level" >/proc/sys/kernel/perf_event_paranoid

  echo +pids >/sys/fs/cgroup/cgroup.subtree_control
  mkdir $group
  echo $! >$group/cgroup.procs
  sample group --wall --cgroup=waiting -t 0.2
  sample delayed --wall --cgroup=waiting --delay=0.1 -t 0.2
  echo 1 >$group/cgroup.freeze
  until grep -q 'frozen 1' $group/cgroup.events; do sleep 0.01; done
  sample frozen --wall --cgroup=waiting -t 0.2
  echo 0 >$group/cgroup.freeze
  kill $!

  sample left --wall --cgroup=waiting &
  started left
  (echo 0 >$group/cgroup.procs && exec stalls long 1) >left.times
  (echo 0 >$group/cgroup.procs && echo 0 >/sys/fs/cgroup/cgroup.procs && exec sleep 2)
  kill -TERM "$(pidof eu-stackprof)"
  wait
}

verify() {
  local who name
  for who in root user; do
    ran $who
    cp $who.out out
    long_waits_are $who.folded 5
    ran $who-short
    cp $who-short.out out
    for name in in_short_a in_short_b; do
      within "$who: $name" "$(samples_in $who-short.folded ";$name;usleep")" "$(timed_us $name)" "$([ $who = root ] && echo 5 || echo 30)"
    done
  done

  # A leaf's caller is in the link register, which a probe does not get.
  has root.folded ';in_mutex;pthread_mutex_lock;[^;]+;\[blocked: futex\] '
  has user.folded ';in_mutex;pthread_mutex_lock;[^;]+;\[blocked: futex\] '

  ran allowed
  within "one side of the deadlock" "$(samples_in allowed.folded ';take_left_first;.*\[blocked: futex\]$')" 2e5 10
  ran denied
  within "three threads without stacks" "$(samples_in denied.folded '^stalls;\[blocked\]$')" 6e5 10
  has err 'ptrace_scope is 1 .*sysctl kernel.yama.ptrace_scope=0'

  ran group
  equal "percent of the cgroup in its deadlock" "$(share group.folded '^stalls;.*\[blocked: futex\]$')" 100.00
  ran delayed
  within "its three threads after a delay" "$(samples_in delayed.folded '^stalls;.*\[blocked: futex\]$')" 6e5 10
  ran frozen
  equal "percent frozen" "$(share frozen.folded '^stalls;.*\[stopped\]$')" 100.00
  ran left
  cp left.times out
  long_waits_are left.folded 5
  between "microseconds of a thread that left" "$(samples_in left.folded '^(sleep|init);')" 0 2e5
}
