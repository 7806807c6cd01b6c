#!/bin/bash
# A file that is known by its inode gets the right names or none.
# Copyright (C) 2026 The eu-stackprof authors.
# SPDX-License-Identifier: GPL-3.0-or-later

# shellcheck source=common.sh
. "$(dirname "$0")/common.sh"
need setarch
before=(setarch --uname-2.6)

# Two builds that differ only in a name, with the same size and mtime.
twins() {
  compile one known.c "$@"
  compile two known.c -Dfirst=other "$@"
  truncate -s 1M one two
  touch -d 2020-01-01 one two
}

# late EARLY LATE: with a copy of "one" as prog, run the first commands in the
# profiler's sight, and the others while it is stopped.
late() {
  rm -f prog stage
  cp -p one prog
  close_gate
  start --folded=folded sh -c "$1; echo early >stage; cat gate; $2; echo late >stage"
  wait_for stage early
  sleep 0.5
  kill -STOP "$profiler"
  open_gate
  wait_for stage late
  kill -CONT "$profiler"
  finished 0
}
named() { lacks err 'gone, changed or unreadable'; }
nameless() {
  has err "gone, changed or unreadable.* $work/prog"
  has folded ';\[prog\] [0-9]+$'
}

for id in none sha1; do
  twins -Wl,--build-id=$id

  for change in 'rm prog' 'mv prog moved' 'rm prog; cp two prog'; do
    late './prog 0.3' "./prog 0.05; $change"
    named
    has folded ';main;first '
    lacks folded ';other'
  done

  # The inode that we hold has run with other contents.
  late './prog 0.3' 'cp two prog; ./prog 0.05; rm prog'
  nameless

  # What is in the inode now is not what ran, whatever its mtime says.
  late true './prog 0.05; cp -p two prog'
  nameless
  lacks folded ';other'
done

late './prog 0.3' 'cp -p two prog; ./prog 0.05; rm prog'
nameless
late './prog 0.3; cp -p two prog; ./prog 0.3' true
near "the second build" "$(share folded ';main;other$')" 25 5
