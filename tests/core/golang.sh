#!/bin/bash
# Go has names, inlined calls and whole stacks, however it was linked and stripped.
# Copyright (C) 2026 The eu-stackprof authors.
# SPDX-License-Identifier: GPL-3.0-or-later

# shellcheck source=common.sh
. "$(dirname "$0")/common.sh"
need go
need_x86_64

# TEST_GOS may list the go commands of other versions.
read -r -a gos <<<"go ${TEST_GOS:-}"
export GOCACHE=${GOCACHE:-$work/cache} GOTOOLCHAIN=local CGO_ENABLED=1 CC=gcc

# check GO LINKER_FLAG.  Only the linker is asked for a PIE, which spares compiling the runtime.
check() {
  "$1" build -ldflags="-s -w -buildmode=pie -extldflags=$2" -o cgo "$programs/cgo.go"
  profile --folded=folded ./cgo
  between "$("$1" version), $2" "$(share folded '^cgo;runtime.goexit;runtime.main;main.main;main.hot$')" 90 100
}

for go in "${gos[@]}"; do
  check "$go" -fuse-ld=bfd
  profile --inlines --folded=folded ./cgo
  between inlined "$(share folded ';main.main;main.hot;main.step$')" 50 100
  # It leaves zeros where the dynamic linker will put pointers.
  if part "Go linked by lld" need ld.lld; then check "$go" -fuse-ld=lld; fi

  "$go" build -o switches "$programs/switches.go"
  GOMAXPROCS=1 profile --folded=folded ./switches
  for stack in 'clock;time.Now;(.*;)?time.now' \
    'system;runtime.ReadMemStats;(runtime.(stop|start)TheWorld;)?runtime.systemstack;' \
    'foreign;.*runtime.cgocall;runtime.asmcgocall;.*in_c' "deep$(printf ';main.descend%.0s' {0..20})\$"; do
    between "$stack" "$(share folded "^switches;runtime.goexit;runtime.main;main.main;main.$stack")" 10 22
  done
  has folded ';main.main;main.faulty;main.crash;runtime.sigpanic;.*;main.descend '
  has folded '^switches;runtime.goexit;.*runtime.gcBgMarkWorker;runtime.systemstack;'
  between marked "$(share folded '^switches;(.*;)?\[(unwind|trunc)')" 0 2
done
