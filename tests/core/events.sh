#!/bin/bash
# Events that are not time, large counts, arcs, and the JSON file.
# Copyright (C) 2026 The eu-stackprof authors.
# SPDX-License-Identifier: GPL-3.0-or-later

# shellcheck source=common.sh
. "$(dirname "$0")/common.sh"
need jq
compile faults faults.c

for method in even flex; do
  profile -n 0 -e perf::PAGE-FAULTS:period=1 -G $method -o $method ./faults
  equal lost "$(lost)" 0
  found=$(stem $method faults)
  equal "largest bin" "$("$gmondump" 8 "$found.out" |
    awk '$1 == "bin" { n[$2] += $3; if (n[$2] > most) most = n[$2] } END { print most }')" 150000
  equal "gprof's count" "$(self_time "$found" touch_often)" 150000
done
"$gmondump" 8 "$found.out" >dump
has dump '^record [0-9]+ [0-9]+ 1 page-faults$'

# That file has no arcs.
status_is 0 gprof -b -q "$found.exe" "$found.out"
has out 'Call graph'

profile -e page-faults:period=100 -o period ./faults
seconds_are period faults touch_often 150000 1

# With a frequency the period varies, and is 1 at first.
profile -e page-faults -F 4000 -o freq --folded=folded ./faults
seconds_are freq faults touch_often 150000 10
seconds_are freq faults touch_rarely 50000 25
equal "folded events" "$(awk '{ n += $NF } END { print n }' folded)" \
  "$(awk '/^Sampled/ { print $2 }' err)"
lacks err 'poor estimate'
json=$(stem freq faults).json
equal event "$(jq -r '."libpfm-event"' "$json")" page-faults
jq -r '."libpfm-event-decoded"' "$json" >decoded
has decoded '^perf::PERF_COUNT_SW_PAGE_FAULTS'

# Each CPU has a period of its own, so keep to one.
profile -e page-faults:period=140000 taskset -c "$cpu" ./faults
has err 'the kernel counted 200[0-9]{3} page-faults, so the samples give a poor estimate'

compile known known.c -Wl,--package-metadata='{"name":"known"}' 2>/dev/null ||
  compile known known.c -Xlinker --package-metadata='{"name":"known"}'
SECRET=swordfish profile -o plain ./known 0.3 /swordfish
json=$(stem plain known).json
equal fields "$(jq -c '[."format-version", .buildid, .mainfile, .debugfile, ."branch-record",
  .rate, .maxframes, .package.name, ."run-lost", has("libpfm-event")]' "$json")" \
  "[1,\"$(build_id known)\",\"$work/known\",null,false,997,1,\"known\",0,false]"
within samples "$(jq .samples "$json")" 300 5
lacks "$json" "swordfish|\"$(uname -n)\""
equal link "$(readlink "${json%.json}.exe")" "$work/known"

# With whole stacks, gprof's inclusive times are true.
inclusive() {
  gprof -b -q "$1.exe" "$1.out" | awk -v name="$2" '/^\[/ && $(NF - 1) == name { print $2 }'
}
compile callers callers.c -fno-optimize-sibling-calls
profile -n 64 -o deep ./callers
found=$(stem deep callers)
near job_big "$(inclusive "$found" job_big)" 90 3
near job_small "$(inclusive "$found" job_small)" 10 3
near main "$(inclusive "$found" main)" 100 1

# Only a named event needs libpfm4.  A library that is not it stands for a missing one.
mkdir broken
gcc -shared -x c /dev/null -o broken/libpfm.so.4
LD_LIBRARY_PATH=broken profile true
LD_LIBRARY_PATH=broken status_is 125 "$stackprof" -e page-faults true
has err 'cannot load libpfm.*install libpfm4'
LD_LIBRARY_PATH=broken status_is 1 "$stackprof" --event-list
has err 'cannot load libpfm'
