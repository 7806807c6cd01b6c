#!/bin/bash
# Fill the folder $1 with gmon files of each layout, and put their program beside it.
# Copyright (C) 2026 The eu-stackprof authors.
# SPDX-License-Identifier: GPL-3.0-or-later

corpus=$1
# shellcheck source=../report/common.sh
. "$(dirname "$0")/../report/common.sh"
program=${corpus%-corpus}-program
make_program "$program"

{
  header
  histogram $a $f 100 1 2 3 0 5 6 0 8 9 10 0 0 1 1 1 1 1 1 1 1 1
  arc $a $b 3 && arc $b $c 2 && arc $c $b 1 && arc $c $c 9 && arc $c $d 1 && arc 1 $e 1
  number 1 2 && number 4 1 && number 8 $a && number 8 7
} >"$corpus/calls"
{ header && histogram $a $((a + 6)) 997 4 0 9 && arc $b $a 5 && arc $a $b 1; } >"$corpus/samples"
{ header && dimension=ticks histogram $a $((a + 1)) 1000 4 9 && arc $b $a 5; } >"$corpus/ticks"
{ version=0 header && dimension=misses histogram $a $((a + 2)) 1 4 65535; } >"$corpus/events"
{
  number 8 $a && number 8 $b && number 4 48 && number 4 0x51879 && number 4 100
  head -c 12 /dev/zero
  bins 1 2 3 4 && number 8 $a && number 8 $b && number 8 2
} >"$corpus/bsd"
{ number 8 $a && number 8 $b && number 4 28 && bins 1 2 3 4; } >"$corpus/old-bsd"

for name in calls samples; do
  profile -x "$program" -i "$corpus/$name" -o $name
  {
    cat "$corpus/$name"
    printf '\n--json--\n'
    sed '1s/{/{"rank": 3,/' $name/*.json | tr -d ' \n'
  } >"$corpus/$name-described"
done
