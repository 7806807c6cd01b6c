#!/bin/bash
# Every layout of gmon file is read, and sums are exact.
# Copyright (C) 2026 The eu-stackprof authors.
# SPDX-License-Identifier: GPL-3.0-or-later

# shellcheck source=common.sh
. "$(dirname "$0")/common.sh"
need gcc gprof

# Each of these files has 3 s in a, which calls b twice, and 1 s in b.
tagged() {
  version=$1 header
  histogram $a $c 100 100 0 0 200 0 100 0 0
  arc $((a + 4)) $((b + 4)) 2
}

bsd() {
  number $word $a
  number $word $c
  if [ "$1" = new ]; then
    number 4 $((2 * word + 24 + 16))
    number 4 0x51879
    number 4 1000
    head -c 12 /dev/zero
    bins 1000 0 0 2000 0 1000 0 0
  else
    number 4 $((2 * word + 4 + 16))
    bins 100 0 0 200 0 100 0 0
  fi
  number $word $((a + 4))
  number $word $((b + 4))
  number $word 2
}

for target in 'x86_64 8 little' 'i386 4 little' 'powerpc64 8 big' 'powerpc 4 big'; do
  read -r cpu word order <<<"$target"
  part "files of $cpu" need clang ld.lld || continue
  make_program "$cpu" clang "--target=$cpu-linux-gnu" -fuse-ld=lld
  for maker in 'tagged 1' 'tagged 0' 'bsd new' 'bsd old'; do
    $maker >file
    profile --report -x "$cpu" -i file
    near "$cpu, $maker" "$(flat a 3)" 3 0
    near "its total" "$(line a own a | cut -d ' ' -f 1)" 100 0
    equal "its calls" "$(flat b 4)" 2
  done

  # What we write has the object's word size and byte order.
  cp file twin
  profile -x "$cpu" -i file twin -o "sum-$cpu"
  profile --report -i "sum-$cpu"
  equal "the sum for $cpu" "$(flat a 3) $(flat b 4)" '6.00 4'
done
word=8 order=little
make_program a.out

# Bins of 6.4 bytes: the third is shared by a and b, and nothing is gained or lost.
{ header && histogram $a $c 100 100 100 300 100 100; } >file
profile --report=flat -i file
equal "shared bins" "$(flat a 3) $(flat b 3)" '4.00 3.00'

# elfutils writes bins of one byte, and its arcs are samples.
id=$(build_id a.out)
mkdir theirs
{ header && histogram $((b - 2)) $((b + 2)) 1000 0 250 750 0 && arc $((a + 4)) $b 750; } >"theirs/gmon.$id.out"
printf '{"buildid":"%s","mainfile":"%s/a.out","branch-record":false}' "$id" "$PWD" >"theirs/gmon.$id.json"
profile --report -i theirs
equal "bins of one byte" "$(flat a 3) $(flat b 3)" '0.250 0.750'
lacks out ' call(s|ed) +(name|[mun]?s/call)'
has out 'top two frames'

# as_elfutils DIMENSION RATE [EVENT]: its ranges include their ends, and an arc starts
# after its call, which here is the last instruction of a.
as_elfutils() {
  {
    header
    dimension=$1 histogram $((b - 1)) $b "$2" 100 200
    dimension=$1 histogram $c $c "$2" 700
    arc $b $c 700
  } >"theirs/gmon.$id.out"
  printf '{ "buildid": "%s", "mainfile": "%s"%s }' "$id" "$PWD/${program:-a.out}" "${3:+, \"libpfm-event\": \"$3\"}" \
    >"theirs/gmon.$id.json"
  profile --report -i theirs
}
as_elfutils ticks 1000
equal "its default event" "$(flat a 3) $(flat b 3) $(flat c 3)" '0.100 0.200 0.700'
equal "its caller" "$(line c caller a)" '0.700 0.000 100.0%'
as_elfutils perf::CPU-CLOCK 500 perf::CPU-CLOCK:freq=500
equal "a clock with a frequency" "$(flat c 3)" 1.400
as_elfutils perf::TASK-CLOC 50000 perf::TASK-CLOCK:period=50000
near "a clock with a period" "$(flat c 3)" 0.035 0
as_elfutils perf::PAGE-FAUL 10 perf::PAGE-FAULTS:period=10
equal "an event with a period" "$(flat c 3)" 7000
has out 'event is page-faults\.'
as_elfutils cycles:freq=400 4000 cycles:freq=4000
equal "an event with a frequency" "$(flat c 3)" 700
has out 'event is cycles-samples'
{ header && dimension=ticks histogram $a $a 1000 65535; } >"theirs/gmon.$id.out"
header >theirs/gmon.0123456789abcdef.out
echo '{ "buildid": "0123456789abcdef" }' >theirs/gmon.0123456789abcdef.json
profile --report -i theirs
has err 'stopped at 65535'
refused 'holds no samples' -i theirs/gmon.0123456789abcdef.out
rm theirs/*
if part 'a 32-bit program' need clang ld.lld; then
  id=$(build_id i386) program=i386 as_elfutils ticks 1000
  equal "a 32-bit program in 64-bit words" "$(flat c 3)" 0.700
  rm theirs/*
fi
as_elfutils ticks 1000

# Time that came from callers which the file lacks is not given to the others.
{ header && histogram $b $((b + 2)) 1000 1000 && arc $((a + 4)) $b 10; } >"theirs/gmon.$id.out"
profile --report -i theirs
equal "the known caller" "$(line b caller a)" '0.010 0.000 1.0%'
equal "the others" "$(line b caller '<unknown>')" '0.990 0.000 99.0%'

# Basic blocks are listed, and survive a sum.
{
  tagged 1
  number 1 2 && number 4 2 && number 8 $a && number 8 7 && number 8 $b && number 8 5000000000
} >blocks
cp blocks twin
profile -i blocks twin -o sum-blocks
profile --report=flat -i sum-blocks
has out '^ +10000000000 +0x10010 +b$'
has out '^ +14 +0x10000 +a$'

# Sums pass 16 bits in bins and 32 in arcs, and rates may differ.
{ header && histogram $a $((a + 4)) 100 60000 && arc $a $b 4000000000; } >slow
{ header && histogram $a $((a + 4)) 1000 60000 && arc $a $b 1; } >fast
cp slow twin
profile --report -i slow twin fast -o sum
near "seconds of the sum" "$(flat a 3)" 1260 0
equal "calls of the sum" "$(flat b 4)" 8000000001
near "seconds for gprof" "$(self_time "$(stem sum a.out)" a)" 1260 0
gprof -b -p a.out sum/*.out >theirs.txt
has theirs.txt ' 8000000001 '

# A folder can be summed in place, even if it has the only copy of the program.
profile -i slow -o sum
has err 'count twice'
exe=$(echo sum/*.exe)
rm "$exe"
mv a.out "$exe"
profile -i sum -o sum --force
equal "files after summing in place" "$(echo sum/*.out | wc -w)" 1
profile --report=flat -i sum
near "seconds after that" "$(flat a 3)" 1860 0

# From another machine: the program is found through -x or by its build-id.
mv "$exe" moved
profile --report=flat -i sum
has err 'cannot find .* name it with -x'
has out 'a.out\+0x10000'
profile --report=flat -i sum -x moved
near "seconds with -x" "$(flat a 3)" 1860 0
cp out expected
mkdir -p "debug/.build-id/${id:0:2}"
cp moved "debug/.build-id/${id:0:2}/${id:2}.debug"
profile --report=flat -i sum --debuginfo-path="$PWD/debug"
cmp out expected

# The JSON file reads the same however it is laid out.
json=$(echo sum/*.json)
cp "$json" original
for change in "tr -d '\n '" "sed 's/$/\r/'" "sed '1s/^/\xef\xbb\xbf/'" 'iconv -t UTF-16' \
  "sed '1s/{/{ \"later\": [1, {\"rate\": 5}],/'" "sed 's/: 1000000,/: 1e6,/'"; do
  sh -c "$change" <original >"$json"
  profile --report=flat -i sum/* -x moved
  cmp out expected || fail "the report changed after $change"
done
