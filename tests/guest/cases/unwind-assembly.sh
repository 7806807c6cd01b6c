# shellcheck shell=bash
# Assembly without CFI, fibers, and callers beyond the copy of the stack.
# Copyright (C) 2026 The eu-stackprof authors.
# SPDX-License-Identifier: GPL-3.0-or-later

record() {
  for name in handwritten fibers beyond; do sample "$name" -F 3989 --bpf=off -- "$name"; done
}

verify() {
  ran handwritten
  for way in realigned slotted switching nesting misdescribed; do
    near "$way" "$(share handwritten.folded "^handwritten;_start;.*;main;via_$way(;$way)*(;spin)?$")" 20 2.5
  done

  ran fibers
  for entry in over_zero over_poison over_cleanup; do
    near "$entry" "$(share fibers.folded "^fibers;$entry;leaf$")" 33.3 3
  done

  # Here the C library keeps frame pointers.
  ran beyond
  for stack in '_start;.*;main;via_huge;huge' '_start;.*;main;via_untouched' \
    '_start;.*;main;via_signal_stack;.*;handler' '\[truncated\];recordless;huge'; do
    near "$stack" "$(share beyond.folded "^beyond;$stack;leaf$")" 25 3
  done
}
