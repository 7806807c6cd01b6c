#!/bin/bash
# The size of a pprof file for ten seconds of cc1plus, against perf's recording.
# Copyright (C) 2026 The eu-stackprof authors.
# SPDX-License-Identifier: GPL-3.0-or-later

# shellcheck source=lib.sh
. "$(dirname "$0")/lib.sh"
need perf
use_cc1plus

# Sizes hardly vary, so there is one round, of enough runs to take ten seconds.
timed alone "${cc1plus[@]}"
runs=$(calc "int(10000 / $(median alone 2)) + 1")
# shellcheck disable=SC2016 # It is for the other shell.
work_load=(sh -c 'for _ in $(seq "$0"); do "$@"; done' "$runs" "${cc1plus[@]}")

# row NAME FILE SAMPLES
row() {
  local size
  size=$(wc -c <"$2")
  printf '%-42s %12d %9d %10.1f\n' "$1" "$size" "$3" "$(calc "$size / $3")"
  calc "$size / $3" >"$2.size"
}

printf '%-42s %12s %9s %10s\n' "$runs runs of cc1plus" bytes samples 'per sample'
profile --pprof=ours -- "${work_load[@]}"
row 'eu-stackprof --pprof' ours "$(awk '/^TOTAL.*samples/ { print $4 }' err)"

# By default perf copies 8 KiB, which cuts many of these stacks.
for bytes in 8192 32768; do
  status_is 0 perf record -N -e cpu-clock:u -F 997 --call-graph dwarf,$bytes -o perf-$bytes -- "${work_load[@]}"
  row "perf record --call-graph dwarf,$bytes" perf-$bytes "$(sed -n 's/.*(\([0-9]*\) samples).*/\1/p' err)"
  rm perf-$bytes
done
for bytes in 8192 32768; do
  ratio "perf's bytes per sample with dwarf,$bytes, over ours" perf-$bytes.size ours.size 1 'at least 100'
done
