#!/bin/bash
# Threads and processes are each counted once, however they come and go.
# Copyright (C) 2026 The eu-stackprof authors.
# SPDX-License-Identifier: GPL-3.0-or-later

# shellcheck source=common.sh
. "$(dirname "$0")/common.sh"
compile tasks tasks.c -pthread
compile known known.c
share_stackprof

# attached FOLDER MANNER COUNT SECONDS [OPTION...]
attached() {
  close_gate
  ./tasks "$2" "$3" "$4" gate >said 9>&- &
  if [ "$2" = forks ]; then at_gate $!; else wait_for said ready; fi
  start -F 4000 -o "$1" -p $! "${@:5}"
  if [ "$2" = births ]; then wait_for said born; fi
  open_gate
  finished 0
  rm said
  seconds_are "$1" tasks work "$4" 6
}

# The main thread has exited in these.
attached threads threads 4 1 --threads --folded=folded
between "by thread name" "$(share folded '^worker;.*;worker;work$')" 97 100
before=(prlimit --nofile=64:4096)
attached descriptors threads 100 2
before=(env LD_PRELOAD=./old.so ASAN_OPTIONS=verify_asan_link_order=0)
compile old.so oldkernel.c -shared -fPIC -D_GNU_SOURCE
attached old-kernel threads 4 0.8
before=()
attached births births 200 4
attached prefork forks 8 1

close_gate
./tasks threads 100 0 gate >said 9>&- &
wait_for said ready
status_is 1 prlimit --nofile=64:64 "$stackprof" -p $!
has err "raise 'ulimit -n' to at least [0-9]{3}"
open_gate

profile -o forks ./tasks forks 10 1
seconds_are forks tasks work 1
profile -o vforks ./tasks vforks 5 0.5
seconds_are vforks tasks work 0.5

# The two programs lie at one address.
compile fixed-tasks tasks.c -pthread -no-pie
compile fixed-known known.c -no-pie
profile -o exec ./fixed-tasks exec 1 0.4 ./fixed-known 0.6
seconds_are exec fixed-tasks work 0.4
seconds_are exec fixed-known first 0.3

if part 'a PID namespace' need_root; then
  profile -o nested "${apart[@]}" ./known 0.6
  seconds_are nested known first 0.3
fi

profile -o crowd sh -c './tasks trues 2000 0; ./known 0.6'
seconds_are crowd known first 0.3
equal lost "$(lost)" 0

# A parent keeps its samples among short children, on old kernels too.
for preload in '' ./old.so; do
  LD_PRELOAD=$preload ASAN_OPTIONS=verify_asan_link_order=0 profile -f -o parent taskset -c "$cpu" ./tasks parent 1000 0.6
  seconds_are parent tasks work "$(cat out)" 15
done

# So does a thread among short siblings.
profile -o sibling taskset -c "$cpu" ./tasks sibling 2000 0.8
seconds_are sibling tasks work "$(cat out)" 15

# An ordinary user, with little locked memory.
need_usual_paranoia() {
  need_root
  [ "$(cat /proc/sys/kernel/perf_event_paranoid)" = 2 ] ||
    skip "needs 'sysctl kernel.perf_event_paranoid=2'"
}
if part 'an ordinary user' need_usual_paranoia; then
  mkdir -m 777 user
  status_is 0 prlimit --memlock=65536 "${as_user[@]}" "$stackprof" -o user/own ./known 0.6
  seconds_are user/own known first 0.3
  status_is 0 "${as_user[@]}" "$stackprof" -o user/memory -n 32 ./tasks memfd 0 0 ./known 0.6
  seconds_are user/memory memfd:hidden first 0.3

  status_is 1 "${apart[@]}" "${as_user[@]}" "$stackprof" -t 0.1
  has err 'perf_event_paranoid is 2 and must be at most 0; run with sudo'
  status_is 125 "${as_user[@]}" "$stackprof" --kernel true
  has err 'must be at most 1'
  status_is 1 "${as_user[@]}" "$stackprof" -p $$
  has err "another user's"
fi
