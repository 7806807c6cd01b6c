#!/bin/bash
# Fill the folder $1 with small zip archives, Go tables and assembly.
# Copyright (C) 2026 The eu-stackprof authors.
# SPDX-License-Identifier: GPL-3.0-or-later

set -eu
programs=$(realpath "$(dirname "$0")/../programs")
cd "$1"
small=(-shared -fPIC -nostdlib '-Wl,-z,noseparate-code,-z,norelro,-z,max-page-size=16')
for magic in 0xfffffffa 0xfffffff0 0xfffffff1; do
  gcc "${small[@]}" -s -DMAGIC=$magic "$programs/gotables.c" -o go-$magic
done
gcc "${small[@]}" "$programs/labels.s" -o labels
gcc "${small[@]}" -s "$programs/labels.s" -o stripped
for style in plain zip64; do python3 "$programs/pack.py" $style $style.zip stripped >/dev/null; done
