# shellcheck shell=bash
# A CPU that is offline, or that comes online during a run.
# Copyright (C) 2026 The eu-stackprof authors.
# SPDX-License-Identifier: GPL-3.0-or-later

record() {
  local switch=/sys/devices/system/cpu/cpu1/online
  echo 0 >$switch
  sample command -- known 0.2
  sample whole --short-tasks -- known 0.2
  sample follows -- sh -c "echo 1 >$switch; taskset 2 known 0.2"
  echo 0 >$switch
  sample misses --short-tasks -- sh -c "echo 1 >$switch; taskset 2 known 0.05"
  sample blinks --short-tasks -- sh -c "echo 0 >$switch; echo 1 >$switch; taskset 2 known 0.1"
}

verify() {
  for name in command whole follows; do
    ran $name
    lacks err offline
    within "$name: samples" "$(samples_in $name.folded '^known;_start;')" 200 10
  done
  for name in misses blinks; do
    ran $name
    has err 'CPUs went offline or online during the run'
  done
}
