#!/bin/bash
# --time on saved profiles whose every millisecond is known.
# Copyright (C) 2026 The eu-stackprof authors.
# SPDX-License-Identifier: GPL-3.0-or-later

# shellcheck source=common.sh
. "$(dirname "$0")/common.sh"

scenario -w <"$tests_dir/export/shop.tsv" >shop.gz
old=$tests_dir/golden/inputs/08c8ca2

# FROM is inside, and TO is not.
profile -i shop.gz --metric=cpu --time=6-6.05 --folded=-
equal "the spike" "$(xargs <out)" 'shop;start;serve;collect 50 shop;start;serve;walk;walk;emit 50 xz;main;compress 50'
equal "what is said" "$(cat err)" 'Selected: 6.000-6.050 s of 10.000 s, with 0.8% of all cpu-clock.'
profile -i shop.gz --time=5.999-6.051 --folded=-
for row in lookup:1000 collect:50000 render:1000 'futex.:52000'; do
  equal "${row%:*}" "$(samples_in out "${row%:*}\$")" "${row#*:}"
done
profile -i shop.gz --time=9.5- --report=flat
has out '^Selected: 9.500-10.000 s of 10.000 s, with 4.5% of all wall\.$'
has out 'In all: 1\.500'
has out 'Not counted: 1 thread that never ran, 0.50 s'
profile -i shop.gz --time=-.5
has err '^ *100.0% +0.500 +100.0% +parse'

# A baseline is cut alike, and each input of a sum counts from its own start.
sed 's/lookup/search/' "$tests_dir/export/shop.tsv" | scenario -w >other.gz
profile -i shop.gz --baseline=other.gz --time=3-4 --metric=cpu
has out '^Baseline\. Selected: 3.000-4.000 s'
has out ' -1\.00.* search'
printf '7\t7\tjob\tjob\t%s\t%s\t%s\n' 0 3500 early 3500 12000 late | scenario -w >job.gz
profile -i shop.gz job.gz --time=3-4 --metric=cpu --folded=-
equal "the sum" "$(xargs <out)" 'job;early 500 job;late 500 shop;start;serve;lookup 1000 xz;main;compress 1000'
profile -i job.gz --baseline=shop.gz --time=11-12
has err 'nothing of the baseline is selected, as it ends at 10.000 s'

# That was short for --threads before there was --time.
profile -i shop.gz --t --folded=-
has out '^worker;'

# What is saved of a stretch starts with it.
profile -i shop.gz --time=6-7 --pprof=part.gz
profile -i part.gz --time=0-0.05 --metric=cpu --folded=-
has out ';collect 50$'
has err ' s of 1.000 s'

# Over its budget a profile has longer ticks, and says what it can give.
scenario -w -b 8000 <"$tests_dir/export/shop.tsv" >coarse.gz
profile -i coarse.gz --time=6.001-6.002 --metric=cpu --folded=-
read -r tick from to < <(sed -nE 's/.*keeps times to (.*) s, so --time got (.*)-(.*)/\1 \2 \3/p' err)
between tick "$tick" 0.004 0.512
between "the start" "$from" "$(calc "6.001 - $tick")" 6.001
near "the length" "$(calc "$to - $from")" "$tick" 1e-6
near "what xz had in it" "$(samples_in out ^xz)" "$(calc "$tick * 1000")" 1e-6
profile -i coarse.gz --folded=all
for range in -1.2345 1.2345-6.01 6.01-9.999 9.999-; do "$stackprof" -q -i coarse.gz --time=$range --folded=- 2>/dev/null; done >parts
equal "the sum of the parts" "$(samples_in parts ^)" "$(samples_in all ^)"
profile -i shop.gz --folded=-
same_files all out

profile -i shop.gz --time=10-11 --folded=-
has err 'nothing is selected, as the profile ends at 10.000 s'
profile -i shop.gz --time=9.2-9.4 --metric=cpu --folded=-
has err 'nothing is selected, as the stretch has no samples.*--metric=wall'
empty "its stacks" "$(cat out)"

for row in '2-1:ends before it starts' '1-1:is empty' '-0:is empty' '1:give FROM-TO' ':give FROM-TO' \
  '1,5-2:give FROM-TO' '1-2-3:give FROM-TO' '1s-2s:give FROM-TO' '.-2:give FROM-TO'; do
  status_is 64 "$stackprof" -i shop.gz --time="${row%%:*}"
  has err "${row#*:}"
done
refused "run.pb.gz' has no times" -i "$old/run.pb.gz" --time=0-1
refused "folder/gmon.*' has no times" -i "$old/folder" --time=0-1
refused 'has no times' -i shop.gz --metric=cpu --baseline="$old/run.pb.gz" --time=0-1
grep -vF '[' "$tests_dir/export/shop.tsv" | scenario >cpu.gz
refused "run.pb.gz' has no times" -i cpu.gz "$old/run.pb.gz" --time=0-1

# Fields may be repeated: moments are joined, and the first of field 1006 counts.
# The file is refused even where no output has a use for times.
gzip -dc shop.gz >plain
damaged() {
  { printf %b "$1" && cat "${4:-plain}" && printf %b "$2"; } >bad
  refused "damaged.*$3" -i bad --folded=none
  [ ! -e none ] || fail "a part of it was read"
}
damaged '' '\xfa\x3e\x01\x08' 'times do not match'
damaged '\xfa\x3e\x03\x01\x01\x02' '' 'times do not match'
damaged '\xfa\x3e\x01\x03' '' 'times do not match'
damaged '\xf2\x3e\x02\x10\x01' '' 'a time after its end'
damaged '\xf2\x3e\x02\x08\x63' '' 'out of range'
gzip -dc "$old/run.pb.gz" >timeless
damaged '\xf2\x3e\x02\x10\x01' '' 'times do not match' timeless

# Older releases read the totals of a CPU profile.
gzip -dc cpu.gz >plain
has plain '# eu-stackprof format 1'
