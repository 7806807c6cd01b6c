#!/bin/bash
# Names are found wherever a stripped binary has left them.
# Copyright (C) 2026 The eu-stackprof authors.
# SPDX-License-Identifier: GPL-3.0-or-later

# shellcheck source=common.sh
. "$(dirname "$0")/common.sh"
need objcopy strip xz dwz debuginfod python3 g++
compile known known.c
id=$(build_id known)
objcopy --only-keep-debug known known.debug

named() {
  profile --folded=folded "$@" 0.2
  near "first, by $*" "$(share folded ';main;first$')" 50 4
}
nameless() {
  profile --folded=folded "$@" 0.2
  equal "named, by $*" "$(samples_in folded ';(first|second|third|main)(;|$)')" 0
}

# Code without a name is grouped by its CFI entry.
strip -o stripped known
nameless ./stripped
start=$(nm known | awk '$3 == "first" { sub(/^0+/, "", $1); print $1 }')
near "by CFI" "$(share folded ";stripped\\+0x$start\$")" 50 4
has err 'stripped that has no names; install its debug symbols'

# Nor is it charged to the neighbour that has one.
objcopy --strip-symbol=second --strip-debug known gappy
profile --folded=folded ./gappy 0.2
near "next to first" "$(share folded ';main;gappy\+0x[0-9a-f]+$')" 30 4

mkdir -p "debug/.build-id/${id:0:2}" linked/.debug
cp known.debug "debug/.build-id/${id:0:2}/${id:2}.debug"
named --debuginfo-path=/absent:debug ./stripped

objcopy --add-gnu-debuglink=known.debug stripped linked/prog
cp known.debug linked/.debug/
named linked/prog
compile other known.c -O1
objcopy --only-keep-debug other linked/.debug/known.debug
nameless linked/prog
mkfifo linked/known.debug
nameless linked/prog

# With no build-id, the link's checksum decides.
compile bare known.c -Wl,--build-id=none
objcopy --only-keep-debug bare bare.debug
objcopy --strip-all --add-gnu-debuglink=bare.debug bare
named ./bare
echo >>bare.debug
nameless ./bare

objcopy --strip-debug known.debug mini
xz mini
objcopy --add-section .gnu_debugdata=mini.xz stripped minified
named ./minified

common=(-include cstdio -fno-eliminate-unused-debug-types)
compile one inline.cc "${common[@]}"
compile two inline.cc "${common[@]}" -O1
dwz -m shared.dwz -M shared.dwz one two
profile --inlines --folded=folded ./one
near dwz "$(share folded '::Mix<3>::apply$')" 75 3

# A way of compressing that libelf does not know is named as the cause.
objcopy --compress-debug-sections=zlib-gabi known packed
offset=$(readelf -SW packed | sed 's/^.*\] //' | awk '$1 == ".debug_info" { print "0x" $4 }')
printf '\177' | dd of=packed bs=1 seek=$((offset)) conv=notrunc status=none
profile --inlines --folded=folded --mixed ./packed 0.1
equal warnings "$(grep -c 'cannot inflate its DWARF.*--decompress-debug-sections' err)" 1

# So is the loss of a file that was too large to keep a copy of.
cp known large
truncate -s 20M large
profile -a sh -c './large 0.3; : >large'
has err "cannot disassemble '.*large': it has been changed or removed"

# Each file that cannot stand for the one that ran gets its own cure.
compile ran known.c -Wl,--build-id=0x0123456789
compile ran.o known.c -c
profile --pprof=ran.gz ./ran 0.1
objcopy --only-keep-debug ran ran.debug
mv ran moved
profile -a -i ran.gz
has err 'no code for .*ran: the build that was profiled is not there; put it back'
profile -a -x ran.debug -i ran.gz
has err 'the file lacks the code; give the binary that was profiled'
status_is 1 "$stackprof" -a -x ran.o -i ran.gz
has err "'ran.o' is not an ELF program or library; name the linked file"
mv moved ran
profile -q -a -i ran.gz
lacks err .

free_port() {
  python3 -c 'import socket; s = socket.socket(); s.bind(("127.0.0.1", 0)); print(s.getsockname()[1])'
}
export DEBUGINFOD_CACHE_PATH=$work/cache no_proxy=127.0.0.1 NO_PROXY=127.0.0.1
mkdir served
cp known.debug served/
port=$(free_port)
debuginfod -v -p "$port" -d :memory: -F served >server 2>&1 &
for _ in $(seq 100); do
  if DEBUGINFOD_URLS=http://127.0.0.1:$port DEBUGINFOD_CACHE_PATH=$work/probe \
    debuginfod-find debuginfo "$id" >/dev/null 2>&1; then break; fi
  rm -rf probe
  sleep 0.1
done
DEBUGINFOD_URLS=http://127.0.0.1:$port named ./stripped

# A run that needs no names asks for none.
rm -rf cache
DEBUGINFOD_URLS=http://127.0.0.1:$port profile -o results ./stripped 0.1
[ ! -e cache ] || fail "--gmon went to the server"

# serve MANNER: start a server of known.debug, and set $url.
serve() {
  rm -rf cache requests
  python3 -u "$programs/slow_server.py" "$1" "$id" known.debug >requests &
  wait_for requests '^[0-9]'
  url=http://127.0.0.1:$(head -n 1 requests)
}

# A server that never answers is given up after one try.
serve silent
strip other
DEBUGINFOD_URLS=$url DEBUGINFOD_TIMEOUT=1 profile --folded=folded sh -c './stripped 0.1; ./other 0.1'
equal warnings "$(grep -c 'no answer from debuginfod' err)" 1
has folded 'stripped\+0x'

# One that sends slowly, without saying how much, is not silent.
serve stream
DEBUGINFOD_URLS=$url DEBUGINFOD_TIMEOUT=2 named ./stripped
equal "requests of a steady server" "$(grep -c GET requests)" 1

# Nor is one that sends less than the client of elfutils puts up with.
serve trickle
DEBUGINFOD_URLS=$url DEBUGINFOD_TIMEOUT=1 named ./stripped

# The limit on time holds for all attempts together.
serve trickle
DEBUGINFOD_URLS=$url DEBUGINFOD_TIMEOUT=1 DEBUGINFOD_MAXTIME=1 \
  profile --folded=folded sh -c './other 0.05; ./stripped 0.05'
equal requests "$(grep -c GET requests)" 1
