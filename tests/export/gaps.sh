#!/bin/bash
# A stack that lacks frames in its middle keeps both ends, and is not called whole.
# Copyright (C) 2026 The eu-stackprof authors.
# SPDX-License-Identifier: GPL-3.0-or-later

# shellcheck source=common.sh
. "$(dirname "$0")/common.sh"
need protoc go gprof gprofng
compile prog split.c -no-pie
address() { echo $((0x$(nm prog | sed -n "s/ . $1\$//p") + 4)); }

# heavy has 3 s under light, and 1 s under medium, past the gap.
for mark in 'unwind failed' 'stack tree full'; do
  encode >foreign <<END
string_table: ["", "cpu", "milliseconds", "$PWD/prog", "$(build_id prog)", "[$mark]"]
sample_type { type: 1 unit: 2 } period_type { type: 1 unit: 2 } period: 10
mapping { id: 1 memory_start: 0x400000 memory_limit: 0x500000 filename: 3 build_id: 4 }
function { id: 1 name: 5 }
location { id: 1 mapping_id: 1 address: $(address main) }
location { id: 2 mapping_id: 1 address: $(address light) }
location { id: 3 mapping_id: 1 address: $(address medium) }
location { id: 4 mapping_id: 1 address: $(address heavy) }
location { id: 5 line { function_id: 1 } }
sample { location_id: [4, 2, 1] value: 3000 }
sample { location_id: [4, 5, 3, 1] value: 1000 }
END
  profile -i foreign --pprof=ours
  for file in foreign ours; do
    profile -i $file --folded=folded --report=flat --gprofng=gap.er -o gmon --force
    equal "the stacks of $file" "$(paste -s -d ' ' folded)" \
      "prog;main;light;heavy 300 prog;main;medium;[$mark];heavy 100"
    has out '25.0% of the stacks lack'

    top $file
    gprofng display text -metrics i.%totalcpu -functions gap.er >shown
    gprof -b -q gmon/*.exe gmon/*.out >graph
    for row in main:100 light:75 medium:25; do
      name=${row%:*}
      if [ $file = ours ]; then near "$name for pprof" "$(top_shares "$name" | cut -d ' ' -f 2)" "${row#*:}" 0; fi
      near "$name for gprofng" "$(awk -v name="$name" '$3 == name { print $2 }' shown)" "${row#*:}" 0
      near "$name for gprof" "$(awk -v name="$name" '/^\[/ && $(NF - 1) == name { print $2 }' graph)" "${row#*:}" 0
    done
    has shown "25.00 +\\[$mark\\]"
  done
done

# At the root, it becomes gprofng's own mark.
sed 's/\[truncated\]/[unwind failed]/' "$tests_dir/export/foreign.txtpb" | encode >rootless
profile -i rootless --gprofng=rootless.er
gprofng display text -metrics i.%totalcpu -functions rootless.er >shown
has shown '10.00 +<Stack-unwind-failed>'
lacks shown 'unwind failed'
