#!/bin/bash
# Reports beside gprof's, and the cost of summing many files.
# Copyright (C) 2026 The eu-stackprof authors.
# SPDX-License-Identifier: GPL-3.0-or-later

# shellcheck source=workloads.sh
. "$(dirname "$0")/workloads.sh"
need gprof

profile_large
copy_large 100
copy_large 1000

for _ in $(seq "$rounds"); do
  timed gprof gprof -b large "$one.out"
  timed report "$stackprof" --report -i "$one.out"
  timed sum-100 "$stackprof" -i files-100 -o sum --force
  timed sum-1000 "$stackprof" -i files-1000 -o sum --force
done

printf '%-10s %9s %6s %9s\n' '' 'CPU ms' '' 'peak MiB'
for name in gprof report sum-100 sum-1000; do
  printf '%-10s %9.1f %6s %9.1f\n' "$name" "$(median "$name" 2)" "$(spread "$name" 2)" \
    "$(calc "$(median "$name" 3) / 1024")"
done
ratio "CPU of gprof, over our report's" gprof report 2 'at least 3'
ratio 'CPU for summing 1000 files, over 100' sum-1000 sum-100 2 'at most 12'
ratio 'peak memory for 1000 files, over 100' sum-1000 sum-100 3 1
