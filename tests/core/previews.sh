#!/bin/bash
# Samples that are walked side by side get the stacks that they would get one by one.
# Copyright (C) 2026 The eu-stackprof authors.
# SPDX-License-Identifier: GPL-3.0-or-later

# shellcheck source=common.sh
. "$(dirname "$0")/common.sh"
need g++

# agree COMMAND...: the first samples of a thread or a file are not scouted, but many must be.
agree() {
  local frames nodes samples scouted verdict
  "$build_dir/tests/tools/previews" "$@" >out
  grep -E ' (same|differing)$' out >rows
  equal "limits tried on $1" "$(wc -l <rows)" 5
  while read -r frames nodes samples scouted verdict; do
    equal "$1, with $frames callers and $nodes nodes" "$verdict" same
    between samples "$samples" 100 1e6
    between "percent scouted" "$scouted" 25 100
  done <rows
}

g++ -E "$programs/templates.cc" -o templates.ii
agree "$(g++ -print-prog-name=cc1plus)" -quiet -fpreprocessed -fsyntax-only templates.ii -o /dev/null

compile containers containers.cc -O0
agree ./containers

# Signal handlers, frames without CFI, and a library that takes the place of another.
compile frames frames.c -fno-builtin
agree ./frames
compile host plugin.c -ldl
for name in a b; do compile $name.so plugin.c -shared -fPIC -DPLUGIN=plugin_$name; done
agree ./host 0.3
