#!/bin/bash
# Hardware events on other machines, which a preloaded library plays.
# Copyright (C) 2026 The eu-stackprof authors.
# SPDX-License-Identifier: GPL-3.0-or-later

# shellcheck source=common.sh
. "$(dirname "$0")/common.sh"
need_x86_64
need jq nm taskset
compile pmu.so pmu.c -shared -fPIC -D_GNU_SOURCE
compile faults faults.c
compile callers callers.c -fno-optimize-sibling-calls -no-pie
export ASAN_OPTIONS=verify_asan_link_order=0
with_pmu() { LD_PRELOAD=${also:-}:$work/pmu.so profile "$@"; }
often() { samples_in folded ';main;touch_often$'; }
# At period=10 a buffer holds a few milliseconds of full-sized samples, and most of a run of these.
roomy=(--stack-size=512)

# Tasks that move between CPUs, come and go do not look like multiplexing.
compile tasks tasks.c -pthread
for command in ./faults './tasks forks 50 0.2' './tasks threads 8 0.2'; do
  # shellcheck disable=SC2086
  PMU_CLOCK=1 with_pmu -e cycles $command
  lacks err 'counter|lack the event'
done

PMU_SHARED=4 with_pmu -e cycles:period=10 "${roomy[@]}" --folded=folded -o shared taskset -c "$cpu" ./faults
within "scaled count" "$(often)" 150000 1
within "scaled in gprof" "$(self_time "$(stem shared faults)" touch_often)" 150000 1
has err 'a counter for only 25% of the time, so its figures are estimates, scaled up by 4\.0'
lacks err 'poor estimate'

on_both=(sh -c "taskset -c $cpu ./faults; taskset -c $other_cpu ./faults")
if part 'a hybrid processor' need_two_cpus; then
  for small in "$cpu" "$other_cpu"; do
    PMU_SMALL_CPU=$small with_pmu -e cycles:period=10 "${roomy[@]}" --folded=folded "${on_both[@]}"
    within "on the CPUs that have the event" "$(often)" 150000 1
    has err '^1 of the CPUs lack the event, so [2-7][0-9]\.[0-9]% of the time was not sampled'
    lacks err 'a counter for only'
  done

  # The program starts and maps its code on the CPU that lacks the event.
  close_gate
  compile known known.c
  before=(env PMU_CLOCK=1 PMU_SMALL_CPU="$cpu" LD_PRELOAD="$work/pmu.so")
  start -e cycles --folded=folded taskset -c "$cpu" ./known 0.2 gate
  at_gate "$(started_pid)"
  taskset -cp "$other_cpu" "$(started_pid)" >/dev/null
  open_gate
  finished 0
  near "after a move" "$(share folded ';main;first$')" 50 4

  if part "the small cores' own PMU" need_root; then
    mkdir -p devices/cpu_atom
    echo 10 >devices/cpu_atom/type
    echo "$other_cpu" >devices/cpu_atom/cpus
    status_is 0 unshare --mount sh -c 'mount --bind devices /sys/bus/event_source/devices && exec "$@"' sh \
      env PMU_SMALL_CPU="$other_cpu" LD_PRELOAD="$work/pmu.so" "$stackprof" -e cycles:period=10 "${roomy[@]}" --folded=folded "${on_both[@]}"
    within "on both kinds of core" "$(often)" 300000 1
    lacks err 'lack the event'
  fi
fi

# The unit of gmon files keeps rare events, whatever they are called.
export LIBPFM_FORCE_PMU=skl
for event in MEM_INST_RETIRED:SPLIT_LOADS BR_INST_RETIRED:FAR_BRANCH CYCLE_ACTIVITY:STALLS_L3_MISS; do
  with_pmu -f -e $event -o rare ./faults
  within "thousands of $event" "$(self_time "$(stem rare faults)" touch_often)" 150 15
  rm -r rare
done

# Events have one name however they are spelt, and no two have the same.
name_is() {
  with_pmu -e "$1" ./faults
  equal "the name of $1" "$(word_of_err ^Sampled 3)" "$2"
}
name_is skl::Inst_Retired.any_p:period=1000 inst_retired:any_p
name_is INST_RETIRED:ANY_P:c=2 inst_retired:any_p:c=2
unset LIBPFM_FORCE_PMU
name_is r003c r3c
name_is rc5 rc5

# AMD's IBS, with and without the kernel's filter.
PMU_IBS=filter PMU_LOG=log with_pmu -e cycles:precise=1:period=10 "${roomy[@]}" --folded=folded ./faults
within "filtered by the kernel" "$(often)" 150000 1
lacks log '^inherited( build-id)?$'
if part 'IBS without a filter' need_root; then
  PMU_CLOCK=1 PMU_IBS=plain with_pmu -e cycles:precise=1 --folded=folded \
    sh -c './callers; dd if=/dev/zero of=/dev/null bs=1M count=10000'
  between "filtered by us" "$(share folded '^callers;.*;main;job_(big|small);dispatch;spin$')" 90 100
fi

# A precise event's stack is used only while it is still the sampled function's.
compile skid.so skid.c -shared -fPIC
address() { nm -S callers | awk -v name="$1" '$4 == name { print $1, $2 }'; }
with_skid_to() {
  SKID="$(address spin) $(address "$1")" PMU_CLOCK=1 also=$work/skid.so \
    with_pmu -e cycles:precise=2:period=2000000 --stack-size=2048 --bpf=off --folded=folded ./callers
}
with_skid_to spin
between "within a function" "$(share folded ';main;job_(big|small);dispatch;spin$')" 97 100
with_skid_to job_small
between "from another function" "$(share folded '^callers;\[unwind failed\];job_small$')" 97 100
has err 'had left the sampled frame.*leave out :precise'
