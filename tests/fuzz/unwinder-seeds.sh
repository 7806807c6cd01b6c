#!/bin/bash
# Fill the folder $1 with small libraries that have many kinds of frame.
# Copyright (C) 2026 The eu-stackprof authors.
# SPDX-License-Identifier: GPL-3.0-or-later

set -eu
source=$(dirname "$0")/../programs/frames.c
small=(-O2 -shared -fPIC -nostdlib -fno-builtin '-Wl,-z,noseparate-code,-z,norelro,-z,max-page-size=16')
gcc "${small[@]}" "$source" -o "$1/plain"
gcc "${small[@]}" -s -Wl,--no-eh-frame-hdr "$source" -o "$1/no-table"
gcc "${small[@]}" -g1 -fno-asynchronous-unwind-tables "$source" -o "$1/debug-frame"
gcc "${small[@]}" -fno-asynchronous-unwind-tables "$source" -o "$1/no-cfi"
gcc "${small[@]}" -m32 -idirafter /usr/include/x86_64-linux-gnu \
  "$(dirname "$0")/../programs/known.c" -o "$1/32-bit"
