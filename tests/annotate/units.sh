#!/bin/bash
# Of large DWARF only the units with samples are read, once, and nothing is missed for that.
# Copyright (C) 2026 The eu-stackprof authors.
# SPDX-License-Identifier: GPL-3.0-or-later

# shellcheck source=common.sh
. "$(dirname "$0")/common.sh"
need gcc dwz objcopy

# unit NAME: its types take 200 kB of DWARF, and gcc describes its functions after them.
unit() {
  seq 4000 | sed "s/.*/struct $1& { char a[&]; long b; } *$1&;/"
  echo "int $1_inner (volatile int *p) { return *p * 3; }"
  echo "__attribute__ ((noinline)) int $1 (volatile int *p) { int $2_inner (volatile int *); return $2_inner (p) + 1; }"
}
names=(a b c d e f g h)
for name in "${names[@]}"; do unit "$name" "$name" >"$name.c"; done
unit far h >far.c

# inlined FILE FUNCTION WANTED: the first instruction of FUNCTION is of that function and line.
inlined() {
  printf 'file %s\nuser 1 %s\n' "$1" "$(address "$1" "$2")" >script
  play --inlines --folded=folded --annotate
  has folded ";$2;$3_inner 1$"
  has out "^  1 sample, .*/$3\\.c:4001"
  lacks err .
}

# bytes_read ARGUMENT...: a process counts what the children that it has waited for have read.
bytes_read() {
  (
    play "$@"
    awk '$1 == "rchar:" { print $2 }' "/proc/$BASHPID/io"
  )
}

flags=(-O2 -g -shared -nostdlib -fcf-protection=none -fno-semantic-interposition -fPIC)
gcc "${flags[@]}" ./?.c -o plain
for name in a d h; do inlined plain $name $name; done

if part "counting what is read" test -r /proc/self/io; then
  size=$((0x$(readelf -SW plain | sed 's/^.*\] //' | awk '$1 == ".debug_info" { print $5 }')))
  one=$(bytes_read --inlines --folded=folded)
  for name in "${names[@]}"; do echo "user 1 $(address plain "$name")"; done >>script
  all=$(bytes_read --inlines --folded=folded)
  between "what seven more units add, of all DIEs" "$(calc "($all - $one) / $size")" 0.7 0.875
  alone=$(bytes_read --annotate)
  between "what three more outputs add" \
    "$(calc "($(bytes_read --annotate --inlines --folded=folded --pprof=pprof --report=lines) - $alone) / $size")" 0 0.3
fi

# The first DIE of a unit has the command line, before the addresses of its code.
gcc "${flags[@]}" -fno-merge-debug-strings -frandom-seed="$(printf %040000d 0)" a.c b.c -o wordy
inlined wordy b b

# There are more files than descriptors.
gcc "${flags[@]}" -Wl,--build-id=0x4040404040404040 a.c -o small
for number in $(seq 60); do
  LC_ALL=C sed "s/@@@@/$(printf %04d "$number")/" small >"small$number"
  printf 'file %s\nuser 1 %s\n' "small$number" "$(address small a)"
done >script
(ulimit -n 64 && play --annotate -l 0)
equal "files with lines" "$(grep -c '^  1 sample, .*/a\.c:4001' out)" 60

objcopy --compress-debug-sections plain compressed
inlined compressed d d

# These refer to units that have no code.
gcc "${flags[@]}" -flto h.c far.c -o optimized
inlined optimized far h
cp plain first
cp plain second
dwz -m shared.debug first second
inlined first d d
