# shellcheck shell=bash
# --cgroup sees the processes of a group and of those below it, and no others.
# Copyright (C) 2026 The eu-stackprof authors.
# SPDX-License-Identifier: GPL-3.0-or-later

record() {
  local group=/sys/fs/cgroup/system.slice/work.service
  mkdir -p $group/inner
  cp /programs/known /tmp/outsider
  cp /programs/known /tmp/nested
  sample fresh --cgroup=system.slice/work.service -t 0.01
  echo +pids | tee /sys/fs/cgroup/{,system.slice/}cgroup.subtree_control
  sample group --cgroup=system.slice/work.service &
  started group
  (echo 0 >$group/cgroup.procs && exec known 0.2)
  /tmp/outsider 0.1
  (echo 0 >$group/inner/cgroup.procs && exec taskset 2 /tmp/nested 0.1)
  kill -TERM "$(pidof eu-stackprof)" || true
  wait
  sample missing --cgroup=no.such.slice -t 1
}

verify() {
  ran group
  lacks group.folded '^outsider;'
  grep '^known;' group.folded >known.folded
  has_known_shares known
  within 'samples in the group' "$(samples_in group.folded '^known;_start;')" 200 10
  within 'samples below it' "$(samples_in group.folded '^nested;_start;')" 100 10
  near 'CPU time used' "$(sed -n 's/^Sampled .* of the \([0-9.]*\) s .*/\1/p' err)" 0.3 0.05

  ran fresh 1
  has err 'enable some controller'
  ran missing 1
  has err "there is no cgroup 'no.such.slice'"
}
