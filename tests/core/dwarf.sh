#!/bin/bash
# DWARF is read however it is compressed or split, and damage costs one warning.
# Copyright (C) 2026 The eu-stackprof authors.
# SPDX-License-Identifier: GPL-3.0-or-later

# shellcheck source=common.sh
. "$(dirname "$0")/common.sh"
need objcopy dwp

# Its time is in a call that is inlined in another unit than main's.
cp "$programs"/{known.c,burn.h} .
echo 'int known (int, char **); int main (int count, char **words) { return known (count, words); }' >main.c

# build FOLDER COMPILER FLAG...: make FOLDER/prog.
build() {
  mkdir "$1"
  (cd "$1" && "$2" -O2 -g "${@:3}" -c ../main.c && "$2" -O2 -g "${@:3}" -Dmain=known -c ../known.c &&
    "$2" main.o known.o -o prog)
}

# To wait for a FIFO is to fail.
run() { status_is 0 timeout -s KILL 20 "$stackprof" --inlines --folded=folded "$@" 0.06; }
has_inlines() {
  run "$@"
  between "inlined, by $*" "$(share folded ';(first|second|third);burn(;|$)')" 85 100
  lacks err 'DWARF'
}
# warns PATTERN ARGUMENT...
warns() {
  run --mixed "${@:2}"
  has err "$1"
  equal warnings "$(grep -c DWARF err)" 1
  has folded ';first'
  lacks folded ';burn'
}

# spoil FILE SECTION OFFSET: overwrite four bytes.
spoil() {
  local start
  start=$(readelf -SW "$1" 2>/dev/null | sed 's/^.*\] //' | awk -v name="$2" '$1 == name { print "0x" $4 }')
  printf '\377\377\377\177' | dd of="$1" bs=1 seek=$((start + $3)) conv=notrunc status=none
}

# rewrite FILE SECTION COMMAND...: pass the section through that.
rewrite() {
  objcopy --dump-section "$2=section" "$1" unused
  "${@:3}" <section >rewritten
  objcopy --update-section "$2=rewritten" "$1"
}
zeroed() { tr '\1-\377' '\0'; }
halved() { head -c $(($(stat -c %s section) / 2)); }
# is_damaged FILE ARGUMENT...
is_damaged() {
  run "${@:2}"
  has err "the DWARF in '.*$1' is damaged"
  equal warnings "$(grep -c DWARF err)" 1
}

# Only .debug_frame leads out of these functions.
build zstd gcc -fno-asynchronous-unwind-tables
cp zstd/prog plain
need_zstd() { objcopy --compress-debug-sections=zstd zstd/prog || skip "objcopy has no zstd"; }
if part zstd need_zstd; then
  readelf -tW zstd/prog | grep -A3 '\.debug_frame' >sections
  has sections ZSTD
  has_inlines zstd/prog
  between "whole stacks" "$(share folded '^prog;_start;.*;known;(first|second|third);')" 85 100
  spoil zstd/prog .debug_info 24
  warns "the DWARF in '.*zstd/prog' is damaged" zstd/prog
fi
objcopy --only-keep-debug plain cut.debug
objcopy --strip-debug --add-gnu-debuglink=cut.debug plain cut
truncate -s -100 cut.debug
warns "the DWARF in '.*cut.debug' is damaged" ./cut
for size in 700 100 0; do
  truncate -s $size cut.debug
  is_damaged cut.debug ./cut
done
objcopy --only-keep-debug plain cut.debug
rewrite cut.debug .debug_frame zeroed
is_damaged cut.debug ./cut
cp plain blank
rewrite blank .debug_str zeroed
warns "the DWARF in '.*blank' is damaged" ./blank
lacks folded unnamed
spoil plain .debug_info 4
warns "the DWARF in '.*plain' is damaged" ./plain

build 5 gcc -gdwarf-5 -gsplit-dwarf
has_inlines 5/prog
cp 5/known.dwo whole.dwo
for harm in halved zeroed; do
  rewrite 5/known.dwo .debug_rnglists.dwo $harm
  is_damaged known.dwo 5/prog
  cp whole.dwo 5/known.dwo
done
objcopy --remove-section=.debug_rnglists.dwo 5/known.dwo
is_damaged known.dwo 5/prog
build 4 gcc -gdwarf-4 -gsplit-dwarf
mv 4 moved
has_inlines moved/prog

(cd moved && dwp main.dwo known.dwo -o prog.dwp && rm ./*.dwo)
has_inlines moved/prog
mkdir store
mv moved/prog.dwp store
has_inlines --debuginfo-path=store moved/prog
spoil store/prog.dwp .debug_cu_index 12
warns "the DWARF in 'store/prog.dwp' is damaged" --debuginfo-path=store moved/prog

(cd 5 && gcc -O1 -g -gsplit-dwarf -c ../known.c)
warns "its split DWARF, '.*5/known.dwo', is of another build" 5/prog
rm 5/*.dwo
warns "its split DWARF, '.*5/[a-z]*.dwo', is missing.*--debuginfo-path" 5/prog
has out 'burn\.h:[0-9]+'

if part "LLVM's split DWARF" need clang llvm-dwp-14; then
  build packed clang -gdwarf-5 -gsplit-dwarf
  (cd packed && llvm-dwp-14 main.dwo known.dwo -o prog.dwp && rm ./*.dwo)
  has_inlines packed/prog

  # As rustc writes it, with calls in the skeleton too.
  build inlining clang -gdwarf-4 -gsplit-dwarf -fsplit-dwarf-inlining
  has_inlines --mixed inlining/prog
  has out 'burn\.h:[0-9]+'
fi

# What points at Go's table is there, and the table is not.
if part "Go's table" need_x86_64; then
  cat >module.s <<'END'
	.section .noptrdata, "aw"
	.quad	table
	.irp	offset, 64, 72, 80, 88, 96
	.quad	table + \offset, 8, 8
	.endr
	.fill	25, 8, 0
table:	.fill	104
	.section .note.GNU-stack, "", @progbits
END
  gcc -O2 known.c module.s -o tableless
  run ./tableless
  equal warnings "$(grep -c 'tableless .* its Go function table is damaged' err)" 1
fi

# The lines of a discarded function start at address 0, and reach past the others.
{
  echo '#include "known.c"'
  echo 'void discarded (void) {'
  for _ in $(seq 8000); do echo '__asm__ volatile ("nop");'; done
  echo '}'
} >discarded.c
gcc -O2 -g -pie -fPIE -ffunction-sections -Wl,--gc-sections discarded.c -o discarded
run --mixed ./discarded
has out 'burn\.h:[0-9]+'
lacks out 'discarded\.c:[0-9]+'
