#!/bin/bash
# Every kind of binary gives the true seconds and whole stacks.
# Copyright (C) 2026 The eu-stackprof authors.
# SPDX-License-Identifier: GPL-3.0-or-later

# shellcheck source=common.sh
. "$(dirname "$0")/common.sh"
need objcopy jq
need_x86_64

check() {
  profile -n 32 -o "$1.gmon" --folded="$1.folded" "./$1" 0.6
  seconds_are "$1.gmon" "$1" first 0.3
  between "$1: whole" "$(share "$1.folded" '^[^;]*;_start;.*;main;(first|second|third)')" 97 100
  all_in_code "$1.gmon"
}
variant() {
  compile "$1" known.c "${@:2}"
  check "$1"
}

variant pie -pie -fPIE
variant fixed -no-pie
variant static -static
variant static-pie -static-pie
for linker in gold lld mold; do
  if part "linked by $linker" need ld.$linker; then variant $linker -fuse-ld=$linker; fi
done
variant huge-pages -Wl,-z,max-page-size=0x200000
variant one-segment -Wl,-z,noseparate-code
variant segments -no-pie -Wl,--section-start=.text=0x800000
equal "code segments" "$(readelf -lW segments | grep -c 'LOAD.* E ')" 2

if part 32-bit need_32_bit; then
  variant 32-bit -m32 -idirafter /usr/include/x86_64-linux-gnu
  equal "word size" "$(jq '."word-size"' "$(stem 32-bit.gmon 32-bit).json")" 4
fi

variant short-id -Wl,--build-id=0x01020304
variant long-id "-Wl,--build-id=0x$(printf 'ab%.0s' {1..32})"
[ -e "long-id.gmon/gmon.$(build_id long-id).out" ] || fail "the long id was cut"
variant endless-id "-Wl,--build-id=0x$(printf 'cd%.0s' {1..300})"
variant no-id -Wl,--build-id=none
equal "made id" "$(jq '."buildid-from-contents"' "$(stem no-id.gmon no-id).json")" true

# A made id follows the contents, so that copies sum.
cp no-id no-id-copy
profile -o no-id.gmon ./no-id-copy 0.6
seconds_are no-id.gmon no-id first 0.6

variant debug-frame -fno-asynchronous-unwind-tables
variant packed-frame -fno-asynchronous-unwind-tables -gz
objcopy --compress-debug-sections=zlib-gnu debug-frame zdebug-frame
check zdebug-frame
variant no-table -Wl,--no-eh-frame-hdr

# Without section headers there are no names, but stacks are whole.
cp pie headless
printf '\0\0\0\0\0\0\0\0' | dd of=headless bs=1 seek=40 conv=notrunc status=none
printf '\0\0\0\0' | dd of=headless bs=1 seek=60 conv=notrunc status=none
profile --folded=folded ./headless 0.6
between "headless: whole" "$(share folded '__libc_start_main;.*;headless\+0x[0-9a-f]+$')" 97 100

if part Go need go; then
  GOCACHE=$work/cache go build -o hot-go "$programs/hot.go"
  profile -o go.gmon ./hot-go
  within "Go" "$(self_time "$(stem go.gmon hot-go)" main.heavy)" \
    "$(awk '/^Sampled/ { print 0.75 * $6 }' err)" 12
fi

# The vDSO has no file, and no symbol table for gprof to read.
compile libc_callers libc_callers.c -fno-builtin
profile -o vdso.gmon ./libc_callers
found=$(stem vdso.gmon vdso)
equal "the copy's id" "$found" "vdso.gmon/gmon.$(build_id "$found.exe")"
readelf -lW "$found.exe" | awk '$1 == "LOAD" { print $3, $6 }' | {
  read -r start size
  printf '%016x T vdso\n%016x T end\n' $((start + 2)) $((start + size)) >vdso.syms
}
between "the vDSO" "$(gprof -b -p -S vdso.syms "$found.exe" "$found.out" |
  awk '$NF == "vdso" { print $3 }')" 0.2 0.42
all_in_code vdso.gmon
