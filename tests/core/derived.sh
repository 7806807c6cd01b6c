#!/bin/bash
# Code without CFI has its true callers, with symbols and without.
# Copyright (C) 2026 The eu-stackprof authors.
# SPDX-License-Identifier: GPL-3.0-or-later

# shellcheck source=common.sh
. "$(dirname "$0")/common.sh"
need objcopy
need_x86_64
root='_start;__libc_start_main;[^;]*;main'
figure() { awk -v name="$1" '$1 == name { print $2 }' out; }

ways=(realigned slotted switching nesting misdescribed scratching sliding)
compile named handwritten.c
objcopy --strip-all --wildcard --keep-symbol={_start,main,'via_*',spin} named nameless
for program in named nameless; do
  profile --folded=folded ./$program
  for way in "${ways[@]}"; do
    near "$program: $way" "$(share folded "^$program;$root;via_$way(;|\$)")" 14.3 2
  done
  lacks folded 'via_.*via_|main;(spin|nameless\+|[a-z]*ed\>|[a-z]*ing\>)'
  between "$program: marked" "$(share folded '\[')" 0 0.5
done

# Code without a name goes by the start of its function.
start=$(nm named | awk '$3 == "realigned" { sub(/^0*/, ""); print $1 }')
near "one name for all" "$(share folded ";via_realigned;nameless\\+0x$start(;spin)?\$")" 14.3 2

compile misread misread.c -fstack-clash-protection -fno-asynchronous-unwind-tables -fno-unwind-tables
objcopy --strip-all --wildcard --keep-symbol={_start,main,'via_*',bystander,handler} misread
profile --folded=folded ./misread
near threaded "$(share folded "^misread;$root;via_threaded")" 33.3 3
near probed "$(share folded "^misread;$root;via_probed")" 33.3 3
near "jumped to" "$(share folded '\[unwind failed\];handler$')" 33.3 3
lacks folded bystander

# Without Capstone the stacks are marked, and the cure is named.
mkdir broken
for version in 4 5 6; do : >broken/libcapstone.so.$version; done
LD_LIBRARY_PATH=$PWD/broken profile --folded=folded ./named
between "marked without Capstone" "$(share folded '^named;\[unwind failed\];(realigned|slotted)')" 25 32
has err 'met code without usable unwind information; install Capstone'

# Stripping moves a .debug_frame to the debug file.
compile apart callers.c -fno-optimize-sibling-calls -fno-asynchronous-unwind-tables
objcopy --only-keep-debug apart apart.debug
objcopy --strip-all --add-gnu-debuglink=apart.debug apart
LD_LIBRARY_PATH=$PWD/broken profile --folded=folded ./apart
between "by the debug file" "$(share folded "^apart;$root;job_[a-z]*;dispatch;spin\$")" 97 100

if part musl need musl-gcc; then
  for linking in -pie -static; do
    TEST_CC=musl-gcc compile library library.c $linking
    # Only the program's own functions keep their names.
    objcopy --strip-all --keep-symbol={main,work,handler,thread} library
    profile -F 3000 --folded=folded ./library
    near "musl's main" "$(share folded '^library;[^[]*;main;work')" 33.3 3
    near "musl's handler" "$(share folded '^library;[^[]*;main;[^[]*;handler;work')" 33.3 3
    near "musl's thread" "$(share folded '^library;[^[;]*;[^[;]*;thread;work')" 33.3 3
  done
fi

# agree OBJCOPY LIBRARY: its CFI is the truth.  That of x86-64 is wrong for two functions,
# and those parts of others that only abort cannot be told from functions.
agree() {
  "$1" --strip-all -R .eh_frame -R .eh_frame_hdr "$2" bare 2>/dev/null
  status_is 0 "$build_dir/tests/tools/derived" 1009 "$2" bare
  between "percent derived in $2" "$(calc "100 * $(figure derived) / $(figure instructions)")" 98 100
  between "percent that differ" "$(calc "100 * $(figure differing) / $(figure instructions)")" 0 "$3"
}
agree objcopy "$(gcc -print-file-name=libc.so.6)" 1
if part aarch64 need aarch64-linux-gnu-gcc; then
  agree aarch64-linux-gnu-objcopy "$(aarch64-linux-gnu-gcc -print-file-name=libc.so.6)" 0
fi

# The tool keeps its tables to the end.
if part "hidden CFI" need sqlite3; then
  ASAN_OPTIONS=detect_leaks=0 status_is 0 "$build_dir/tests/tools/hidden" sqlite3 :memory: ".read $programs/work.sql"
  between "percent whole without CFI" "$(calc "100 * $(figure whole) / $(figure samples)")" 98 100
  between "percent of those that differ" "$(calc "100 * $(figure differing) / $(figure whole)")" 0 0.1
fi
