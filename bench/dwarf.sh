#!/bin/bash
# Lines and inlined calls from very large DWARF, beside llvm-symbolizer.
# Copyright (C) 2026 The eu-stackprof authors.
# SPDX-License-Identifier: GPL-3.0-or-later

# It needs the packages openjdk-17-jdk-headless and openjdk-17-dbg, for HotSpot's DWARF.

# shellcheck source=lib.sh
. "$(dirname "$0")/lib.sh"
need javac llvm-symbolizer objcopy

{
  echo 'class Many {'
  seq 6000 | sed 's/.*/static Object m& (java.util.List<Integer> all) { return all.stream ().map (x -> x + &).toList (); }/'
  echo '}'
} >Many.java
profile -o saved -- javac Many.java
jvm=$(stem saved libjvm.so)
id=$(build_id "$jvm.exe")
compressed=/usr/lib/debug/.build-id/${id:0:2}/${id:2}.debug
[ -f "$compressed" ] || fail "no debug file for libjvm.so; install openjdk-17-dbg"
plain=$PWD/plain/.build-id/${id:0:2}/${id:2}.debug
mkdir -p "$(dirname "$plain")"
objcopy --decompress-debug-sections "$compressed" "$plain"

# It is our whole run, with reading the profile and writing one, that is timed.
"$stackprof" -q --debug=512 -i "$jvm.out" --pprof=pprof 2>&1 |
  grep -oE '0x[0-9a-f]+ in libjvm' | cut -d ' ' -f 1 | sort -u >addresses
for _ in $(seq "$rounds"); do
  timed compressed.ours "$stackprof" -i "$jvm.out" --pprof=pprof
  timed compressed.llvm llvm-symbolizer --obj="$compressed" <addresses
  timed plain.ours "$stackprof" -i "$jvm.out" --debuginfo-path=plain --pprof=pprof
  timed plain.llvm llvm-symbolizer --debug-file-directory=plain --obj="$plain" <addresses
  timed compressed.annotate "$stackprof" -i "$jvm.out" --annotate
done

size=$(readelf -SW "$plain" 2>/dev/null | sed 's/^.*\] //' | awk '$1 == ".debug_info" { print $5 }')
echo "$(wc -l <addresses) addresses, $((0x$size / 1000000)) MB of .debug_info"
printf '%-20s %9s %6s %9s %9s\n' '' 'wall ms' '' 'CPU ms' 'peak MiB'
for name in compressed.{ours,llvm,annotate} plain.{ours,llvm}; do
  printf '%-20s %9.0f %6s %9.0f %9.0f\n' "$name" "$(median "$name" 1)" "$(spread "$name" 1)" \
    "$(median "$name" 2)" "$(calc "$(median "$name" 3) / 1024")"
done
for kind in compressed plain; do
  ratio "wall time of --pprof over llvm-symbolizer, $kind" $kind.ours $kind.llvm 1 'at most 1'
done
