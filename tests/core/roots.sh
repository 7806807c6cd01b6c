#!/bin/bash
# A stack that only looks whole is marked, and has no invented caller.
# Copyright (C) 2026 The eu-stackprof authors.
# SPDX-License-Identifier: GPL-3.0-or-later

# shellcheck source=common.sh
. "$(dirname "$0")/common.sh"
need_x86_64

compile roots roots.c -Wl,-e,entry
root='_start;__libc_start_main;[^;]*;main'
failed='\[unwind failed\]'
for unwinder in '' --unwinder=libdwfl; do
  profile $unwinder --folded=folded --pprof=saved ./roots
  for stack in "$failed;"{pushes_zero,pushes_function,pushes_label,after_entry} \
    "$root;$failed;inner" "$root;untidy"; do
    near "$stack" "$(share folded "^roots;$stack;leaf\$")" 16.7 2
  done
  lacks folded 'bystander|padding|main;inner'
  near whole "$(word_of_err ^Stacks 2 | tr -d %)" 16.7 2
done
profile -i saved --folded=again
cmp folded again
