#!/bin/bash
# The addresses and rates in files of elfutils' eu-stackprof mean what it meant.
# Copyright (C) 2026 The eu-stackprof authors.
# SPDX-License-Identifier: GPL-3.0-or-later

# shellcheck source=common.sh
. "$(dirname "$0")/common.sh"
need ld.lld nm objdump readelf

address() { echo $((0x$(nm "$1" | awk -v name="$2" '$3 == name { print $1 }'))); }

# theirs PROGRAM BASE [MEMBERS]: 0.7 s in heavy, called by main, counted from BASE.
theirs() {
  local id at back
  id=$(build_id "$1")
  at=$(($(address "$1" heavy) - $2))
  back=$((0x$(objdump -d "$1" | awk '/(call|bl).*<heavy>/ { getline; sub(":", "", $1); print $1; exit }') - $2))
  rm -rf folder
  mkdir folder
  {
    header
    dimension=${dimension:-ticks} histogram $at $at "${rate:-1000}" 700
    arc $back $at 700
  } >"folder/gmon.$id.out"
  printf '{ "buildid": "%s", "mainfile": "%s", "debugfile": ""%s }' "$id" "$PWD/$1" "${3:-}" >"folder/gmon.$id.json"
  profile --report -i folder
}

# With this much other code, either base leads into some function.
cat >filler.c <<'END'
__attribute__ ((used)) static void filler (void) { __asm__ (".fill 3000, 4, 0x90909090"); }
END
for row in 'pie 0 -pie' 'fixed 0 -no-pie' 'high 0x400000 -pie -fuse-ld=lld -Wl,--image-base=0x400000'; do
  read -r program start flags <<<"$row"
  # shellcheck disable=SC2086 # They are several words.
  gcc -O1 filler.c "$programs/split.c" -Wl,--build-id -o "$program" $flags
  code=$(readelf -lW "$program" | awk '$1 == "LOAD" && / E / { print $3; exit }')

  # The second is for a program that started after its process had been sampled.
  for base in $((start)) $((code / 4096 * 4096)); do
    theirs "$program" "$base"
    equal "$program from $base" "$(flat heavy 3) / $(line heavy caller main)" '0.700 / 0.700 0.000 100.0%'
    empty "its messages" "$(cat err)"
  done
done

# libpfm4 reads a frequency as a period too.
dimension=perf::CPU-CLOCK rate=500 theirs pie 0 ', "libpfm-event": "perf::CPU-CLOCK:freq=500",
  "libpfm-event-decoded": "perf::PERF_COUNT_SW_CPU_CLOCK:u=1:k=0:period=500:freq=500"'
equal "a clock with a frequency" "$(flat heavy 3)" 1.400

# Where the code cannot tell, as it is all alike, the reader is warned.
gcc -O1 filler.c filler.c "$programs/split.c" -Wl,--build-id,-z,separate-code -o alike
at=$(($(address alike heavy) - 8192))
rm folder/*
{ header && dimension=ticks histogram $at $at 1000 700; } >"folder/gmon.$(build_id alike).out"
profile -x alike -i folder
has err 'may count from the start of .*, so names may be wrong'
