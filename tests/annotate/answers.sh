#!/bin/bash
# Programs with known hot lines, by each compiler, live and saved.
# Copyright (C) 2026 The eu-stackprof authors.
# SPDX-License-Identifier: GPL-3.0-or-later

# shellcheck source=common.sh
. "$(dirname "$0")/common.sh"
need gcc g++
need_perf

# percent MODE FIGURE NAME: FIGURE as a percentage of the function NAME.
percent() {
  if [ "$1" = raw ]; then calc "100 * $2 / $(samples_of "$3")"; else echo "$2"; fi
}

# remark LABEL PATTERN: the largest figure after LABEL in the matching rows.
remark() {
  grep -E "$2" out | sed -n "s/.*\[$1: \([0-9.]*\).*/\1/p" | sort -g | tail -n 1
}

check_lines() {
  local what=$1 mode=$2 hot warm
  case $3 in
  --annotate) hot=$(figure HOT <out) warm=$(figure WARM <out) ;;
  --mixed) hot=$(remark line HOT) warm=$(remark line WARM) ;;
  -a)
    read -r warm hot < <(section work | sed -n 's/.*\[loop: \([0-9.]*\).*/\1/p' | xargs)
    ;;
  esac
  near "$what: HOT" "$(percent "$mode" "$hot" work)" 80 3
  near "$what: WARM" "$(percent "$mode" "$warm" work)" 20 3
  has out '^  [0-9]+ samples, .*/lines, .*/lines\.c:11'
}

check_inline() {
  local what=$1 mode=$2 run='Pipeline<unsigned int>::run' pair name
  near "$what: run" "$(share_of "$run")" 100 3
  near "$what: its rows" "$(percent "$mode" "$(section "$run" | figure .)" "$run")" 100 3
  for pair in 3:75 1:25; do
    name="Mix<${pair%:*}>::apply"
    near "$what: $name" "$(share_of "$name")" "${pair#*:}" 3
    if [ "$3" = --annotate ]; then
      near "$what: its lines" \
        "$(percent "$mode" "$(section "$name" | figure .)" "$run")" "${pair#*:}" 3
    fi
  done
  if [ "$3" = --annotate ]; then
    near "$what: the call" "$(percent "$mode" "$(figure 'return Mix<1>' <out)" "$run")" 100 3
  fi
}

# Each build runs once, so the live runs take turns at modes and styles.
modes=(block global raw)
styles=(--annotate --mixed -a)
turn=0
for program in lines inline; do
  for compiler in gcc clang; do
    part "$program by $compiler" need $compiler || continue
    for version in 4 5; do
      if [ $program = lines ]; then
        TEST_CC=$compiler compile lines lines.c -O1 -gdwarf-$version
      else
        TEST_CXX=${compiler/cc/}++ compile inline inline.cc -gdwarf-$version
      fi
      build="$program, $compiler, DWARF $version"
      mode=${modes[turn % 3]} style=${styles[turn / 3]}
      turn=$((turn + 1))
      rm -rf saved
      profile -F 4000 "$style" -m "$mode" -o saved --pprof=saved.pb -- ./$program
      check_$program "$build, live, $mode $style" "$mode" "$style"
      lacks err 'source|debug information'

      profile "$style" -m "$mode" -i saved.pb
      check_$program "$build, pprof, $mode $style" "$mode" "$style" >log

      # Each build sees every mode and style, and each program all their pairs.
      for i in 0 1 2; do
        mode=${modes[(i + turn) % 3]} style=${styles[i]}
        profile "$style" -m "$mode" -i saved
        check_$program "$build, gmon, $mode $style" "$mode" "$style" >log
      done
    done
  done
done

# The lines that a pprof file holds outlive the binary, but not an edit.
cp "$programs/lines.c" edited.c
gcc -O1 -g edited.c -o edited
profile --pprof=edited.pb ./edited
gcc -O2 -g edited.c -o edited
profile --annotate -i edited.pb
near "HOT without the binary" "$(figure HOT <out)" 80 3
lacks err newer
touch -d '+1 hour' edited.c
profile --annotate -i edited.pb
has err "edited\.c' is newer than the profile"
profile -a -i edited.pb
has out '^  No file has this code\.$'

# The bins of -pg are wider, and not a whole number of bytes.
compile lines lines.c -O1 -pg
./lines
profile --annotate -m raw -x lines -i gmon.out
adds_up
equal "lines with samples" "$(figure 'HOT|WARM|x \+= 3' <out)" "$(samples_of work)"
