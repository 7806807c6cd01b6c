#!/bin/bash
# Stored events are summed only if they are the same, and in any units.
# Copyright (C) 2026 The eu-stackprof authors.
# SPDX-License-Identifier: GPL-3.0-or-later

# shellcheck source=common.sh
. "$(dirname "$0")/common.sh"
make_program a.out
id=$(build_id a.out)
rate=1

# event FOLDER NAME GIVEN DECODED: 5 thousand of it in a, as format 1 has stored them.
event() {
  dimension=k stored "$1/gmon.$id" $a 5 "\"event\": \"$2\"" "\"libpfm-event\": \"$3\"" \
    "\"libpfm-event-decoded\": \"$4\"" '"events-per-count": 1000'
}

summed() {
  profile --report=flat -i "$@"
  equal "the sum of $*" "$(flat a 3)" $((5000 * $#))
}

# Raw events were once stored without a name.
event raw '' r003c perf_raw:::u=1:k=0
event spelt '' perf_raw::r3c:period=9 perf_raw:::u=1:k=0:period=9:freq=9
event named r3c r3c perf_raw:::u=1:k=0
event other '' r00c5 perf_raw:::u=1:k=0
summed raw spelt named
has out 'event is r3c\.'
refused "counts the event rc5 but 'raw/.*' counts r3c" -i raw other
refused 'the baseline counts rc5, not r3c' -i raw --baseline=other
profile -i raw spelt --pprof=sum.pb
refused 'counts the event rc5 but .* counts r3c' -i sum.pb other

# Their sums lost the code too.  Only the files of one sum are known to agree.
nameless() { dimension=k stored "$1" $a 5 '"event": ""' '"events-per-count": 1000' "${@:2}"; }
nameless "first/gmon.$id" '"duration": 1.5' '"pid": 7'
nameless "beside/gmon.$id" '"duration": 1.5' '"pid": 8'
nameless "second/gmon.$id" '"duration": 2.5'
summed first beside
refused 'do not say which event they count, so they cannot be summed' -i first second
refused 'counts the event r3c but .* counts \(unnamed\)' -i first raw

# And names lacked the modifiers.
event all uops_retired:all UOPS_RETIRED skl::UOPS_RETIRED:ALL:i=0:c=0:u=1:k=0:precise=0
event precise uops_retired:all UOPS_RETIRED:precise=2 skl::UOPS_RETIRED:ALL:i=0:c=0:u=1:k=0:precise=2
event stalls uops_retired:all UOPS_RETIRED:STALL_CYCLES skl::UOPS_RETIRED:ALL:i=1:c=1:u=1:k=0:precise=0
event newer uops_retired:all:i=1:c=1 UOPS_RETIRED:c=1:i skl::UOPS_RETIRED:ALL:i=1:c=1:u=1:k=0:precise=0
event kernel uops_retired:all UOPS_RETIRED:k skl::UOPS_RETIRED:ALL:i=0:c=0:u=0:k=1:precise=0
event hits perf_count_hw_cache_l1d:read L1-DCACHE-LOADS perf::PERF_COUNT_HW_CACHE_L1D:READ:ACCESS:u=1:k=0
event misses perf_count_hw_cache_l1d:read L1-DCACHE-LOAD-MISSES perf::PERF_COUNT_HW_CACHE_L1D:READ:MISS:u=1:k=0
refused 'counts the event .*read:miss but .* counts .*read:access' -i hits misses
summed all precise
lacks err 'kernel code'
summed stalls newer
refused 'counts the event uops_retired:all:i=1:c=1 but .* counts uops_retired:all,' -i all stalls
summed all kernel
has err 'not cover the same of user and kernel code'
profile -i all --baseline=kernel
has err 'not cover the same of user and kernel code'

# counted FOLDER VADDR COUNT PREFIX UNIT SAMPLES EVENTS
counted() {
  dimension=$4loads stored "$1/gmon.$id" "$2" "$3" '"event": "loads"' "\"events-per-count\": $5" \
    "\"samples\": $6" "\"total-events\": $7"
}
unit_of() { sed -n 's/.*"events-per-count": \([0-9]*\).*/\1/p' "$1"/*.json; }

# A unit stays while a sample is about that much, and shrinks when it is far less.
counted often $a 60 M 1000000 100 60000000
counted seldom $a 2 M 1000000 4000 2000000
counted fine $b 7 '' 1 7 7
profile -i often -o kept
equal "the unit of heavy samples" "$(unit_of kept)" 1000000
lacks err 'rounded'
profile -i seldom -o refined
equal "the unit of light samples" "$(unit_of refined)" 1000
has err '4000 samples as just 2 counts'
profile -i kept refined fine -o sum
profile --report=flat -i sum
equal "a sum over three units" "$(flat a 3) $(flat b 3)" '62000000 7'
