#!/bin/bash
# A build server in small: descriptors and memory over a long run.
# Copyright (C) 2026 The eu-stackprof authors.
# SPDX-License-Identifier: GPL-3.0-or-later

# Usage: BUILD_DIR=build bench/soak.sh [MINUTES]
# Each second brings two new binaries, which are sampled and deleted, and a
# hundred short processes.
# shellcheck source=lib.sh
. "$(dirname "$0")/lib.sh"
seconds=$((${1:-20} * 60))
compile tasks tasks.c -pthread
compile known known.c -Wl,--build-id=0x5555555555555555
offset=$(grep -abo UUUUUUUU known | head -n 1 | cut -d : -f 1)

cat >load <<END
for second in \$(seq $seconds); do
  sleep 1 &
  for name in a\$second b\$second; do
    cp known "\$name"
    printf %8s "\$name" | dd of="\$name" bs=1 seek=$offset conv=notrunc status=none
    "./\$name" 0.03
    rm "\$name"
  done
  ./tasks trues 100 0
  echo "\$second" >progress
  wait
done
END
"$stackprof" --interval=60 -o results --folded=folded -- sh load 2>err &
profiler=$!

printf '%9s %9s %12s %10s\n' processes binaries descriptors 'heap KiB'
while sleep $((seconds / 10)) && [ -e "/proc/$profiler/fd/0" ]; do
  done_so_far=$(cat progress)
  printf '%9d %9d %12d %10d\n' $((done_so_far * 110)) $((done_so_far * 2)) \
    "$(find "/proc/$profiler/fd" -mindepth 1 | wc -l)" \
    "$(awk '/^RssAnon/ { print $2 }' "/proc/$profiler/status")"
done
wait $profiler
grep -E '^(TOTAL|Sampled)|warning' err | cut -c 1-150 | head
echo "gmon files: $(find results -name '*.out' | wc -l), with an .exe: $(find -L results -name '*.exe' -type f | wc -l)"
