# shellcheck shell=bash
# A 32-bit program gets a flat profile, and gmon files of its own word size.
# Copyright (C) 2026 The eu-stackprof authors.
# SPDX-License-Identifier: GPL-3.0-or-later

record() { sample arm32 -o gmon -- arm32; }

verify() {
  ran arm32
  has err '% were of 32-bit programs, which cannot be unwound'
  lacks err 'could not copy'
  near heavy "$(share arm32.folded '^arm32;.unwind failed.;heavy$')" 75 5
  near light "$(share arm32.folded '^arm32;.unwind failed.;light$')" 25 5
  equal 'word size' "$(jq '."word-size"' "$(stem gmon /programs/arm32).json")" 4
}
