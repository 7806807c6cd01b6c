#!/bin/bash
# One run counts once, however it is given; different ones add up.
# Copyright (C) 2026 The eu-stackprof authors.
# SPDX-License-Identifier: GPL-3.0-or-later

# shellcheck source=common.sh
. "$(dirname "$0")/common.sh"
need_perf
make_program a.out
id=$(build_id a.out)

# seconds ARGUMENT...: the time of a in the sum of those.
seconds() {
  profile --report=flat -i "$@"
  flat a 3
}

# part STEM COUNT RUN-ID [MEMBER...]: a file of a run that took 3000 samples.
part() {
  stored "$1" $a "$2" "\"samples\": $2" "\"total-events\": ${2}000000" '"start": "2026-01-02T03:04:05Z"' \
    "\"duration\": ${duration:-3.5}" '"maxframes": 1' '"run-received": 3000' "\"run-id\": \"$3\"" "${@:4}"
}

part "one/gmon.$id" 3000 01
cp -r one copy
ln -s one link
for again in one ./one/ link copy "copy/gmon.$id.out"; do
  equal "one and $again" "$(seconds one "$again")" 3.000
  has err "leaving out '.*', which repeats 'one/gmon"
done
equal "three times" "$(seconds one copy link)" 3.000
has err 'the same goes for 1 more file'

# Another host's run may agree in all but its id, and a run has many parts.
part "twin/gmon.$id" 3000 02
equal "two runs" "$(seconds one twin)" 6.000
empty "their messages" "$(cat err)"
part "first/gmon.$id.pid-7" 1500 01 '"pid": 7'
part "second/gmon.$id.pid-8" 1500 01 '"pid": 8'
equal "two processes" "$(seconds first second)" 3.000
empty "their messages" "$(cat err)"

# Those are the first run once more, as are an earlier state of it and a conversion.
duration=1.5 part "earlier/gmon.$id" 1000 01
profile -i one --pprof=one.pb
for other in first earlier one.pb; do
  refused 'are of one run, whose samples would count twice' -i one $other
  refused 'are of one run' -i $other one
done

# A -pg file does not tell of its run, and two runs can write the same.
{ header && histogram $a $((a + 4)) 100 100; } >plain
ln plain hard
cp plain same
equal "one plain file" "$(seconds plain ./plain hard)" 1.00
equal "two plain files" "$(seconds plain same)" 2.00
has err "'same' has the same bytes as 'plain'"

compile uneven uneven.c
profile --pprof=a.gz -o a -- ./uneven 0.05
profile --pprof=b.gz -- ./uneven 0.05
gzip -dc a.gz >unpacked
profile -i a.gz --pprof=rewritten --folded=once
for again in ./a.gz unpacked rewritten; do
  profile -i a.gz $again --folded=twice
  cmp once twice || fail "$again was counted"
  has err "leaving out '$again'"
done
refused 'are of one run' -i a a.gz
profile -q -i a.gz b.gz --pprof=sum.gz
empty "messages for two runs" "$(cat err)"
profile -i sum.gz a.gz
has err "'a.gz' starts at the same instant as 'sum.gz'"
