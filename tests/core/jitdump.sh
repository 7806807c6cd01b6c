#!/bin/bash
# A jitdump gives names, lines and callers, each for the time that its code was there.
# Copyright (C) 2026 The eu-stackprof authors.
# SPDX-License-Identifier: GPL-3.0-or-later

# shellcheck source=common.sh
. "$(dirname "$0")/common.sh"
need_x86_64
compile jitdump jitdump.c
printf '%s\n' prologue 'first loop' 'second loop' >made.txt

for when in late prompt; do
  profile --folded=folded --annotate='*_code' ./jitdump $when
  near "$when: the first at its address" "$(share folded ';first_code$')" 20 3
  near "$when: the second, there and after its move" "$(share folded ';second_code$')" 60 3
  near "$when: its callee" "$(share folded ';framed_code;work')" 20 3
  has out '^ *(9[0-9]|100)\.[0-9]+% \| +2  first loop$'
  has out '^ *(9[0-9]|100)\.[0-9]+% \| +3  second loop$'
  lacks err 'without names|jit-PID'
done
near "whole by its unwind table" "$(share folded '^jitdump;_start;.*;main;framed_code;work')" 20 3

profile --folded=folded ./jitdump damaged
has err 'warning: a jit-PID.dump could not be read to its end'
has err 'in JIT code without names'
lacks folded second_code
equal "files that are left" "$(find . -name 'jit-*.dump' | wc -l)" 3
