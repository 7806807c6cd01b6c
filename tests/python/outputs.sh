#!/bin/bash
# Each output has the frames of Python, those of its interpreter, or both.
# Copyright (C) 2026 The eu-stackprof authors.
# SPDX-License-Identifier: GPL-3.0-or-later

# shellcheck source=common.sh
. "$(dirname "$0")/common.sh"
need_bpf
eval=_PyEval_EvalFrameDefault

outputs=(--folded=folded --flamegraph=page.html --report --symbol-order=order -o gmon)
profile -q --pprof=run.pb.gz "${outputs[@]}" "$python" timed.py 0.5
mv out report
has folded ";$eval;<module> \\(timed.py\\);repeat \\(timed.py\\);plain \\(timed.py\\);"
between "plain itself" "$(awk '/ plain \(timed.py\)$/ { print $1; exit }' report)" 20 33
has report ' <lambda> \(timed.py:[0-9]+\)'
lacks report 'timed.py\) \(timed.py'
has page.html '\["plain \(timed.py\)",[0-9]+,"[^"]*/timed.py:11"\]'
has page.html '\["python","[^"]*/timed.py"\]'
has order "^$eval\$"
lacks order 'timed|plain'

# The native files have every sample, and each where it fell.
near "samples in gmon files" "$(cat gmon/*.json | awk -F '[:,]' '/"samples":/ { sum += $2 } END { print sum }')" "$(samples_in folded ^)" 0
profile -i gmon --report=flat
lacks out 'timed\.py'

# A saved profile gives the same, also in a sum.
mkdir again
(cd again && "$stackprof" -q -i ../run.pb.gz "${outputs[@]}" >report)
for file in folded order; do cmp $file again/$file; done
tail -n +7 report | cmp - again/report
profile --pprof=other.pb.gz "$python" timed.py 0.1
profile -i run.pb.gz other.pb.gz --report=flat
equal "rows of plain in a sum" "$(grep -c ' plain (timed.py)$' out)" 1
profile -i gmon other.pb.gz --report=flat
lacks out 'timed\.py'
profile -i other.pb.gz --baseline=run.pb.gz --report
has out 'less +.*plain \(timed.py\)'

# Of the stacks with Python frames, none shows the interpreter unless asked to.
total_of() { awk -v name="$1" '/^\[/ && index($0, " " name " ") { total = $3 + $4 } END { print total + 0 }' out; }
profile -i run.pb.gz --report=graph
between "seconds under the interpreter" "$(total_of $eval)" 0 0.01
profile -i run.pb.gz --report=graph --interpreter-frames
between "with --interpreter-frames" "$(total_of $eval)" 0.45 0.8
profile -i run.pb.gz
has err '^ +[23][0-9]\.[0-9]% .*%  plain \(timed.py\) +<- '
profile -i run.pb.gz --flamegraph=page.html --interpreter-frames
has page.html "\\[\"$eval\""

profile -i run.pb.gz --report=graph --only=$eval
between "when it is asked for" "$(total_of $eval)" 0.45 0.8
profile -i run.pb.gz --report=flat --only=Shape.__init__
equal "rows of one method" "$(grep -c '(timed.py)$' out)" 1
profile -i run.pb.gz --annotate
has out '^Profile trace for function: plain \(timed.py\) \['
has out '^ *[0-9.]+% \| +14 +total \+= 7 \*\* '
lacks err '<frozen'
profile -i run.pb.gz --annotate=$eval
has out "^Profile trace for function: $eval\\(\\) \\["

if part pprof need go; then
  GOCACHE=$work/go-cache PPROF_TMPDIR=$work/pprof-tmp go tool pprof -top -lines -nodefraction=0 run.pb.gz >top
  has top ' plain \(timed.py\) .*timed.py:14$'
  has top ' <module> \(timed.py\) '
fi

# Names are the program's to choose.
profile --folded=folded --annotate --report=flat "$python" -c 'def f(): sum(range(9000000))
f.__code__ = f.__code__.replace(co_name="x", co_filename="\udcff\x1b[2J.py", **{"co_qualname": "a;b\n\U0001f40d"})
f()'
has folded ';a:b\\x0a🐍 \(\\x1b\[2J.py\)'
lacks out $'\033'
