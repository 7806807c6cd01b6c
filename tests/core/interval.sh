#!/bin/bash
# Outputs stay current and whole while a run goes on.
# Copyright (C) 2026 The eu-stackprof authors.
# SPDX-License-Identifier: GPL-3.0-or-later

# shellcheck source=common.sh
. "$(dirname "$0")/common.sh"
need jq
compile known known.c
id=$(build_id known)

# A run replaces its own files, and leaves another's alone.
profile -o results ./known 0.2
cp -a results first
profile --interval=0.05 -o results --folded=folded ./known 1
equal lost "$(lost)" 0
equal files "$(cd results && echo "gmon.$id".*out)" "gmon.$id.1.out gmon.$id.out"
cmp first/"gmon.$id.out" results/"gmon.$id.out"
seconds_are results known first 0.6
equal "folded samples" "$(awk '{ n += $NF } END { print n }' folded)" "$(received)"

start -o asked --folded=now sh -c './known 0.6; echo yes >over; exec sleep 60'
wait_for over yes
kill -USR1 "$profiler"
wait_for now ';main;third '
seconds_are asked known first 0.3
kill "$profiler"
finished 143
seconds_are asked known first 0.3

# A folder is in the file's way for a while.
start --interval=0.05 --folded=blocked sh -c 'rm -f blocked; mkdir blocked; ./known 0.2; exec sleep 60'
wait_for err "cannot write './blocked'"
wait_for err 'they will be tried again'
rmdir blocked
wait_for blocked ';main;third '
kill "$profiler"
finished 143

RANDOM=1
./known 1000 &
target=$!
checked=0
for round in $(seq 50); do
  mkdir "killed-$round"
  start --interval=0.005 -o "killed-$round" --folded="killed-$round/folded" -p $target
  sleep "0.$(printf %03d $((20 + RANDOM % 100)))"

  # The writer too, as in a power cut.
  kill -STOP "$profiler"
  mapfile -t writers < <(pgrep -P "$profiler")
  kill -KILL "$profiler" "${writers[@]}" 2>/dev/null || true
  finished 137 2>/dev/null

  for file in "killed-$round"/* "killed-$round"/.stackprof-*; do
    if [ ! -f "$file" ] || [ -L "$file" ]; then continue; fi
    case $(head -c 4 "$file" | tr -d '\0') in
    gmon) "$gmondump" 8 "$file" >/dev/null ;;
    '{'*) jq -e '."run-id"' "$file" >/dev/null ;;
    $'\x7fELF') readelf -S "$file" >/dev/null ;;
    *) [[ $file != */gmon.* && $(tail -c 1 "$file") = '' ]] && lacks "$file" '[^0-9]$' ;;
    esac || fail "$file is torn"
    checked=$((checked + 1))
  done
done
between "files checked" $checked 30 10000
