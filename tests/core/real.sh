#!/bin/bash
# At least 99% of stacks are whole in programs of the distribution.
# Copyright (C) 2026 The eu-stackprof authors.
# SPDX-License-Identifier: GPL-3.0-or-later

# shellcheck source=common.sh
. "$(dirname "$0")/common.sh"
need g++ sqlite3 /usr/bin/python3

# A stack without a mark must reach main's caller too, unless the loader is at work.
whole() {
  profile --folded=folded -- "$@"
  between "samples in $1" "$(samples_in folded ^)" 200 1e6
  between "rooted in $1" "$(share folded '^[^;]*;[^;]*;(__libc_start_main|_dl_[a-z_]*|ld-linux[^;]*);')" 99 100
  between "whole in $1" "$(calc "100 - $(share folded '^[^;]*;\[(truncated|unwind failed)\]')")" 99 100
}

g++ -E "$programs/templates.cc" -o templates.ii
whole "$(g++ -print-prog-name=cc1plus)" -quiet -fpreprocessed -O2 templates.ii -o /dev/null
whole /usr/bin/python3 "$programs/hot.py"
near zlib "$(share folded ';deflate(;|$)')" 25 4
whole sqlite3 :memory: ".read $programs/work.sql"

# Functions of libc go by their public names.
has folded ';(malloc|free)[; ]'
lacks folded '@GLIBC|;__libc_(malloc|free|realloc)[; ]|;cfree[; ]|\.(cold|part|isra)[.; ]'

# Its static functions have no names, but each is one row.
between "nameless functions" "$(share folded ';libsqlite3[^;]*\+0x[0-9a-f]+$')" 1 60
