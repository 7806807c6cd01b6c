#!/bin/bash
# What times cost: in CPU time, in a pprof file, in memory over hours, and in the page.
# Copyright (C) 2026 The eu-stackprof authors.
# SPDX-License-Identifier: GPL-3.0-or-later

# shellcheck source=lib.sh
. "$(dirname "$0")/lib.sh"
need chromium node
use_cc1plus

# pairs NAME EXPRESSION: the median of that over the rounds in the file NAME.
pairs() { awk "{ print $2 }" "$1" >values && median values 1; }

# A replay lacks the kernel's part of the cost, so the ratio of a live run is lower.
"$build_dir/bench/hours" $((8 * rounds + 1)) 0 "${cc1plus[@]}" >once
# shellcheck disable=SC2016 # They are awk's.
printf '%-58s %8.3f   (goal: %s)\n' \
  'one run of cc1plus: CPU time with times, over that without' "$(pairs once '$4 / $1')" 'at most 1.05' \
  'the bytes that they add to its pprof file, for each sample' "$(pairs once '($6 - $3) / $7')" 'at most 4'

printf '%5s %10s %9s %16s %17s %10s\n' hours samples 'tick, ms' 'MiB more, of 64' 'bytes per sample' 'CPU ratio'
for hours in 1 10; do
  "$build_dir/bench/hours" 1 $((3600 * hours)) "${cc1plus[@]}" |
    awk -v hours=$hours '{ printf "%5d %10d %9d %16.1f %17.2f %10.2f\n", hours, $7, $8, ($5 - $2) / 1024, ($6 - $3) / $7, $4 / $1 }'
done

# 100 threads run for ten seconds each, in 20,000 stacks of 5,000 functions, 8 to 23 deep.
awk 'BEGIN {
  srand(1)
  stacks[0] = "start;serve;f0;f1;f2;f3;f4"
  for (i = 1; i <= 20000; i++) {
    do from = int(rand() * i); while (depth[from] > 15)
    depth[i] = depth[from] + 1
    stacks[i] = stacks[from] ";f" int(rand() * 5000)
  }
  for (ms = 0; ms < 10000; ms++)
    for (tid = 1; tid <= 100; tid++)
      printf "1\t%d\tserver\tworker\t%d\t%d\t%s\n", tid, ms, ms + 1, stacks[1 + int(rand() ^ 8 * 20000)]
}' | "$build_dir/tests/tools/scenario" >million.gz
"$build_dir/tests/tools/scenario" </dev/null >empty.gz
for name in million empty; do profile -i $name.gz --flamegraph=$name.html; done
echo "the page of a million samples has $(wc -c <million.html) bytes"
XDG_CONFIG_HOME=$work XDG_CACHE_HOME=$work node "$tests_dir/../bench/page.js" $((2 * rounds + 1)) >page
echo "ms to open an empty page and that one, and to redraw a range and a thread:" \
  "$(for column in 1 2 3 4; do median page $column; done | xargs)"
cut -d ' ' -f 1 page >empty
cut -d ' ' -f 2 page >open
ratio 'opening it, over an empty one' open empty 1 'under 20'
for row in 3:range 4:thread; do
  cut -d ' ' -f "${row%:*}" page >redraw
  ratio "redrawing it for a ${row#*:}, over opening it" redraw open 1 'at most 0.1'
  ratio '  and over opening an empty one' redraw empty 1 'at most 2'
done
