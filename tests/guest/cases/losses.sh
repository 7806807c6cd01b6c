# shellcheck shell=bash
# Samples lost while the profiler is stopped are counted, also at the very end.
# Copyright (C) 2026 The eu-stackprof authors.
# SPDX-License-Identifier: GPL-3.0-or-later

record() {
  # shellcheck disable=SC2016 # The inner shell expands them.
  local script='kill -STOP $PPID; known 0.3; kill -CONT $PPID; "$@"'
  sample middle -F 9973 --stack-size=65528 -- sh -c "$script" - known 0.01
  sample end -F 9973 --stack-size=65528 -- sh -c "$script"
}

verify() {
  for name in middle end; do
    ran $name
    has err 'records .* were lost'
    between "$name: lost" "$(total lost)" 2000 3300
    equal "$name: samples kept" "$(samples_in $name.folded ^)" "$(total received)"
  done
  within 'received and lost' $(($(total received) + $(total lost))) 3000 10
}
