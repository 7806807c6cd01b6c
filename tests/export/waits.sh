#!/bin/bash
# Waits in every output, and in what reads them.
# Copyright (C) 2026 The eu-stackprof authors.
# SPDX-License-Identifier: GPL-3.0-or-later

# shellcheck source=common.sh
. "$(dirname "$0")/common.sh"
compile waits waits.c
profile --wall --pprof=run.gz --interval=0.4 --folded=folded --annotate -- \
  sh -c './waits & sleep 1; cp folded early; wait'
between "microseconds in a snapshot" "$(samples_in early ';wait_for_reply;')" 3e5 1e6
asleep=$(samples_in folded '^waits;.*;wait_for_reply;')
within "microseconds asleep" "$asleep" 1.35e6 5
has out '^ *(9[0-9]|100)\.[0-9]+% \| +[0-9]+ +usleep \(135000\);'

profile -i run.gz --folded=again
same_files folded again
profile -i run.gz --metric=wait --folded=waiting
lacks waiting 'crunch [0-9]'
profile -i run.gz --metric=cpu --folded=busy
within "samples of CPU time" "$(samples_in busy ';crunch')" 150 10
lacks busy blocked

# Outputs of addresses charge a wait to its call; those for the compiler leave it out.
profile -i run.gz -o gmon -x waits --symbol-order=order
within "gprof's seconds" "$(self_time "$(stem gmon waits)" wait_for_reply)" "$asleep / 1e6" 2
has order '^crunch$'
profile -i run.gz --metric=cpu -x waits --symbol-order=busy.order
same_files order busy.order
profile -i gmon --annotate=wait_for_reply
has out '^ *(9[0-9]|100)\.[0-9]+% \| +[0-9]+ +usleep \(135000\);'
if part gprofng need gprofng; then
  profile -i run.gz --gprofng=run.er
  within "gprofng's nanoseconds" "$(gprofng display text -functions run.er | awk '$NF == "wait_for_reply" { print $1 }')" "$asleep * 1000" 2
fi

if part pprof need go; then
  for row in "wall:wait_for_reply:$asleep" "wait:wait_for_reply:$asleep" "cpu:crunch:150000"; do
    IFS=: read -r type name wanted <<<"$row"
    top run.gz -sample_index="$type" -unit=us
    within "pprof's $type" "$(NAME=$name awk '$6 == ENVIRON["NAME"] { print $4 + 0 }' top)" "$wanted" 10
  done
  go tool pprof -proto -output=rewritten.gz run.gz 2>err
  profile -i rewritten.gz
  has err '^ +[0-9.]+% +1\.3[0-9]+  waits: \[blocked: clock_nanosleep\] <- .* <- wait_for_reply '
fi

# The length of a wait is measured, so a single one that doubles is no noise.
profile --wall --pprof=before.gz -- sleep 0.2
profile --wall --baseline=before.gz -- sleep 0.4
has out '^ +\+0\.(19|20)[0-9] .* more  \[blocked: clock_nanosleep\]$'
profile --pprof=plain.gz -- true
status_is 125 "$stackprof" --wall --baseline=plain.gz -- touch started
has err 'the baseline counts cpu-clock, not wall; .*--metric=cpu'
[ ! -e started ] || fail "the command ran"
profile -i plain.gz --baseline=before.gz

# Another tool's sample types are metrics too.
if part "sample types" need protoc; then
  encode >heap <<'END'
string_table: ["", "objects", "count", "space", "bytes", "freed", "grow"]
sample_type { type: 1 unit: 2 } sample_type { type: 5 unit: 4 } sample_type { type: 3 unit: 4 }
function { id: 1 name: 6 } location { id: 1 line { function_id: 1 } }
sample { location_id: 1 value: [3, -1, 4096] }
END
  profile -i heap --folded=-
  has out ';grow 4096$'
  profile -i heap --metric=objects --folded=-
  has out ';grow 3$'
  refused "the profile has: objects, space$" -i heap --metric=freed
fi
