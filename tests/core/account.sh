#!/bin/bash
# What was not seen is counted, and the summary says why.
# Copyright (C) 2026 The eu-stackprof authors.
# SPDX-License-Identifier: GPL-3.0-or-later

# shellcheck source=common.sh
. "$(dirname "$0")/common.sh"
need_root
compile known known.c
compile tasks tasks.c -pthread
share_stackprof

# Stopped in the middle for 3 s of the command's CPU time, however busy the machine is.
start -o stopped sh -c './known 3.3; echo yes >over; ./known 0.7'
sleep 0.3
kill -STOP "$profiler"
wait_for over yes
kill -CONT "$profiler"
finished 0
rm over
between lost "$(lost)" 1 3500
within "received and lost" $(($(received) + $(lost))) 3988 5
has err 'warning: [0-9]+ records .* were lost'

# Stopped until the end, so that no record tells of the loss.
stopped_to_the_end() {
  start --folded=folded "$@"
  kill -STOP "$profiler"
  wait_for "/proc/$(started_pid)/status" '^State:.Z'
  kill -CONT "$profiler"
  finished 0
}
before=(taskset -c "$cpu")
stopped_to_the_end ./known 1
within "received and lost at the end" $(($(received) + $(lost))) 997 5
compile old.so oldkernel.c -shared -fPIC -D_GNU_SOURCE
before=(taskset -c "$cpu" env LD_PRELOAD=./old.so ASAN_OPTIONS=verify_asan_link_order=0)
# A small record that still fits would bring the count, so fill the rest with those.
stopped_to_the_end sh -c './known 1; ./tasks trues 300 0'
has err 'more records may have been lost at the end'

# What the kernel's timer skipped is not blamed on the buffers.
compile late.so latetimer.c -shared -fPIC
status_is 0 taskset -c "$cpu" env LD_PRELOAD=./late.so ASAN_OPTIONS=verify_asan_link_order=0 \
  "$stackprof" -o late --pprof=late.pb.gz ./known 0.2
equal "lost to a late timer" "$(lost)" 0
between skipped "$(awk '/^The kernel skipped/ { print $4 }' err)" 1000 1200
lacks err 'were lost'
for saved in late late.pb.gz; do
  profile -i $saved --report=flat
  has out ' 1[01][0-9]{2} samples that the kernel skipped'
done

# Time that no sample stands for is blamed on the timer only if switches are too few.
compile overcharge.so overcharge.c -shared -fPIC
compile rally rally.c
overcharged() {
  status_is 0 env LD_PRELOAD=./overcharge.so ASAN_OPTIONS=verify_asan_link_order=0 \
    "$stackprof" --kernel taskset -c "$cpu" "$@"
}
overcharged ./known 0.2
near "missed by the timer" "$(word_of_err '^The kernel.s timer missed.*lower -F' 5)" 0.3 0.03
lacks err 'context switches'
overcharged ./rally
lacks err 'timer missed'
within "microseconds between switches" "$(word_of_err 'in context switches' '(NF - 4)')" \
  "$(calc "1e6 * ($(word_of_err ^Sampled 6) - 0.3) / $(word_of_err ^switches: 2)")" 20

# The record of the second plugin is lost, and it replaces the first.
compile host plugin.c -ldl
compile a.so plugin.c -shared -fPIC -DPLUGIN=plugin_a
compile b.so plugin.c -shared -fPIC -DPLUGIN=plugin_b
before=(taskset -c "$cpu")
start -F 4000 -n 64 -o plugins ./host 1.6
wait_for out 0x
sleep 0.05
kill -STOP "$profiler"
until [ "$(wc -l <out)" = 2 ]; do sleep 0.02; done
kill -CONT "$profiler"
finished 0
between "the first plugin" "$(self_time "$(stem plugins a.so)" plugin_a)" 0 0.41
between "the second plugin" "$(self_time "$(stem plugins b.so)" plugin_b)" 0.9 1.26

# Each thread runs for about twenty periods.
profile --kernel -F 4000 -n 32 -o crowd ./tasks threads 1000 5
due=$(awk '/^Sampled/ { print $6 * 4000 }' err)
between "percent kept of 1000 threads" "$(calc "100 * $(received) / $due")" 90 101

# They are born within one of our sleeps.
profile --folded=folded ./tasks burst 1000 3
between "percent lost of a sudden crowd" "$(calc "100 * $(lost) / $(received)")" 0 5

compile waits waits.c
profile ./waits
has err '^Sampled 0\.1[3-6] s of the 0\.1[5-7] s of CPU time used in [0-9.]+ s elapsed\.$'
has err 'on a CPU for only ([0-9]|1[01])% of the time'

# A child that nobody waits for is sampled, but is not in the command's CPU time.
# With a /proc/stat that blames the host for as much, it looks like stolen time.
# The arguments are the machine's busy and stolen ticks.
with_stolen_ticks() {
  echo 'cpu  1 1 1 1 1 1 1 7 0 0' >stat
  status_is 0 unshare --mount sh -c 'mount --bind stat /proc/stat && exec "$@"' sh "$stackprof" \
    sh -c "(./known 0.2 &) | cat; ./known 1; echo 'cpu  $((1 + $1)) 1 1 1 1 1 1 $((7 + $2)) 0 0' >stat"
}
with_stolen_ticks 6400 45
within "CPU time with an orphan" "$(awk '/^Sampled/ { print $6 }' err)" 1.2 5
lacks err 'too high'
with_stolen_ticks 120 45
within "CPU time without the stolen" "$(awk '/^Sampled/ { print $6 }' err)" 1 5
near "the excess" "$(sed -nE 's/^Times are about ([0-9]+)% too high, as the host.*/\1/p' err)" 20 5

profile dd if=/dev/zero of=/dev/null bs=1M count=20000
has err 'spent .*in the kernel.*add --kernel'
profile -F 99 ./tasks forks 200 0.4
has err 'add --short-tasks'

profile -q -F 1 -o empty true
has err '^eu-stackprof: warning: no samples: .*raise -F'
empty "files of an empty profile" "$(ls empty)"
profile -q -e context-switches:u:period=1 sleep 0.01
has err 'no samples: .*add --kernel'

cp known setuid
chown 54321 setuid
chmod u+s setuid
need_set_uid() { findmnt -no OPTIONS -T . | grep -qv nosuid || skip "nosuid; set TMPDIR"; }
if part set-uid need_set_uid; then
  profile -q ./setuid 0.4
  has err "stopped sampling at the exec of 'setuid', which is set-uid.*--short-tasks"
  status_is 0 "${apart[@]}" "$stackprof" -F 4000 --short-tasks -o cured ./setuid 1
  seconds_are cured setuid first 0.5
fi
