# shellcheck shell=bash
# Short children take the half-run periods of their parent.
# Copyright (C) 2026 The eu-stackprof authors.
# SPDX-License-Identifier: GPL-3.0-or-later

record() { sample brood -F 499 -- brood; }

verify() {
  ran brood
  # Reading the clock is kernel time, and some tens of ms go before a loss is seen.
  within "the parent's samples" "$(samples_in brood.folded ';parent_work')" 300 15
  has err 'tasks ended.*--short-tasks'
}
