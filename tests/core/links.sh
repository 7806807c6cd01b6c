#!/bin/bash
# A file that DWARF names is read if it is the right one, and no FIFO is opened.
# Copyright (C) 2026 The eu-stackprof authors.
# SPDX-License-Identifier: GPL-3.0-or-later

# shellcheck source=common.sh
. "$(dirname "$0")/common.sh"
need objcopy dwz

# run PROGRAM: to wait for a FIFO is to fail.
run() {
  status_is 0 timeout -s KILL 20 "$stackprof" --inlines --folded=folded --mixed "./$1" 0.2
  has folded ';main'
}
has_inlines() {
  run "$1"
  near "inlined, in $1" "$(share folded ';main;first;burn$')" 50 5
  lacks err 'no source lines'
}
lacks_part() {
  run "$1"
  has err "no source lines for .*$1: part of its DWARF is in '.*$2'"
  equal warnings "$(grep -c 'no source lines' err)" 1
  lacks folded ';burn'
}

compile known known.c
compile other known.c -include stdio.h -fno-eliminate-unused-debug-types

# share_dwarf NAME PROGRAM [FLAG]: copy it to NAME, with DWARF in NAME.shared.
share_dwarf() {
  cp "$2" "$1"
  cp "$2" partner
  dwz "${@:3}" -m "$1.shared" -M "$work/$1.shared" "$1" partner
}

for kind in gnu:.gnu_debugaltlink: standard:.debug_sup:-5; do
  IFS=: read -r name section flag <<<"$kind"
  share_dwarf "$name" other ${flag:+"$flag"}
  mv "$name.shared" other.shared
  share_dwarf "$name" known ${flag:+"$flag"}
  readelf -SW "$name" >sections
  has sections " $section "
  mv "$name.shared" right.shared

  mkfifo "$name.shared"
  lacks_part "$name" "$name.shared"
  mv other.shared "$name.shared"
  lacks_part "$name" "$name.shared"
  mv right.shared "$name.shared"
  has_inlines "$name"
done

# The shared file has a link of its own, behind which it says its names are.
mkfifo fifo
printf '%s\0%s' "$work/fifo" 01234567890123456789 >altlink
objcopy --dump-section .debug_abbrev=abbrev gnu.shared
sed -i 's/\x03\x0e/\x03\x1d/g' abbrev
objcopy --update-section .debug_abbrev=abbrev --add-section .gnu_debugaltlink=altlink gnu.shared
run gnu
lacks err 'no source lines'
lacks folded ';burn'

# libdw never sees the file's own names of sections, such as this one for name 0.
cp known misnamed
offset=$(readelf -SW known | sed 's/^.*\] //' | awk '$1 == ".shstrtab" { print "0x" $4 }')
printf '.gnu_debugaltlink\0' | dd of=misnamed bs=1 seek=$((offset)) conv=notrunc status=none
has_inlines misnamed

# Split DWARF is looked for under several names.
compile split known.c -gsplit-dwarf
dwo=$(echo split*.dwo)
rm "$dwo"
mkfifo "$dwo" split.dwp
run split
has err "its split DWARF, '.*$dwo', is missing"
has out 'burn\.h:[0-9]+'
