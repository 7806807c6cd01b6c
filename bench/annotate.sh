#!/bin/bash
# Annotating the hot functions of cc1plus, beside perf annotate.
# Copyright (C) 2026 The eu-stackprof authors.
# SPDX-License-Identifier: GPL-3.0-or-later

# shellcheck source=lib.sh
. "$(dirname "$0")/lib.sh"
need perf objdump g++

# Both read a saved profile, and leave out functions below the same share.
level=0.5
use_cc1plus
profile -o saved -- "${cc1plus[@]}"
status_is 0 perf record -N -e cpu-clock:u -F 997 -o perf.data -- "${cc1plus[@]}"

for _ in $(seq "$rounds"); do
  timed ours "$stackprof" -a -l $level -i saved
  mv out ours.txt
  timed perf perf annotate --stdio --percent-limit $level -i perf.data
  mv out perf.txt
done

# row NAME HEADING: the figures, and how much work they stand for.
row() {
  printf '%-6s %9.1f %6s %9.1f %10d %13d\n' "$1" "$(median "$1" 1)" "$(spread "$1" 1)" \
    "$(median "$1" 2)" "$(grep -c "$2" "$1.txt")" "$(grep -cE '[|:] +[0-9a-f]+: ' "$1.txt")"
}
printf '%-6s %9s %6s %9s %10s %13s\n' '' 'wall ms' '' 'CPU ms' functions instructions
row ours '^Profile trace'
row perf 'Source code & Disassembly'
ratio 'wall time of perf annotate --stdio, over -a' perf ours 1 'at least 5'
