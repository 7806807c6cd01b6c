#!/bin/bash
# Another tool's pprof file gives gmon files and listings, or says why not.
# Copyright (C) 2026 The eu-stackprof authors.
# SPDX-License-Identifier: GPL-3.0-or-later

# shellcheck source=common.sh
. "$(dirname "$0")/common.sh"
need go protoc ld.lld

# Go before 1.24 gives its programs no build-id, and later ones can leave it out.
flags=()
if go tool link -h 2>&1 | grep -q gobuildid; then flags=(-ldflags='-B none'); fi
for mode in exe pie; do
  go build "${flags[@]}" -buildmode=$mode -o profiled "$programs/profiled.go"
  ./profiled >go.gz
  refused "cannot write gmon files.*profiled' has no build-id.* with -x" -i go.gz -o $mode
  profile -i go.gz --annotate
  has err 'no build-id to find it by.* with -x'
  profile -i go.gz --folded=folded -x profiled -o $mode --annotate
  lacks err 'no code'
  has out '^ *[0-9.]+% \| .*mix'
  profile -i $mode --report=flat
  near "main.spin in the gmon files of $mode" "$(awk '$NF == "main.spin" { print $1 }' out)" "$(share folded ';main.spin$')" 3
done
compile known known.c
refused "'known' does not match 'go.gz', which has other functions" -i go.gz -x known -o wrong

# lld puts code at other addresses than its offsets, which are all that the file has.
compile prog split.c -fuse-ld=lld -pie -Wl,--build-id
read -r offset vaddr < <(readelf -lW prog | awk '$1 == "LOAD" && / E / { print $2, $3 }')
heavy=$((0x$(nm prog | sed -n 's/ . heavy$//p') - vaddr + offset))
encode >lld <<END
string_table: ["", "cpu", "milliseconds", "$PWD/prog", "$(build_id prog)", "[jit]"]
sample_type { type: 1 unit: 2 }
mapping { id: 1 memory_start: 0x550000000000 memory_limit: 0x550000100000 filename: 3 build_id: 4 }
mapping { id: 2 memory_start: 0x7f0000000000 memory_limit: 0x7f0000100000 filename: 5 }
location { id: 1 mapping_id: 1 address: $((0x550000000000 + heavy)) }
location { id: 2 mapping_id: 2 address: 0x7f0000000010 }
sample { location_id: 1 value: 750 }
sample { location_id: 2 value: 250 }
END
profile -i lld -o gmon
has err "gmon files lack 25.0% of the profile, mostly because '\\[jit\\]'"
profile -i gmon lld --report=flat
has out '^ +[0-9.]+ +1.50+ +1.50+ .*heavy$'

# Our own files need no binary, but gprof does.
profile -i lld --pprof=ours
mv prog moved
status_is 1 "$stackprof" -i lld -o lost
has err "cannot write gmon files.*prog' was not found.* with -x"
profile -i ours -o bare
has err "no gmon.$(build_id moved).exe, as that build .* name it with -x"
profile -i ours -o named -x moved --per-process
[ -e "named/gmon.$(build_id moved).exe" ] || fail "-x was no cure"
has err 'do not tell processes apart'
