# shellcheck shell=bash
# Each instruction on the way through the lazy binder has its true callers.
# Copyright (C) 2026 The eu-stackprof authors.
# SPDX-License-Identifier: GPL-3.0-or-later

record() {
  sample rules -F 19997 -- env LD_BIND_NOT=1 lazy
  sample libdwfl -F 19997 --unwinder=libdwfl -- env LD_BIND_NOT=1 lazy
}

verify() {
  local name
  local right='^lazy;_start;__libc_start_main;libc[^;]*;main;binds(;(labs|ld-linux|_dl_|lazy\+)[^;]*)*'
  for name in rules libdwfl; do
    ran $name
    # The share has no known answer.  It shows that there are enough stacks to judge.
    between "$name: in the binder" "$(share $name.folded "$right;ld-linux")" 50 100
    grep -E ';(binds|labs)' $name.folded | grep -vE "$right [0-9]+$" >wrong || true
    lacks wrong .
  done
}
