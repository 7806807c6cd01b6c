#!/bin/bash
# The short way from CFI to a rule gives what libdw does, all over real code.
# Copyright (C) 2026 The eu-stackprof authors.
# SPDX-License-Identifier: GPL-3.0-or-later

# shellcheck source=common.sh
. "$(dirname "$0")/common.sh"
need g++
need_x86_64

# agree STRIDE FILE
agree() {
  status_is 0 "$build_dir/tests/tools/rules" "$@"
  between "percent of plain rows in $2" \
    "$(awk '{ n[$1] = $2 } END { print 100 * n["plain"] / n["covered"] }' out)" 70 100
}

agree 47 "$(gcc -print-file-name=libc.so.6)"
if part 32-bit need_32_bit; then agree 47 "$(gcc -m32 -print-file-name=libc.so.6)"; fi
agree 997 "$(g++ -print-prog-name=cc1plus)"
compile frames frames.c -fno-builtin -fno-asynchronous-unwind-tables
agree 1 frames

cat >calls.c <<'END'
double g (double), h (int *);
double f (int n, double x) { int a[n]; if (n < 2) return x; while (n--) x += g (x) * h (a); return g (x); }
int leaf (int n) { return n + 1; }
END
if part aarch64 need clang ld.lld; then
  for protection in none pac-ret+leaf; do
    clang --target=aarch64-linux-gnu -O2 -mbranch-protection=$protection -shared -nostdlib \
      -fuse-ld=lld calls.c -o calls.so
    agree 1 calls.so
  done
fi
