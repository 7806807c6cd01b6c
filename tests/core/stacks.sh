#!/bin/bash
# Stacks are whole through every kind of frame, or are marked.
# Copyright (C) 2026 The eu-stackprof authors.
# SPDX-License-Identifier: GPL-3.0-or-later

# shellcheck source=common.sh
. "$(dirname "$0")/common.sh"
need_x86_64
root='^frames;_start;__libc_start_main;[^;]*;main'

# under FUNCTION PATTERN: its tenth of the time has that stack, and none another.
under() {
  near "$1" "$(share folded "$root;$1$2")" 10 1.5
  equal "other stacks of $1" "$(grep -E ";$1[; ]" folded | grep -cvE "$root;$1" || true)" 0
}
check() {
  under via_signal ';.*;handler;leaf$'
  under via_plt '(;abs(@plt)?)?$'
  has folded "$root;via_plt;abs@plt "
  under via_vdso '(;|$)'
  under via_realigned ';leaf$'
  under via_alloca '(;brief)?$'
  under via_recursion "$(printf ';via_recursion%.0s' {1..199});leaf\$"
  under via_framed ';framed;leaf$'
  under via_frameless '(;frameless)?$'
  under via_noreturn ';never_returns;leaf$'

  # Nothing tells who called this one, and a stale frame pointer must not.
  near opaque "$(share folded '^frames;\[unwind failed\];opaque;leaf$')" 10 1.5
  between "all marked" "$(share folded '^frames;\[(unwind|trunc)')" 0 11.5
}

compile frames frames.c -fno-builtin
profile --folded=folded ./frames
check
has err '^Stacks: (8[89]|9[01])\.[0-9]% whole'
has err 'without usable unwind information'

# Under ASan, libdwfl takes over 2 ms for the deep stack, too long for the default rate.
profile -F 199 --unwinder=libdwfl --folded=folded ./frames
check

# Other PLTs: with IBT, and without CFI.
plt_by() {
  compile frames frames.c -fno-builtin -DSECONDS=0.05 "$@"
  profile -F 4000 --folded=folded ./frames
  has folded "$root;via_plt;abs@plt "
  lacks folded 'failed\];(abs|frames\+)'
}
plt_by -fcf-protection -Wl,-z,ibtplt
for linker in lld mold; do
  if part "the PLT of $linker" need ld.$linker; then plt_by -fuse-ld=$linker; fi
done

profile -n 20 --folded=folded ./frames
has folded '^frames;\[truncated\](;via_recursion){20};leaf [0-9]+$'
has err 'had more than 20 callers; try -n 256'
profile --stack-size=2048 --folded=folded ./frames
has folded '^frames;\[truncated\](;via_recursion)+;leaf [0-9]+$'
has err 'deeper than the 2048 bytes copied; try --stack-size=8192'

compile coroutine coroutine.c
profile --folded=folded ./coroutine
between "under the coroutine's root" "$(share folded '^coroutine;(__start_context|libc[^;]*);work')" 95 100
