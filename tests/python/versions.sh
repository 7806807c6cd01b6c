#!/bin/bash
# In each version: true shares and lines, exact pairs with C, and code whose address is reused.
# Copyright (C) 2026 The eu-stackprof authors.
# SPDX-License-Identifier: GPL-3.0-or-later

# shellcheck source=common.sh
. "$(dirname "$0")/common.sh"
need_bpf
cpu=$(awk '/^Cpus_allowed_list/ { print $2 + 0 }' /proc/self/status)
compile native.so python/native.c -shared -fPIC

for python in "${pythons[@]}"; do
  echo "== $python"
  profile -F 2000 --pprof=timed.pb.gz --folded=folded "$python" timed.py 0.7
  between "whole" "$(whole_stacks)" 99 100
  mv out measured
  python_only folded
  all=$(awk '{ all += $2 } END { print all }' measured)
  while read -r name seconds; do
    near "$name" "$(of folded.py "[;.]$name;" ';repeat;')" "$(calc "100 * $seconds / $all")" 3
    profile -i timed.pb.gz --annotate="timed.py:*$name"
    between "its hot line" "$(grep -a -m 1 "# hot: $name" out | tr -d % | awk '{ print $1 }')" 80 100
  done <measured
  has folded ';_PyEval_EvalFrameDefault;<module> \(timed.py\);'
  has folded.py '^;<module>;repeat;<lambda>;(Shape\.)?__init__; '
  has folded.py '^;<module>;repeat;<lambda>;.*_run;coroutine; '
  has folded.py '^;(Thread\.)?_bootstrap;.*run;repeat;线程; '
  if (($(minor_of "$python") >= 11)); then has folded ';Shape\.__init__ \(timed.py\)'; fi

  # 3.9 itself forgets the callers.
  profile --folded=folded "$python" throw.py
  python_only folded
  callers='<module>;driver;outer'
  if (($(minor_of "$python") == 9)); then callers='\[unwind failed\]'; fi
  between "in a throw" "$(samples_in folded.py "^;$callers;middle;inner;spin;")" 270 310
  lacks folded 'inner \(throw.py\);.*gen_throw|spin \(throw.py\);.*_PyEval_EvalFrameDefault'

  profile -F 10000 --folded=folded "$python" pairs.py ./native.so 0.5
  python_only folded
  between "samples in C" "$(samples_in folded.py ';c_(left|right);$')" 2000 6000
  between "paired rightly" "$(of folded.py '^;<module>;(left;c_left|right;c_right|outer;c_calls_back;inner;c_left);$' ';c_(left|right);$')" 99.9 100

  profile -F 3000 --folded=folded "$python" reuse.py ./native.so
  between "addresses that were reused" "$(awk '{ print $2 }' out)" 100 1e6
  between "named rightly" "$(of folded 'aaa \(aaa.py\);.*;c_left$|bbb \(bbb.py\);.*;c_right$' ';c_(left|right)$')" 99.9 100

  # Before 3.12, the first twin may go unnoticed for seven samples on each CPU.
  profile -F 3000 --folded=folded taskset -c "$cpu" "$python" reuse.py ./native.so slow
  between "named wrongly" "$(samples_in folded 'aaa \(aaa.py\);.*;c_right$|bbb \(bbb.py\);.*;c_left$')" \
    0 $(($(minor_of "$python") < 12 ? 7 : 0))
  between "named" "$(samples_in folded ';(aaa|bbb) ')" 1000 2000
done
