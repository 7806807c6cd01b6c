#!/bin/bash
# What each output costs for ten times the distinct stacks.
# Copyright (C) 2026 The eu-stackprof authors.
# SPDX-License-Identifier: GPL-3.0-or-later

# shellcheck source=workloads.sh
. "$(dirname "$0")/workloads.sh"

# Under twelve fixed frames, 2,000 functions call each other at random, four deep.  So nearly
# every sample has a stack of its own, and adds nearly four nodes to the tree.
{
  echo '#include <stdlib.h>'
  echo '#include <time.h>'
  echo 'extern void (*const all[]) (int); static volatile unsigned long state = 1;'
  echo 'static inline void step (int depth) { unsigned long next = state = state * 6364136223846793005 + 1;'
  echo '  if (depth > 0) all[(next >> 33) % 2000](depth - 1); else for (volatile int i = 0; i < 3000; i++); }'
  repeat 2000 'void f@ (int depth) { step (depth); state++; }'
  echo "void (*const all[]) (int) = { $(repeat 2000 'f@,') };"
  echo 'void outer (int depth) { if (depth > 0) outer (depth - 1); else for (int i = 0; i < 1000; i++) step (3); state++; }'
  echo 'int main (int argc, char **argv) { while (clock () < atol (argv[1]) * CLOCKS_PER_SEC) outer (8); }'
} >maze.c
gcc -g -O1 maze.c -o maze

for seconds in 5 50; do
  timed "outer.$seconds" "$stackprof" -q -F 20000 --pprof="$seconds.gz" -- "$measure" "inner.$seconds" ./maze $seconds
  paste -d ' ' "outer.$seconds" "inner.$seconds" | awk '{ print $1, $2 - $5, $3 }' >"own.$seconds"
  "$stackprof" -q -i "$seconds.gz" --folded=- | wc -l >"stacks.$seconds"
done

# row NAME: the ratio is for exactly ten times the stacks.
row() {
  paste -d ' ' own.5 own.50 | awk -v small="$(cat stacks.5)" -v large="$(cat stacks.50)" \
    '{ print 10 * $5 / large / ($2 / small) }' >ratios
  printf '%-24s %9.0f %9.0f %6.1f %9.0f\n' "$1" "$(median own.5 2)" "$(median own.50 2)" \
    "$(median ratios 1)" "$(calc "$(median own.50 3) / 1024")"
  rm own.5 own.50
}

printf '%-24s %9d %9d %6s %9s   (goal: at most 12)\n' 'CPU ms for stacks:' "$(cat stacks.5)" "$(cat stacks.50)" ratio 'peak MiB'
row 'recording, with --pprof'
for output in output=results folded=folded report annotate flamegraph=page pprof=pprof firefox=firefox \
  gprofng=a.er symbol-order=order llvm-profile=llvm report={tree,callers,lines,processes,threads,objects}; do
  for _ in $(seq "$rounds"); do
    for seconds in 5 50; do
      rm -rf results folded page pprof firefox a.er order llvm
      touch_memory
      timed "own.$seconds" "$stackprof" "--$output" -i "$seconds.gz"
    done
  done
  row "--$output"
done
