#!/bin/bash
# Several events in one run, and tracepoints.
# Copyright (C) 2026 The eu-stackprof authors.
# SPDX-License-Identifier: GPL-3.0-or-later

# shellcheck source=common.sh
. "$(dirname "$0")/common.sh"
need setpriv
compile stalls stalls.c -pthread
share_stackprof
chmod 777 .

# count FILE METRIC FUNCTION: of the stacks through that function.
count() {
  "$stackprof" -q -i "$1" --metric="$2" --folded=folded || fail "no metric $2 in $1"
  samples_in folded ";$3(;|$)"
}

# The faults come in bursts, which an ordinary user's buffers hold only with short stacks.
faults=(-e page-faults:period=1 --stack-size=2048)

together() {
  rm -f both.gz cpu.gz faults.gz
  status_is 0 "${as[@]}" "$stackprof" --pprof=cpu.gz -- ./stalls mixed 3000
  status_is 0 "${as[@]}" "$stackprof" "${faults[@]}" --pprof=faults.gz -- ./stalls mixed 3000
  status_is 0 "${as[@]}" "$stackprof" -e cpu-clock "${faults[@]}" --pprof=both.gz --report=flat -- ./stalls mixed 3000
  has out '^ +% +cumulative +self +total +cpu +page-faults$'
  equal "$1: faults while computing" "$(count both.gz page-faults compute)" "$(sed -n 's/^compute //p' out)"
  has out " 0\.[34][0-9]+ +$(samples_in folded ';compute$')  stalls +compute$"
  has out ' 300[0-9]  stalls +touch_pages$'
  within "$1: CPU time beside faults" "$(count both.gz cpu compute)" "$(count cpu.gz cpu compute)" 5
  near "$1: faults beside CPU time" "$(count both.gz page-faults touch_pages)" "$(count faults.gz page-faults touch_pages)" 3
}
as_both together

# Attached, each event has to find its way into the rings.
close_gate
sh -c 'read -r _ <gate; exec ./stalls mixed 1000' 9>&- &
at_gate $!
start "${faults[@]}" -e task-clock -p $! --pprof=attached.gz
open_gate
finished 0
near "faults when attached" "$(count attached.gz page-faults touch_pages)" 1000 10
within "CPU time when attached" "$(count attached.gz cpu compute)" 400 5

# A sum has what all of its inputs have.
profile -i both.gz faults.gz --pprof=sum.gz
has err "the sum leaves out cpu, which 'both.gz' has"
near "summed faults" "$(count sum.gz page-faults touch_pages)" 6000 20

# refused STATUS PATTERN ARGUMENT...: nothing runs, and no file changes.
refused() {
  echo old >kept
  status_is "$1" "${as[@]}" "$stackprof" --folded=kept -o new/folder "${@:3}"
  has err "$2"
  equal "lines of message" "$(wc -l <err)" 1
  equal "the old output" "$(cat kept)" old
  [[ ! -e started && ! -e new ]] || fail "something was made: ${*:3}"
}
as=()
refused 125 "unknown metric 'wall'; the profile has: cpu; record with --wall" --metric=wall -- touch started
refused 1 "unknown metric 'cycles'; the profile has: cpu, page-faults$" --metric=cycles -i both.gz
refused 1 "'faults.gz' counts the event page-faults but 'cpu.gz' counts cpu-clock" -i cpu.gz faults.gz
refused 64 "at most 8 events, and 'i' is one more" -e{a,b,c,d,e,f,g,h,i} -- touch started
refused 125 "'cpu-clock' and 'task-clock' count the same" -e cpu-clock -e task-clock -- touch started
refused 125 "unknown event 'syscalls:sys_enter_nothing'" -e syscalls:sys_enter_nothing -- touch started
refused 125 "bad event 'page-faults:nothing'" -e page-faults:nothing -- touch started
refused 125 'needs the CPU time of user code' --wall -e cpu-clock:k -- touch started

need_tracepoints() {
  need_root
  "$stackprof" --event-list >names
  grep -qx syscalls:sys_enter_write names || skip "no tracepoints for system calls"
}
if part tracepoints need_tracepoints; then
  profile -F 99 -e cpu-clock -e syscalls:sys_enter_write -e context-switches:period=1 --pprof=traced.gz -- ./stalls mixed 1000
  equal "frequent writes" "$(count traced.gz syscalls:sys_enter_write write_often)" 100
  equal "rare writes" "$(count traced.gz syscalls:sys_enter_write write_seldom)" 7
  between "sleeps" "$(count traced.gz context-switches usleep)" 10 12

  profile -e syscalls:sys_enter_write --folded=folded -- ./stalls writes 50000
  equal "a flood of writes" "$(samples_in folded ^)" 50007
  profile -e syscalls:sys_enter_write -- ./stalls writes 93
  has err '^ +93\.0% +93  stalls: write <- write_often <- '

  # While the reader is stopped, stacks are lost but the total is not.
  # shellcheck disable=SC2016 # It is for the inner shell.
  profile -e syscalls:sys_enter_write --folded=folded -- sh -c 'kill -STOP $PPID; ./stalls writes 5000; kill -CONT $PPID'
  equal "all writes despite a loss" "$(samples_in folded ^)" 5007
  between "those without a stack" "$(samples_in folded '^\[unknown\];\[lost\]$')" 1000 5007

  as=("${as_user[@]}")
  refused 125 "unless it is a tracepoint, which takes the permission.*run with sudo" -e syscalls:sys_enter_write -- touch started
  refused 125 "sample the kernel, where 'context-switches' happens.*at most 1" -e context-switches -- touch started
fi
