#!/bin/bash
# --children takes the descendants that a process has already.
# Copyright (C) 2026 The eu-stackprof authors.
# SPDX-License-Identifier: GPL-3.0-or-later

# shellcheck source=common.sh
. "$(dirname "$0")/common.sh"
need setpriv

compile known known.c
share_stackprof
cp known grandchild

# A parent, with a child and a grandchild that are at the gate.
family() {
  close_gate
  # shellcheck disable=SC2016 # It is for the other shell.
  "${as[@]}" sh -c './known 0.2 gate & echo $! >pids/child; (./grandchild 0.4 gate & echo $! >pids/grandchild; wait) & wait' 9>&- &
  parent=$!
  for name in child grandchild; do
    wait_for pids/$name .
    at_gate "$(cat pids/$name)"
  done
  rm pids/*
}
mkdir -m 777 pids
as=()

family
profile -p "$parent" -t 0.1
has err '^--children adds all descendants\.$'
equal 'the last line' "$(tail -n 1 err)" "Next: $stackprof --children -p $parent -t 0.1"
start -p "$parent" --children --folded=folded
open_gate
finished 0
has err '^Descendants that are sampled too: 3$'
lacks err warning
within 'the child' "$(samples_in folded '^known;')" 200 5
within 'the grandchild' "$(samples_in folded '^grandchild;')" 400 5

# We may be among them ourselves.
# shellcheck disable=SC2016 # It is for the other shell.
status_is 0 sh -c 'sh -c "./known 1 & \"$0\" -p $$ --children -t 0.3; kill \$!"; true' "$stackprof"
has err '% +first \(known\)'

# One that we may not sample is told of, and the rest are sampled.
if part "a child that is not ours" need_root; then
  as=("${as_user[@]}") before=("${as_user[@]}")
  chmod 711 grandchild
  family
  start -p "$parent" --children --folded=pids/folded
  open_gate
  finished 0
  has err "warning: 1 of the descendants .* not sampled; run with sudo"
  within 'the child' "$(samples_in pids/folded '^known;')" 200 5
fi
