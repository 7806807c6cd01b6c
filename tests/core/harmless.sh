#!/bin/bash
# We ask the kernel for nothing that slows the program or misleads other profilers.
# Copyright (C) 2026 The eu-stackprof authors.
# SPDX-License-Identifier: GPL-3.0-or-later

# shellcheck source=common.sh
. "$(dirname "$0")/common.sh"
compile pmu.so pmu.c -shared -fPIC -D_GNU_SOURCE
compile tasks tasks.c -pthread
compile known known.c
export PMU_LOG=$work/log ASAN_OPTIONS=verify_asan_link_order=0
before=(env LD_PRELOAD="$work/pmu.so")

# The kernel hands a running timer from one task of a family to the next, unless
# samples read the count or a task has an event that is not inherited.
switches_are_free() {
  has log '^inherited'
  lacks log 'read|^pinned'
  rm log
}
status_is 0 "${before[@]}" "$stackprof" --folded=folded ./tasks forks 4 0.4
between "under work" "$(share folded ';main;.*work$')" 97 100
switches_are_free

close_gate
./tasks threads 4 0.4 gate >said 9>&- &
wait_for said ready
start -p $!
open_gate
finished 0
switches_are_free

# What we weigh is taken from the share of a program that has rivals for its CPU.  So
# we weigh little for one thread, also after a crowd has gone.
# shellcheck disable=SC2016 # The command's shell expands it.
weigh='./known 0.3; cut -d " " -f 19 /proc/$PPID/stat'
profile sh -c "$weigh; ./tasks threads 1000 0.2 >/dev/null; $weigh"
between "nice for one thread" "$(head -n 1 out)" $(($(nice) - 10)) "$(nice)"
between "nice after a crowd" "$(tail -n 1 out)" $(($(nice) - 10)) "$(nice)"

# We weigh more for a crowd, for a program that does, and once a ring has been full.
if part 'a higher priority' need_root; then
  profile sh -c "mkfifo hold; ./tasks threads 1000 0 hold | { read -r _; $weigh; } 9>hold"
  between "nice in a crowd" "$(cat out)" -20 $(($(nice) - 12))
  profile nice -n -10 sh -c "$weigh"
  between "nice beside a heavy program" "$(cat out)" -20 $(($(nice) - 12))
  profile --folded=folded sh -c "kill -STOP \$PPID; taskset -c $cpu ./known 0.8; kill -CONT \$PPID; $weigh"
  equal "nice after a loss" "$(cat out)" -20
fi

# Before Linux 7.3 one event's wish for build-ids can flag the records of all.
status_is 0 setarch --uname-2.6 "${before[@]}" "$stackprof" -o old ./known 0.4
has log '^inherited'
lacks log build-id
seconds_are old known first 0.2
