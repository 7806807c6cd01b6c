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

  ran switches
  between 'whole stacks' "$(whole_stacks)" 97 100
  for stack in 'clock;time.Now;time.now' 'system;runtime.ReadMemStats;runtime.systemstack;' \
    'foreign;.*runtime.asmcgocall;.*in_c' "deep$(printf ';main.descend%.0s' {0..20})\$"; do
    between "$stack" "$(share switches.folded "^switches;runtime.goexit;runtime.main;main.main;main.$stack")" 10 30
  done
}
