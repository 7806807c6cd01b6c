#!/bin/bash
# Deep recursion in Python is whole, and its frames are true where the native ones are cut.
# Copyright (C) 2026 The eu-stackprof authors.
# SPDX-License-Identifier: GPL-3.0-or-later

# shellcheck source=common.sh
. "$(dirname "$0")/common.sh"
need_bpf

for python in "${pythons[@]:0:2}" "${pythons[-1]}"; do
  echo "== $python"
  profile -n 8192 --folded=folded "$python" recurse.py 900
  between "whole" "$(whole_stacks)" 95 100
  python_only folded
  exact=$(awk '/;leaf;/ { count = gsub(/;direct/, "") + gsub(/;through_c/, ""); all += $NF
      if ($1 ~ /^;<module>;leaf;/ && (count == 901 || count == 201)) exact += $NF } END { print 100 * exact / all }' folded.py)
  between "with every call" "$exact" 95 100

  # Python's own chain goes on past the mark.
  profile --stack-size=4096 --folded=folded "$python" recurse.py 30
  python_only folded
  between "from the module" "$(of folded.py '^;<module>(;through_c)+;\[truncated\](;through_c)+;leaf;' ';through_c;.*leaf;')" 99 100
done

profile -n 8192 "${pythons[0]}" recurse.py 3000
has err '% had more Python frames than BPF reads\.$'
profile -n 100 --folded=folded "${pythons[0]}" recurse.py 3000
has err 'had more than 100 callers; try -n 256'
between "marked" "$(of folded '\[truncated\];.*;leaf ' ';leaf ')" 100 100
