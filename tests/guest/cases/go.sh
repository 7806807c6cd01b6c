# shellcheck shell=bash
# Go keeps its own table of frames.
# Copyright (C) 2026 The eu-stackprof authors.
# SPDX-License-Identifier: GPL-3.0-or-later

record() {
  sample go -- timeout -s KILL 1 hot-go
  GOMAXPROCS=1 sample switches -- switches
}

verify() {
  ran go 137
  near heavy "$(share go.folded '^hot-go;runtime.goexit;runtime.main;main.main;main.heavy$')" 75 5
  near light "$(share go.folded '^hot-go;runtime.goexit;runtime.main;main.main;main.light$')" 25 5

  # The kernel follows frame pointers only upwards here, and so seldom to another stack.
  ran switches
  grep -vE '^switches;(\[|runtime\.(mcall|morestack|mstart|rt0_go|sigtramp))' switches.folded >whole
  lacks whole '^switches;runtime.(systemstack|asmcgocall)'
  for row in time.now:clock readmemstats_m:system in_c:foreign 'descend;main.descend:deep'; do
    has switches.folded "${row%:*}"
    grep "${row%:*}" switches.folded | grep -E ';main.main;' | grep -v ";main.main;main.${row#*:};" >wrong || true
    lacks wrong .
  done
  between 'past the copy' "$(share switches.folded "$(printf ';main.descend%.0s' {0..9})")" 8 30
}
