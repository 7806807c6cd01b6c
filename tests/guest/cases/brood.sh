# shellcheck shell=bash
# Before Linux 6.12, short children take the half-run periods of their parent.
# Copyright (C) 2026 The eu-stackprof authors.
# SPDX-License-Identifier: GPL-3.0-or-later

record() { sample brood -F 499 -- brood; }

verify() {
  ran brood
  within "the parent's samples" "$(samples brood.folded ';parent_work')" 150 15
  has err 'tasks ended.*--short-tasks'
}
