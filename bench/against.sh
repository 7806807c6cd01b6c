#!/bin/bash
# The costs of the other parts, as ratios to those of the commit BASE.
# Copyright (C) 2026 The eu-stackprof authors.
# SPDX-License-Identifier: GPL-3.0-or-later

# A difference of a few percent shows only in many pairs of runs.
ROUNDS=${ROUNDS:-21}
# shellcheck source=workloads.sh
. "$(dirname "$0")/workloads.sh"
need git sqlite3 /usr/bin/python3 make g++
[ -n "${BASE:-}" ] || fail "name the commit to compare with, as in BASE=HEAD~5"

mkdir base
git -C "$bench_dir/.." archive "$BASE" | tar -x -C base
(
  cd base
  unset MAKEFLAGS
  autoreconf -i && mkdir build && cd build &&
    eval "../configure $("$build_dir/config.status" --config)" && make -j"$(nproc)" && make bench/replay
) >log 2>&1 || fail "cannot build $BASE: $(tail log)"
declare -A builds=([old]=$PWD/base/build [new]=$build_dir)
build=

# compare NAME: print the medians of the files NAME.old and NAME.new, and those of
# the ratios of their lines.
compare() {
  paste -d ' ' "$1.old" "$1.new" | awk '{ print $3 / $1, $4 / $2 }' >ratios
  printf '%-22s %9.1f %9.1f %6.2f %9.1f %9.1f %6.2f\n' "$1" "$(median "$1.old" 1)" "$(median "$1.new" 1)" \
    "$(median ratios 1)" "$(median "$1.old" 2)" "$(median "$1.new" 2)" "$(median ratios 2)"
}

# pairs NAME FUNCTION [ARGUMENT...]: call it with each build in "build", in turns.
# It prints two figures.
pairs() {
  local round side sides=(old new old)
  is_wanted "$1" || return 0
  for round in $(seq "$rounds"); do
    for side in "${sides[@]:round%2:2}"; do build=${builds[$side]} "${@:2}" >>"$1.$side"; done
  done
  compare "$1"
}

# own ARGUMENT...: print the CPU ms and the peak MiB, less the time of a command
# that is measured in "inner".
own() {
  rm -rf outer results sum a.er
  echo 0 0 >inner
  timed outer "$build/eu-stackprof" "$@"
  tail -n 1 inner | paste -d ' ' outer - | awk '{ print $2 - $5, $3 / 1024 }'
}

# The nanoseconds for a sample, from a cold start and with all addresses known.
replay() {
  "$build/bench/replay" 3 "${cc1plus[@]}" >replays
  echo "$(median replays 1) $(median replays 3)"
}

use_long_cc1plus
compile tasks tasks.c -pthread
gcc -O2 "$bench_dir/arena.c" -o arena
for kind in "${code[@]}"; do make_code "$kind" 10; done
profile_large
copy_large 1000
profile -F 10000 -o saved --pprof=saved.gz -- "${cc1plus[@]}"
inner=(-- "$measure" inner)

printf '%-22s %9s %9s %6s %9s %9s %6s\n' '' 'old ms' 'new ms' ratio 'old MiB' 'new MiB' ratio
pairs true own -o results "${inner[@]}" true
for output in output=results folded=folded pprof=pprof; do
  pairs "cc1plus-${output%=*}" own "--$output" "${inner[@]}" "${cc1plus[@]}"
  pairs "python3-${output%=*}" own "--$output" "${inner[@]}" /usr/bin/python3 "$programs/hot.py"
  pairs "sqlite3-${output%=*}" own "--$output" "${inner[@]}" sqlite3 :memory: ".read $programs/work.sql"
done
for output in output=results folded=folded pprof=pprof; do
  rounds=7 pairs "cc1plus-long-${output%=*}" own "--$output" "${inner[@]}" "${long_cc1plus[@]}"
done
pairs cc1plus-10kHz own -F 10000 --folded=folded "${inner[@]}" "${cc1plus[@]}"
pairs threads own --folded=folded "${inner[@]}" ./tasks threads 1000 1
pairs processes own --folded=folded "${inner[@]}" ./tasks trues 3000 0
pairs mappings own --folded=folded "${inner[@]}" ./tasks mappings 50000 0.1
pairs jit-mappings own --folded=folded "${inner[@]}" ./arena random 100000
for kind in "${code[@]}"; do
  pairs "$kind" own -F 10000 "${all_outputs[@]}" "${inner[@]}" "./$kind-10.exe" 1000
done
pairs gmon-report own --report -i "$one.out"
pairs gmon-sum-1000 own -i files-1000 -o sum
pairs gmon-annotate own -a -i saved
for output in report annotate folded=folded flamegraph=page pprof=pprof gprofng=a.er output=sum; do
  pairs "pprof-to-${output%=*}" own "--$output" -i saved.gz
done
printf '\n%-22s %9s %9s %6s %9s %9s %6s\n' 'ns per sample' 'old cold' 'new cold' ratio 'old known' 'new known' ratio
pairs replay replay
