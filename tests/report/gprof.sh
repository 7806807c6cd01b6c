#!/bin/bash
# Programs built with -pg give the figures that GNU gprof prints.
# Copyright (C) 2026 The eu-stackprof authors.
# SPDX-License-Identifier: GPL-3.0-or-later

# shellcheck source=common.sh
. "$(dirname "$0")/common.sh"
need gprof g++
# gprof would give a sample in the PLT to _init.
flags=(-O1 -pg -fno-inline -fno-plt -falign-functions=32)

flat_rows() {
  awk '/^ +time / { on = 1; next } on && (/^$/ || /^\f/) { exit }
    on { sub(/\(.*/, ""); print $NF, $3, NF == 7 ? $4 : 0 }' "$1" | sort
}

# glibc's bins are a little narrower than four bytes, for which gprof inflates
# every count.  With exactly four, each digit must agree.
widen_bins() {
  local low count
  low=$(od -An -tu$word -j21 -N$word "$1")
  count=$(od -An -tu4 -j$((21 + 2 * word)) -N4 "$1")
  number $word $((low + 4 * count)) | dd of="$1" bs=1 seek=$((21 + word)) conv=notrunc status=none
}

# agree PROGRAM FILE...
agree() {
  gprof -b "$@" >theirs
  profile --report -x "$1" -i "${@:2}"
  between "rows for $*" "$(flat_rows theirs | wc -l)" 1 100
  between "lines of the graph" "$(graph theirs | wc -l)" 1 1000
  diff <(flat_rows theirs) <(flat_rows out) || fail "the flat profiles of $* differ"
  diff <(graph theirs) <(graph out) || fail "the call graphs of $* differ"
}

# check PROGRAM
check() {
  "./$1"
  gprof -b "$1" gmon.out >theirs
  profile --report -x "$1" -i gmon.out
  empty "warnings" "$(cat err)"
  equal "calls of ping" "$(flat ping 4)" 18
  equal "calls of the cycle" "$(line '<cycle_1>' own '<cycle_1>' | cut -d ' ' -f 4)" 4+30
  diff <(graph theirs | sed -E 's/ [0-9]+\.[0-9]+//g') <(graph out | sed -E 's/ [0-9]+\.[0-9]+//g') ||
    fail "the calls of $1 differ"
  near "self time of helper" "$(flat helper 3)" "$(flat_rows theirs | awk '$1 == "helper" { print $2 }')" 0.0101
  widen_bins gmon.out
  agree "$1" gmon.out
}

compile fixed cycle.c "${flags[@]}" -no-pie
check fixed
g++ -x c++ "${flags[@]}" "$programs/cycle.c" -o mangled
check mangled
if part 32-bit need_32_bit; then
  compile narrow cycle.c "${flags[@]}" -m32 -idirafter /usr/include/x86_64-linux-gnu
  word=4
  check narrow
  word=8
fi
compile a.out cycle.c "${flags[@]}" -fPIE -pie
check a.out

# a.out is the default program.
cp out expected
profile --report -i gmon.out
cmp out expected

mkdir runs
for _ in 1 2; do GMON_OUT_PREFIX=runs/gmon.out ./a.out; done
for file in runs/*; do widen_bins "$file"; done
agree a.out runs/*
equal "calls in two runs" "$(flat ping 4)" 36
cp out expected
profile --report -i runs
cmp out expected
profile --report=flat --per-process -i runs
equal "sections" "$(grep -c '^=== process' out)" 2

gprof -s a.out runs/*
agree a.out gmon.sum

# Our own sum keeps the calls, for gprof and for us.
profile -o sum -i runs
gprof -b a.out sum/*.out >theirs
diff <(graph theirs) <(graph expected) || fail "gprof reads another sum"
profile --report -i sum
diff <(graph out) <(graph expected) || fail "we read another sum"

# The machine code adds calls and functions, and changes no figure.
profile --report -i gmon.out
lacks out never_called
graph out >plain
profile --report --static-call-graph -i gmon.out
equal "a call that was not made" "$(line main callee never_called)" '0.00 0.00 0/0'
diff plain <(graph out | grep -vE ' 0/[0-9]+$') || fail "static calls changed the graph"
profile --report --static-call-graph --unused -i gmon.out
equal "an unused function" "$(flat never_called 3)" 0.00
equal "its call" "$(line never_called callee other)" '0.00 0.00 0/1'

# Each bit of --debug traces one stage, and leaves the report alone.
profile --report --static-call-graph --exclude=other -i gmon.out
cp out expected
for trace in '2 helper has place' '4 cycle 1 has pong' '16 main -> ping gains' '32 caller 1 of helper' \
  '64 offset 20: histogram' '128 -0x[0-9a-f]+ never_called' '256 main calls never_called' \
  '512 in a.out is in ping' '1024 main gets 0.7500 of ping' '2048 0 basic blocks' "4096 'other' matches other"; do
  profile --report --static-call-graph --exclude=other -i gmon.out "--debug=${trace%% *}"
  has err "${trace#* }"
  equal "stages in trace ${trace%% *}" "$(cut -d ']' -f 1 err | sort -u | wc -l)" 1
  cmp out expected
done

# Seeded graphs with any number of cycles.  Counts are prime, so that no share of
# a time falls on a tie between two roundings.
make_program six
seed=1
draw() { drawn=$(((seed = (seed * 1103515245 + 12345) % 2147483648) / 65536 % $1)); }
primes=(101 211 307 401 503 601 701)
for round in $(seq 20); do
  counts=()
  for _ in $(seq 20); do draw 900 && counts+=("$drawn"); done
  {
    header
    histogram $a $f 100 "${counts[@]}"
    # gprof leaves out a cycle that nothing calls.
    for to in $b $c $d $e; do draw 7 && arc $a "$to" "${primes[drawn]}"; done
    for _ in $(seq $((3 + round / 3))); do
      draw 4 && from=$((b + 16 * drawn + 4))
      draw 4 && to=$((b + 16 * drawn + 4))
      draw 7 && arc "$from" "$to" "${primes[drawn]}"
    done
  } >"random-$round"
  agree six "random-$round"
done
