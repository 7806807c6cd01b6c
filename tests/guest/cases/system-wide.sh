# shellcheck shell=bash
# The whole system: a program that was running already, and one that starts later.
# Copyright (C) 2026 The eu-stackprof authors.
# SPDX-License-Identifier: GPL-3.0-or-later

record() {
  rm -f /tmp/gate
  mkfifo /tmp/gate
  cp /programs/known /tmp/later
  known 0.2 /tmp/gate &
  local earlier=$!
  exec 3>/tmp/gate
  sample all 3>&- &
  started all
  exec 3>&-
  wait $earlier
  taskset 2 /tmp/later 0.2
  kill -TERM "$(pidof eu-stackprof)"
  wait
}

verify() {
  ran all
  has err '^Starting stack profile collection systemwide$'
  equal lost "$(total lost)" 0
  for name in known later; do
    grep "^$name;" all.folded >"$name.folded"
    has_known_shares "$name"
    within "samples of $name" "$(samples_in "$name.folded" "^$name;_start;")" 200 10
  done
}
