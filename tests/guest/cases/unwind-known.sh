# shellcheck shell=bash
# Known shares, in the guest and as the host reports them.
# Copyright (C) 2026 The eu-stackprof authors.
# SPDX-License-Identifier: GPL-3.0-or-later

record() { sample known -o gmon -- known 0.5; }

verify() {
  ran known
  has_known_shares known
  between 'whole stacks' "$(share known.folded '^known;_start;')" 98 100

  local files
  files=$(stem gmon /programs/known)
  equal architecture "$(jq -r .architecture "$files.json")" aarch64
  near "gprof's first" "$(self_time "$files" first)" 0.25 0.025
  near "gprof's second" "$(self_time "$files" second)" 0.15 0.025
  near "gprof's third" "$(self_time "$files" third)" 0.10 0.025
}
