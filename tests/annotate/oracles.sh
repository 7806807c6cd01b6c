#!/bin/bash
# Addresses against objdump, and lines against llvm-symbolizer.
# Copyright (C) 2026 The eu-stackprof authors.
# SPDX-License-Identifier: GPL-3.0-or-later

# shellcheck source=common.sh
. "$(dirname "$0")/common.sh"
need objdump llvm-symbolizer clang++ dwz aarch64-linux-gnu-gcc aarch64-linux-gnu-objdump
need_perf

# sample_all FILE SYMBOLS STEP: script a sample in every STEPth function.
sample_all() {
  echo "file $1" >script
  readelf -sW "$2" 2>/dev/null |
    awk '$4 == "FUNC" && $3 != 0 && $7 != "UND" { print $2 }' | sort -u |
    awk -v step="$3" 'NR % step == 0 { print "user 1", $1 }' >>script
}

# same_addresses FILE OBJDUMP: each instruction must be one of objdump's, be
# followed by the same one, and have the same target.
same_addresses() {
  play -a -l 0 -m raw
  adds_up
  "$2" -dz --no-show-raw-insn "$1" >theirs
  awk 'function target(text) {
      sub(/ +(# |\/\/).*/, "", text)
      # A weak function that is absent has address 0, and no name.
      return text !~ /[ \t]0 </ && match(text, /[0-9a-f]+ </) ? substr(text, RSTART, RLENGTH - 2) : ""
    }
    NR == FNR {
      if (/^ *[0-9a-f]+:\t/) {
        after[last] = $1; last = $1; known[$1]
        if ($2 !~ /^(adrp?|ldr)$/) leads[$1] = target($0)
      }
      next
    }
    !sub(/^ *[0-9]* \| +/, "") || $1 !~ /^[0-9a-f]+:$/ { last = ""; next }
    !($1 in known) || (last != "" && after[last] != $1) || target($0) != leads[$1] {
      if (bad++ < 10) print "differs:", $0
    }
    { last = $1; count++ }
    END { print count, "instructions"; exit bad || count < 100 }' theirs out ||
    fail "the instructions of $1 are not objdump's"
}

# same_lines FILE: each instruction must have the same chain of inlined calls.
same_lines() {
  play --mixed -l 0 -m raw
  awk '!sub(/^ *[0-9]* \| /, "") || /^</ { if (!NF || /^</) depth = 0; next }
    $1 ~ /^[0-9a-f]+:$/ {
      printf "0x%s", substr($1, 1, length($1) - 1)
      for (i = depth - 1; i >= 0; i--) printf " %s", chain[i]
      print ""; next
    }
    {
      match($0, /^ */); depth = RLENGTH / 2 + 1
      chain[depth - 1] = match($0, /[^ ]+:[0-9]+( |$)/) ? substr($0, RSTART, RLENGTH) : "none"
      sub(/ $/, "", chain[depth - 1])
    }' out | sed 's/^\([^ ]*\)$/\1 none/' >ours
  cut -d ' ' -f 1 ours |
    llvm-symbolizer --obj="$1" --functions=none --print-address |
    awk '/^0x/ { printf "%s", $1; next } !NF { print ""; next }
      { sub(/.*\//, ""); split($0, part, ":"); printf " %s", part[2] ? part[1] ":" part[2] : "none" }' >theirs
  between "addresses with lines in $1" "$(grep -c : ours)" 100 1e9
  diff ours theirs >difference || fail "lines of $1 differ: $(head difference)"
}

libc=$(realpath "$(gcc -print-file-name=libc.so.6)")
id=$(build_id "$libc")
libc_debug=/usr/lib/debug/.build-id/${id:0:2}/${id:2}.debug
[ -f "$libc_debug" ] || skip "no debug file for libc"
sample_all "$libc" "$libc_debug" 1
same_addresses "$libc" objdump
sample_all "$libc" "$libc_debug" "${LIBC_STEP:-16}"
same_lines "$libc"

for build in g++:5 clang++:4 clang++:5; do
  TEST_CXX=${build%:*} compile "$build" containers.cc "-gdwarf-${build#*:}"
  sample_all "$build" "$build" 1
  same_addresses "$build" objdump
  same_lines "$build"
done

# dwz moves what two files share to a third, which llvm-symbolizer cannot
# follow; the listing must stay as it was.
cp g++:5 first
cp g++:5 second
sample_all first first 1
play --mixed -l 0
mv out before
dwz -m shared.debug first second
play --mixed -l 0
cmp before out || fail "dwz changed the listing"
rm shared.debug
play --annotate -l 0
has err "part of its DWARF is in 'shared.debug'"
has out '^  No debug information'

# These two have nothing in common but strings.
for type in int long; do
  echo "static inline __attribute__ ((always_inline)) $type twice_as_much ($type x)
    { return 2 * x; } $type entry ($type x) { return twice_as_much (x); }" >$type.c
  gcc -g -O1 -shared -nostdlib $type.c -o $type.so
done
dwz -m strings.debug int.so long.so
equal "shared sections" "$(readelf -SW strings.debug | grep -o '\.debug_[a-z]*')" .debug_str
sample_all int.so int.so 1
play --annotate
has out '^Inlined function: twice_as_much\(\) \[100'
lacks err .

for flags in gcc:-m32 aarch64-linux-gnu-gcc:-mbranch-protection=standard; do
  compiler=${flags%:*}
  "$compiler" "${flags#*:}" -O3 -g -static "$programs/lines.c" -o other
  sample_all other other 2
  same_addresses other "${compiler%gcc}objdump"
  has out ' (calll|bl) +#?0x[0-9a-f]+ <abort>'
done

# A live run: libc through its debug file, and no sample lost or made up.
profile -F 4000 --annotate -l 0 -m raw --folded=stacks -o saved -- ./g++:5
adds_up
has out '^Profile trace for function: _int_(malloc|free)\(\)'
has out '^  [0-9]+ samples?, .*/libc\.so\.6, .*/malloc\.c:[0-9]+'
has out '^ +\| malloc\.c:[0-9]+  \[line: [0-9]+\]'
has err "no source file '.*malloc\.c'"
awk '/^Profile trace/ { sub(/^[^:]*: /, ""); sub(/\(\) \[[0-9.]*%\]$/, ""); name = $0; getline
  sum[name] += $1 } END { for (name in sum) print name, sum[name] }' out | sort >ours
awk '{ n = $NF; sub(/ [0-9]+$/, ""); sub(/.*;/, ""); sum[$0] += n }
  END { for (name in sum) print name, sum[name] }' stacks | sort >theirs
diff ours theirs || fail "functions have other samples than in the folded stacks"

total=$(awk '{ sum += $NF } END { print sum }' stacks)
profile -a -l 0 -m raw -i saved
adds_up
equal "samples in the gmon files" "$(figure . <out)" "$total"
