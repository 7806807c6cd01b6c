#!/bin/bash
# Bad input gets one line with its cause, and no result.
# Copyright (C) 2026 The eu-stackprof authors.
# SPDX-License-Identifier: GPL-3.0-or-later

# shellcheck source=common.sh
. "$(dirname "$0")/common.sh"
make_program a.out
{ header && histogram $a $((a + 8)) 100 5 5 && arc $a $b 1; } >good

: >empty
refused "'empty' is empty" -i good empty
refused "cannot open 'absent'" -i good absent
echo 'This is a letter, and no profile at all.' >letter
refused "'letter' is not a gmon file" -i good letter
refused "'a.out' is a program" -i a.out
mkfifo fifo
refused "'fifo' is not a regular file" -i fifo
mkdir bare
refused "'bare' holds no gmon files" -i bare

# Only a cut between the two records leaves a whole file.
for size in 4 19 20 21 40 60 62 64 66 80 85; do
  head -c $size good >short
  refused "'short', offset (0|20|65): .*cut short" -i good short
done
{ cat good && number 1 7; } >bad
refused "'bad', offset 86: unknown kind of record" -i bad
{ version=2 header && tail -c +21 good; } >bad
refused 'version 2' -i bad
{ head -c 37 good && number 4 4000000000 && tail -c +42 good; } >bad
refused 'offset 20: a histogram of 4000000000 bins is larger than the file' -i bad
{ header && histogram $b $a 100 1; } >bad
refused 'impossible range' -i bad
{ header && histogram $a $b 0 1; } >bad
refused 'rate of zero' -i bad
{ cat good && number 1 2 && number 4 4000000000; } >bad
refused 'offset 86: .*cut short' -i bad
cp good huge
truncate -s 5G huge
refused "'huge' is larger than the 4 GiB" -i huge

{
  header && number 1 0 && number 8 $a && number 8 $((a + 40000002)) && number 4 20000001
  tail -c +42 good | head -c 20
  head -c 40000002 /dev/zero | tr '\0' y
} >huge
refused "'huge' has more than the 20000000 addresses" -i huge
{ cat good && number 1 2 && number 4 20000000; } >huge
truncate -s 400M huge
refused "'huge' has more than the 20000000 addresses" -i huge

{ header && dimension=misses histogram $a $((a + 4)) 1 9; } >faults
refused "'faults' counts the event misses but 'good' counts" -i good faults
refused 'the baseline counts misses' -i good --baseline=faults
{ header && histogram $a $((a + 2)) 997 9 && arc $a $b 1; } >sampled
refused "'good' counts calls but 'sampled' counts samples" -i good sampled

{ header && histogram 0x900000 0x900004 100 9; } >foreign
refused "'foreign' does not match .*a.out" -i foreign
refused "'letter'" -i good -x letter

profile -i good -o saved
json=$(echo saved/*.json)
cp "$json" original
head -c 100 original >"$json"
refused 'json., offset 100: not a whole JSON object' -i saved
sed 's/"format-version": 1/"format-version": 2/' original >"$json"
refused 'format version 2' -i saved
cp original "$json"

compile other known.c
refused "'other' has the build-id [0-9a-f]+, which does not match" -i saved -x other
mv other a.out
refused 'does not match the build-id .* has been rebuilt' -i saved
rm a.out
refused 'there is no a.out; name the program with -x' -i good

for sections in '' flat,,graph 'flat,' trees; do
  status_is 64 "$stackprof" "--report=$sections" -- touch started
  has err 'takes flat, graph or index'
done
[ ! -e started ] || fail "the command ran"
