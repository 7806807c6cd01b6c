#!/bin/bash
# gprofng shows the known figures of our experiments.
# Copyright (C) 2026 The eu-stackprof authors.
# SPDX-License-Identifier: GPL-3.0-or-later

# shellcheck source=common.sh
. "$(dirname "$0")/common.sh"
need gprofng gprof objcopy strip

# display EXPERIMENT COMMAND: into the file "shown", without a complaint.
display() {
  gprofng display text -metrics "${metrics:-e.%totalcpu:i.%totalcpu}" "$2" "$1" >shown 2>err ||
    fail "gprofng cannot read $1"
  lacks err '[Ww]arning|[Ee]rror'
}

# function_shares NAME: its self and inclusive share under -functions.
function_shares() { NAME=$1 awk '$5 == ENVIRON["NAME"] { print $2 + 0, $4 + 0 }' shown; }

# path_share CALLER CALLEE: the share of that edge under -calltree.
path_share() {
  awk -v caller="$1" -v callee="$2" '(column = index($0, "+-")) {
      while (depth > 0 && columns[depth] >= column) depth--
      columns[++depth] = column
      path[depth] = substr($0, column + 2)
      if (path[depth] == callee && path[depth - 1] == caller) sum += $2 }
    END { print sum + 0 }' shown
}

layers_are_shown() {
  display "$1" -functions
  layers_shares_are function_shares
  lacks shown '<static>|<Unknown>'
  display "$1" -calltree
  near "main to parse" "$(path_share main parse)" 50 3
  near "parse to lookup" "$(path_share parse lookup)" 30 3
  near "emit to lookup" "$(path_share emit lookup)" 10 3
  display "$1" -threads
  near "second thread" "$(awk '/Thread 2/ { print $2 }' shown)" 40 3
}

compile_layers -gdwarf-4
profile --gprofng=live.er --pprof=run.gz -- ./layers
layers_are_shown live.er
within "seconds" "$(awk '/<Total>/ { print $1 }' shown)" 0.6 10
display live.er -lines
has shown "parse, line $(grep -n 'lookup (30)' "$programs/layers.c" | cut -d : -f 1) in \"layers.c\""
profile --gprofng=saved.er -i run.gz
layers_are_shown saved.er

# gprofng could not name a stripped file, a debug file, or one that is gone.
objcopy --only-keep-debug layers layers.debug
strip layers
profile --gprofng=stripped.er -i run.gz
layers_are_shown stripped.er
rm layers liblookup.so
profile --gprofng=debug.er -x layers.debug -i run.gz
layers_are_shown debug.er
profile --gprofng=gone.er -i run.gz
layers_are_shown gone.er

# What -pg wrote.  Its clock is coarse, so the answer is gprof's.
for flag in -pie -no-pie; do
  compile a.out known.c -pg $flag
  ./a.out 0.4
  profile --gprofng=pg$flag.er -i gmon.out
  has err 'stacks are estimated'
  gprof -b -p >flat
  display pg$flag.er -functions
  for name in first second third; do
    near "$name" "$(function_shares $name | cut -d ' ' -f 1)" \
      "$(awk -v name=$name '$NF == name { print $1 }' flat)" 1
  done
  near "main in all" "$(function_shares main | cut -d ' ' -f 2)" 100 3
  display pg$flag.er -calltree
  near "main to first" "$(path_share main first)" "$(awk '$NF == "first" { print $1 }' flat)" 1
done

# An event that is not time, and a name that is not fit for XML.
compile faults faults.c
objcopy --redefine-sym 'touch_rarely=<a&"b>' faults
profile -e perf::PAGE-FAULTS:period=100 --pprof=faults.gz -- ./faults
rm faults
profile --gprofng=faults.er -i faults.gz
metrics=e.%page-faults:i.%page-faults display faults.er -functions
within "page faults" "$(awk '$5 == "touch_often" { print $1 }' shown)" 150000 1
near "the odd name" "$(function_shares '<a&"b>' | cut -d ' ' -f 1)" 25 1

# Only an experiment is replaced, and only with --force.
cp -r live.er kept
refused "'live.er' exists.*--force" --gprofng=live.er -i faults.gz
diff -r kept live.er
profile --gprofng=live.er/ --force -i faults.gz
diff -r faults.er live.er
mkdir notes.er
echo mine >notes.er/log.xml
ln -s saved.er link.er
touch file.er
for name in notes.er link.er file.er; do
  refused 'no gprofng experiment' --gprofng=$name --force -i run.gz
done
equal "the notes" "$(cat notes.er/log.xml)" mine
empty "leftovers" "$(find . -name '.stackprof*')"
for name in plain saved.er nowhere/x.er; do
  status_is 125 "$stackprof" --gprofng=$name -- touch started
  [ ! -e started ] || fail "the command ran despite --gprofng=$name"
done
