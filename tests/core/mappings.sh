#!/bin/bash
# Code that is not mapped plainly keeps its names, and gets no other code's.
# Copyright (C) 2026 The eu-stackprof authors.
# SPDX-License-Identifier: GPL-3.0-or-later

# shellcheck source=common.sh
. "$(dirname "$0")/common.sh"
need python3 jq
need_x86_64
share_stackprof
chmod 777 .

compile mappings mappings.c -fno-optimize-sibling-calls
compile fixed mappings.c -fno-optimize-sibling-calls -no-pie -Wl,-z,noseparate-code

# Each of these leaves the samples of a command in "folded".
launched() {
  rm -f folded
  status_is 0 "${as[@]}" "$stackprof" --folded=folded "${options[@]}" -- "$@"
}
attached() {
  close_gate
  rm -f folded
  GATE=gate "${as[@]}" "$@" 9>&- &
  at_gate $!
  before=("${as[@]}")
  start --folded=folded "${options[@]}" -p $!
  open_gate
  finished 0
}
options=()

# most PATTERN: the time that programs take to start is small, but not nothing.
most() { between "$1" "$(share folded "$1")" 90 100; }

moved() {
  launched ./fixed memfd
  most '^fixed;_start;.*;main;inner'
  attached ./fixed memfd
  most '^fixed;_start;.*;main;inner'
  launched ./mappings jit close
  rm "$(cat out)"
  most ';main;.*repeat;compiled$'
}
as_both moved
as=()

launched ./mappings mremap
most '^mappings;_start;.*;main;inner'
options=(-o whole)
attached ./mappings whole
options=()
most '^mappings;_start;.*;main;inner'
equal programs "$(jq -r 'select(.program).mainfile' whole/*.json)" "$work/mappings"

# Only a page that is as in the file is taken for it.
launched ./mappings patched
near unchanged "$(share folded ';main;inner')" 50 8
lacks folded ';other'

# library NAME: one whose entry point has that name.
library() {
  gcc -O1 -g -shared -nostdlib -Wl,-z,separate-code,-e,"$1" -x c -o "$1.so" - \
    <<<"void $1 (volatile int count) { while (count--); } void last (void) { }"
}
library entry
launched ./mappings reuse ./entry.so
most ';\[jit\]$'
lacks folded entry

library one
library two
both_are_named() {
  near one "$(share folded ';main;repeat;one$')" 50 8
  near two "$(share folded ';main;repeat;two$')" 50 8
}
for style in zip64 prefixed plain; do
  mapfile -t offsets < <(python3 "$programs/pack.py" $style app.apk one.so two.so)
  how=launched
  if [ $style = prefixed ]; then how=attached; fi
  if [ $style = plain ]; then options=(-o packed --pprof=saved); fi
  $how ./mappings zip app.apk "${offsets[@]}"
  both_are_named
done
cmp "$(stem packed 'app.apk!/lib/two.so').exe" two.so
seconds_are packed two.so two 0.15 15
profile -i saved --folded=again
cmp folded again
profile -a -i saved
has out 'function: two'
lacks err 'no code'
