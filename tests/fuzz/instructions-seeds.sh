#!/bin/bash
# Fill the folder $1 with the code of small programs, for both CPUs.
# Copyright (C) 2026 The eu-stackprof authors.
# SPDX-License-Identifier: GPL-3.0-or-later

set -eu
tests=$(dirname "$0")/..
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
for source in programs/handwritten programs/fibers guest/shapes; do
  for kind in 0 1 2 3; do
    prefix=
    if ((kind % 2)); then prefix=aarch64-linux-gnu-; fi
    ${prefix}gcc -O2 "$tests/$source.c" -o "$scratch/program"
    ${prefix}objcopy -O binary -j .text "$scratch/program" "$scratch/text"
    { printf %b "\\x0$kind" && cat "$scratch/text"; } >"$1/${source#*/}-$kind"
  done
done
