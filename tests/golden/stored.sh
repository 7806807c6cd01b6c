#!/bin/bash
# What an earlier release saved opens whole.
# Copyright (C) 2026 The eu-stackprof authors.
# SPDX-License-Identifier: GPL-3.0-or-later

# shellcheck source=common.sh
. "$(dirname "$0")/common.sh"

# Neither needs any file but its own.
rm -r debug shop libparts.so

profile -i run.pb.gz --folded=-
empty "what is said of the pprof file" "$(cat err)"
diff run.folded out || fail "the stacks are not those that were saved"

profile -i folder --report=flat
empty "what is said of the folder" "$(cat err)"
diff <(grep -E '^ +[0-9]' folder.report) <(grep -E '^ +[0-9]' out) ||
  fail "the rows are not those that were saved"

# Both are of one run, but gmon files have no room for code without a file.
has out "In all: .*, $(($(samples_in run.folded ^) - $(samples_in run.folded '\[jit\]$'))) samples"

for input in folder run.pb.gz; do
  profile -i $input -o "again-$input"
  for file in folder/*.out; do
    cmp "$file" "again-$input/${file#*/}" || fail "$input lacks counts or arcs of $file"
  done
done
