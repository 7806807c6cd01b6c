# shellcheck shell=bash
# Every stack of shapes.c is one that the program has.
# Copyright (C) 2026 The eu-stackprof authors.
# SPDX-License-Identifier: GPL-3.0-or-later

variants=(shapes shapes-no-fp shapes-a-key shapes-no-cfi shapes-no-cfi-a-key shapes-bare)
# This one has instructions that older CPUs refuse.
if [ "$BOOT" = pauth ]; then variants+=(shapes-b-key); fi

record() {
  for name in "${variants[@]}"; do sample "$name" -F 3989 -- "$name"; done
  sample libdwfl -F 3989 --unwinder=libdwfl -- shapes-a-key
}

verify() {
  local clock='(;clock_gettime@plt|;clock_gettime(;__kernel_clock_gettime)?)'
  local sorting='via_callback(;qsort@plt|;qsort|;qsort_r(;libc[^;]*)*)'
  local signal='via_signal;interrupted_leaf;__kernel_rt_sigreturn;handler'
  # The stacks that must occur, and after them those that may.
  local usual=('via_leaves;middle' 'via_leaves;middle;leaf' 'via_leaves;middle;roomy_leaf'
    'via_alloca;sized' 'via_alloca;sized;leaf' 'via_plt;labs@plt' 'via_plt;labs'
    'via_vdso;clock_gettime;__kernel_clock_gettime' "$sorting;compare;leaf"
    'via_jit;[^;]*jit[^;]*' 'via_signal;interrupted_leaf' "$signal" "$signal;leaf")
  local rare=("(via_[a-z]*|$sorting;compare|$signal)$clock?" "$sorting(;ld-linux.*)?"
    'via_signal;interrupted_leaf;__kernel_rt_sigreturn'
    # The variant of memcpy has no name.
    'via_jit;libc[^;]*'
    'via_[a-z]*;(signal|timer_[a-z]*|mmap|memcpy|__clear_cache|__aarch64_sync_cache_range|ld-linux|_dl_|shapes).*')
  local known
  known=$(IFS='|' && echo "${usual[*]}|${rare[*]}")

  for name in "${variants[@]}" libdwfl; do
    ran "$name"
    equal CPU "$(cat "$name.out")" "$BOOT"
    between "$name: whole stacks" "$(whole_stacks)" 98 100
    for stack in "${usual[@]}"; do has "$name.folded" "^[^;]*;_start;.*;main;$stack [0-9]+$"; done
    grep ';via_' "$name.folded" | grep -vE ";_start;.*;main;($known) [0-9]+$" >wrong || true
    lacks wrong .
    for way in leaves alloca plt vdso callback jit signal; do
      near "$name: $way" "$(share "$name.folded" ";main;via_$way(;|$)")" 14.3 2 >/dev/null
    done
  done
}
