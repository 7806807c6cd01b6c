# shellcheck shell=bash
# An ordinary user under Debian's perf_event_paranoid of 3, and after the cure.
# Copyright (C) 2026 The eu-stackprof authors.
# SPDX-License-Identifier: GPL-3.0-or-later

record() {
  local level=/proc/sys/kernel/perf_event_paranoid
  cat $level >default
  run refused su user -c 'eu-stackprof -- touch started'
  echo 2 >$level
  run cured su user -c 'eu-stackprof --folded=cured.folded -- /programs/known 0.2'
  run kernel su user -c 'eu-stackprof --kernel -- true'
  run whole su user -c 'eu-stackprof -t 1'
  cat default >$level
}

verify() {
  equal "Debian's default" "$(cat default)" 3
  ran refused 125
  has err 'perf_event_paranoid is 3 and must be at most 2.*sysctl kernel.perf_event_paranoid=2'
  [ ! -e started ] || fail "the command ran all the same"
  ran cured
  has_known_shares cured
  ran kernel 125
  has err 'is 2 and must be at most 1'
  ran whole 1
  has err 'is 2 and must be at most 0'
}
