#!/bin/bash
# Fill the folder $1 with small libraries that have each kind of DWARF.
# Copyright (C) 2026 The eu-stackprof authors.
# SPDX-License-Identifier: GPL-3.0-or-later

set -eu
source=$(realpath "$(dirname "$0")/../programs/inline.cc")
seeds=$(realpath "$1")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

# seed NAME COMPILER FLAG...
seed() {
  "$2" -O2 -g -fPIC -fno-asynchronous-unwind-tables "${@:3}" -c "$source" -o unit.o
  gcc -shared -nostdlib -Wl,-z,noseparate-code,-z,norelro,-z,max-page-size=16 unit.o -o "$seeds/$1"
}

# embed NAME FILE: give that seed the sections of the split FILE.
embed() {
  local section
  for section in $(readelf -SW "$2" | grep -oE '\.debug_[a-z_.]+'); do
    objcopy --dump-section "$section=section" "$2" unused
    objcopy --add-section "$section=section" "$seeds/$1"
  done
}

for compiler in gcc clang; do
  for version in 4 5; do
    name=$compiler-$version
    seed "$name" $compiler -gdwarf-$version
    seed "$name-dwo" $compiler -gdwarf-$version -gsplit-dwarf
    cp "$seeds/$name-dwo" "$seeds/$name-dwp"
    embed "$name-dwo" unit.dwo
    llvm-dwp-14 unit.dwo -o unit.dwp
    embed "$name-dwp" unit.dwp
  done
done
seed inlining clang -gdwarf-4 -gsplit-dwarf -fsplit-dwarf-inlining
for method in zlib zlib-gnu zstd; do
  objcopy --compress-debug-sections=$method "$seeds/gcc-5" "$seeds/$method"
done
