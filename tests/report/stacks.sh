#!/bin/bash
# Reports from whole stacks: true shares, choices, and the same again from a file.
# Copyright (C) 2026 The eu-stackprof authors.
# SPDX-License-Identifier: GPL-3.0-or-later

# shellcheck source=common.sh
. "$(dirname "$0")/common.sh"
need_perf
need script

# total FUNCTION: its inclusive percentage.
total() { line "$1" own "$1" | cut -d ' ' -f 1; }

# share_of ENTRY CALLER
share_of() { line "$1" caller "$2" | cut -d ' ' -f 3 | tr -d %; }

compile callers callers.c -fno-optimize-sibling-calls
profile --report --pprof=callers.pb -o deep -- ./callers
has err 'to see the result: eu-stackprof --report -i deep$'
near "job_big" "$(total job_big)" 90 3
near "job_small" "$(total job_small)" 10 3
near "job_big's share of dispatch" "$(share_of dispatch job_big)" 90 3
between "main" "$(total main)" 98 100
between "spin" "$(flat spin 1)" 98 100
has out '^\[[0-9]+\] .* main \(callers\) \[[0-9]+\]$'
has out '\(libc\.so\.6\)'
lacks out ' call(s|ed) +(name|[mun]?s/call)|[[:cntrl:]]'
equal "headings" "$(grep -cE '^(Flat profile|Call graph|Index by function name):$' out)" 3
equal "the index" "$(sed -n '/^Index/,$p' out | grep -oE '\[[0-9]+\]' | wc -l)" "$(grep -c '^\[' out)"
cp out live
big=$(total job_big)

# Arcs from whole stacks give the same totals.
profile --report=graph -i deep
near "job_big from arcs" "$(total job_big)" "$big" 1
lacks out 'Flat profile|Index by|top two'

mv callers gone
profile --report -i callers.pb
cmp out live || fail "the saved profile gives another report"
mv gone callers

# Choices leave every figure as it was.
line_of_big=$(grep -n 'dispatch (x, 4500000)' "$programs/callers.c" | cut -d : -f 1)
for spec in job_big '*_b?g' callers.c:job_big "callers.c:$line_of_big" callers:job_big; do
  profile -i callers.pb "--only=$spec"
  equal "entries for $spec" "$(graph out | awk '$2 == "own" { print $1, $4 }')" "job_big $big"
done
profile -i callers.pb --only=callers.c '--exclude=job_s*'
lacks out 'job_small|^\[.*libc'
equal "job_big among others" "$(total job_big)" "$big"
status_is 1 "$stackprof" -i callers.pb --only=job_bog
has err 'near names: job_big'

# Recursion counts once, and makes no cycle.
compile cycle cycle.c -O1 -fno-inline
profile --report --pprof=cycle.pb --folded=folded -- ./cycle
for name in main ping pong helper descend other; do
  near "$name beside its stacks" "$(total $name)" "$(share folded ";$name(;|\$)")" 0.06
done
near "an edge in a recursion" "$(calc "$(share_of ping pong) * $(total ping) / 100")" "$(share folded ';pong;ping')" 0.2
lacks out '<cycle'
near "descend" "$(total descend)" "$(calc '100 * 71 / 345')" 6
between "ping" "$(total ping)" 68 88
equal "other's part of main" "$(line main callee other | cut -d ' ' -f 1-2)" "$(line other own other | cut -d ' ' -f 2-3)"
equal "descend's callers" "$(share_of descend main)" 100.0
profile -i cycle.pb --static-call-graph --unused
equal "a static call" "$(line main callee never_called)" '0.000 0.000 static'
equal "an unused function" "$(flat never_called 3)" 0.000
lacks out qsort
profile -i cycle.pb --unused --only=qsort
equal "one of a library" "$(flat qsort 3)" 0.000

profile --report -n 1 -- ./cycle
has out 'lack outer frames'
has out 'top two frames'

# Long names are shortened for a terminal only, and no name is taken for a command.
compile containers containers.cc -O1 -fno-inline
objcopy --redefine-sym "main=$(printf 'ma\033[2Jin')" containers
profile --report --pprof=containers.pb -- ./containers
has out 'ma\\x1b\[2Jin'
between "the longest line in a pipe" "$(wc -L <out)" 200 100000
for columns in 80 132; do
  COLUMNS=$columns script -qec "'$stackprof' --report -i containers.pb" /dev/null </dev/null | tr -d '\r' >out
  between "the longest line on a terminal" "$(wc -L <out)" $((columns - 10)) $columns
  has out 'std::map<.*>::operator\[\]'
  lacks out '[[:cntrl:]]'
done

# Other events are counted, not timed.
profile --report -e perf::PAGE-FAULTS:period=1 -- true
has out 'The event is page-faults'
lacks out seconds
