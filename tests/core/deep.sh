#!/bin/bash
# BPF copies the stacks that the kernel's copy cannot hold, up to a limit.
# Copyright (C) 2026 The eu-stackprof authors.
# SPDX-License-Identifier: GPL-3.0-or-later

# shellcheck source=common.sh
. "$(dirname "$0")/common.sh"
need_bpf
compile deep deep.c -pthread -fno-stack-clash-protection

# exactly DEPTH: the percent of the samples in leaf that are below so many calls of descend, and no mark.
exactly() {
  awk -v depth="$1" '/;leaf[; ]/ { all += $NF; if (gsub(/;descend/, "") == depth && !/;\[/) exact += $NF }
    END { print 100 * exact / all }' folded
}

profile --folded=folded ./deep 200 1
between "a first thread" "$(exactly 201)" 95 100
for kind in thread fiber; do
  profile --bpf=on --folded=folded ./deep $kind 0.5
  between "a $kind" "$(exactly 201)" 95 100
  has folded ";in_$kind;descend;"
done
profile --bpf=on --folded=folded ./deep untouched 0.5
between "past untouched pages" "$(share folded '^deep;_start;.*;main;untouched;leaf')" 95 100
profile -F 200 --folded=folded sh -c 'sleep 0.3; ./deep 900 0.5; true'
between "a later child" "$(exactly 901)" 70 100

profile --wall --folded=folded ./deep asleep 0.3
between "a wait" "$(samples_in folded '^deep;_start;.*;main;descend;.*;nap;')" 285e3 330e3

profile --folded=folded ./deep 1500 0.5
has err '% were deeper than the 1048576 bytes that BPF copies; try --stack-limit=8388608\.$'
between "marked" "$(share folded '^deep;\[truncated\];descend;')" 95 100
profile --bpf=on -F 200 --stack-limit=8388608 --folded=folded ./deep 1500 0.5
between "with a higher limit" "$(exactly 1501)" 90 100

# The time that the copying takes is not the program's.
profile -F 4000 --folded=folded ./deep compare 2
near "the same work, deep down" "$(calc "100 * $(samples_in folded ';descend;count$') / $(samples_in folded ';count$')")" 50 4
has err ' s went into reading deep stacks, and are left out; lower -F'

# Where we cannot keep up, callers are lost and samples are not.
profile -F 5000 --folded=folded ./deep 900 0.5
equal "lost" "$(lost)" 0

profile --bpf=off --folded=folded ./deep 200 0.2
has err '% were deeper than the kernel can copy, and BPF is off; leave out --bpf=off\.$'
if part "another PID namespace" need_root; then
  status_is 0 "${apart[@]}" "$stackprof" --bpf=on --folded=folded ./deep thread 0.5
  between "in another PID namespace" "$(exactly 201)" 95 100
fi
