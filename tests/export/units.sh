#!/bin/bash
# Bytes and waiting are shown as what they are, and never added to CPU time.
# Copyright (C) 2026 The eu-stackprof authors.
# SPDX-License-Identifier: GPL-3.0-or-later

# shellcheck source=common.sh
. "$(dirname "$0")/common.sh"
need protoc gprofng
compile prog split.c -no-pie

# make_profile FILE TYPE UNIT HEAVY LIGHT [TEXT]: those amounts in two functions of prog.
make_profile() {
  local name number=0
  {
    echo "string_table: ['', '$2', '$3', '$PWD/prog', '$(build_id prog)', 'cpu', 'wall', 'nanoseconds']"
    echo "sample_type { type: 1 unit: 2 } ${6:-}"
    echo 'mapping { id: 1 memory_start: 0x400000 memory_limit: 0x500000 filename: 3 build_id: 4 }'
    for name in "heavy $4" "light $5"; do
      echo "location { id: $((++number)) mapping_id: 1 address: 0x$(nm prog | sed -n "s/ . ${name% *}\$//p") }"
      echo "sample { location_id: $number value: ${name#* } }"
    done
  } | encode >"$1"
}

make_profile heap inuse_space bytes 3000000 1000
make_profile block delay nanoseconds 30000 10000
make_profile cpu cpu nanoseconds 30000000 10000000 'period_type { type: 1 unit: 2 } period: 10000000'

# Each is the same after it has been saved in either form.
for row in 'heap|inuse_space|bytes|3000000|3001000' 'block|delay|seconds|0.000030|0.000040'; do
  IFS='|' read -r file event unit heavy all <<<"$row"
  profile -i "$file" --pprof="$file.pb" -o "$file.gmon"
  for input in "$file" "$file.pb" "$file.gmon"; do
    profile -i "$input"
    has err "^=== hottest functions: $event ===\$"
    has err "^ +self +$unit "
    profile --report=flat --annotate -i "$input"
    has out "$event.* In all: $all $unit\\.\$"
    has out "^ +[0-9.]+ +$heavy +$heavy .*heavy\$"
    has out "^  [0-9]+ [a-z]+ \\($event\\), "
    lacks out '[0-9] samples'
    refused "counts the event $event.* counts cpu-clock" -i cpu "$input"
    refused "the baseline counts $event.*, not cpu-clock; compare two profiles of one kind" -i cpu --baseline="$input"
  done
  gzip -dc "$file.pb" | decode >text
  lacks text '"cpu"'
  profile -i "$file" --gprofng="$file.er"
  gprofng display text -functions "$file.er" >shown
  has shown "Exclusive $event \\("
  lacks shown 'CPU'
done
profile -i heap --annotate
lacks out light
profile -i block --folded=-
equal "folded waiting" "$(paste -s -d ' ' out)" 'prog;heavy 30000 prog;light 10000'
make_profile smaller inuse_space bytes 1000000 1000
profile -i smaller --baseline=heap
has out '^ +-2000000 +3000000 +1000000 .* less +heavy$'
make_profile larger inuse_space kilobytes 3 1
refused 'inuse_space \(kilobytes\) but .* inuse_space \(bytes\)' -i heap larger

# Bare samples are what their period says.  Folded, those of 10 ms are ten of 1 ms.
make_profile quick samples count 5 20 'period_type { type: 5 unit: 7 } period: 1000000'
make_profile wall samples count 5 20 'period_type { type: 6 unit: 7 } period: 1000000'
make_profile slow samples count 3 0 'period_type { type: 5 unit: 7 } period: 10000000'
profile -i slow quick --folded=-
equal "two rates" "$(paste -s -d ' ' out)" 'prog;heavy 35 prog;light 20'
refused 'counts the event wall but .* counts cpu-clock' -i quick wall

make_profile none cpu nanoseconds 0 0
profile -i none --folded=-
has err "'none' holds no samples"
make_profile vast cpu nanoseconds 1000000000000000000 0
refused 'counts are too large' -i vast -o vast.gmon
