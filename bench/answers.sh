#!/bin/bash
# What --top costs beside --folded, and the short sections at ten times the size.
# Copyright (C) 2026 The eu-stackprof authors.
# SPDX-License-Identifier: GPL-3.0-or-later

# shellcheck source=lib.sh
. "$(dirname "$0")/lib.sh"
need script sqlite3 g++
use_cc1plus
compile tasks tasks.c -pthread

# once NAME OPTION COMMAND...: on a terminal, add a line of own CPU ms and peak KiB.
once() {
  rm -f outer inner
  TERM=xterm script -qec "stty rows 50 cols 160; $(printf '%q ' "$measure" outer "$stackprof" "$2" -- "$measure" inner "${@:3}")" \
    /dev/null >screen </dev/null
  paste -d ' ' outer inner | awk '{ print $2 - $5, $3 }' >>"$1"
}

watched() {
  for _ in $(seq "$rounds"); do
    once "$1.folded" --folded=folded "${@:2}"
    once "$1.top" --top "${@:2}"
  done
  ratio "--top over --folded ($(median "$1.folded" 1) ms): $1" "$1.top" "$1.folded" 1 'under 1.5'
}

# shellcheck disable=SC2016 # It is for the other shell.
often=(sh -c 'n=$1; shift; for _ in $(seq $n); do "$@"; done' sh)
watched cc1plus "${cc1plus[@]}"
watched cc1plus-x5 "${often[@]}" 5 "${cc1plus[@]}"
watched sqlite3-x5 "${often[@]}" 5 sqlite3 :memory: ".read $programs/work.sql"
watched threads ./tasks threads 1000 3

# Each run of cc1plus brings new stacks.
echo 'heap MiB of --top on cc1plus, every 20 s:'
TERM=xterm script -qec "echo \$\$ >pid; exec $(printf '%q ' "$stackprof" --top -F 4000 -- timeout 125 "${often[@]}" 1000 "${cc1plus[@]}")" \
  /dev/null >screen </dev/null &
for _ in 1 2 3 4 5 6; do
  sleep 20
  awk '/^RssAnon/ { printf " %.1f", $2 / 1024 }' "/proc/$(cat pid)/status"
done
echo
wait $! || true

# Stacks of random depth with recursion, and a tenth as many functions and tasks.
for size in 30000 300000; do
  for seed in 1 2; do
    awk -v n=$size -v seed=$seed 'BEGIN { srand(seed); OFS = "\t"
      for (i = 0; i < n; i++) {
        stack = "main"
        for (depth = 5 + int(rand() * 15); depth > 0; depth--) stack = stack ";f" int(rand() ^ 8 * n / 10)
        tid = 1 + int(rand() * n / 10)
        print 1 + int(tid / 4), tid, "p" int(tid / 4) % 50, "t" tid % 7, i, i + 1, stack } }' |
      "$build_dir/tests/tools/scenario" >"$size-$seed.gz"
  done
done
for options in --pprof=/dev/null --report={tree,callers,lines,processes,threads,objects} \
  '--report=tree --min=0' '--report=callers --only=f0' '--report=tree --focus=f1 --ignore=f2 --task=p1*' \
  '--report=tree,callers,lines,processes,threads,objects --baseline=SIZE-2.gz'; do
  rm -f 30000 300000
  for _ in $(seq "$rounds"); do
    for size in 30000 300000; do
      read -r -a words <<<"${options/SIZE/$size}"
      touch_memory
      timed $size "$stackprof" -q -i $size-1.gz "${words[@]}"
    done
  done
  ratio "300,000 stacks over 30,000 ($(median 30000 2) ms): ${options:0:40}" 300000 30000 2 'about 10'
done
