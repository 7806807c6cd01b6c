#!/bin/bash
# Make flame graphs with known figures, for flamegraph.js to use in a browser.
# Copyright (C) 2026 The eu-stackprof authors.
# SPDX-License-Identifier: GPL-3.0-or-later

# shellcheck source=common.sh
. "$(dirname "$0")/common.sh"
need chromium node protoc objcopy

compile_layers -gdwarf-5
objcopy --redefine-sym 'emit=</script><b>x' layers
profile --flamegraph=live.html --pprof=run.gz -- ./layers
compile faster layers.c -fno-optimize-sibling-calls -pthread -DFAST
profile --flamegraph=faster.html --baseline=run.gz -- ./faster

source=$tests_dir/export/foreign.txtpb
encode <"$source" >known
profile --flamegraph=known.html -i known

# In the baseline, deflate took twice as long, and script made a call that is gone.
sed -e 's/400, 4/800, 8/' -e '/\[5, 1\]/s/200, 2/100, 1/' \
  -e '$a sample { location_id: [4, 5, 1] value: [100, 1000000000] }' "$source" | encode >before
profile --flamegraph=change.html --baseline=before -i known

# The same, but this run lost as many samples as deflate lacks.  Only a file of ours
# can say so, in field 8 of its field 1000, which here comes before the other.
profile --pprof=known.gz -i known
name=$(gzip -dc known.gz | decode | awk '/^string_table/ && ++n && /"cpu-clock"/ { printf "\\x%02x", n - 1 }')
{ printf %b '\xc2\x3e\x07\x08' "$name" '\x30\x01\x40\x90\x03' && gzip -dc known.gz; } >lossy
profile --flamegraph=lossy.html --baseline=before -i lossy

sed 's/"samples", "count", "cpu", "nanoseconds"/"objects", "count", "inuse_space", "bytes"/; /^period/d' "$source" | encode >heap
profile --flamegraph=heap.html -i heap

sed 's/"cpu", "nanoseconds"/"wall", "nanoseconds"/' "$source" | encode >wall
profile --flamegraph=wall.html -i wall

sed 's/\[truncated\]/[unwind failed]/; s/location_id: \[3, 6\]/location_id: [3, 6, 1]/' "$source" | encode >gap
profile --flamegraph=gap.html -i gap

# Each of 100,000 stacks spells its number, a digit to a frame.
awk 'BEGIN {
  print "string_table: [\"\", \"cpu\", \"milliseconds\"] sample_type { type: 1 unit: 2 }"
  for (i = 0; i < 50; i++)
    printf "string_table: \"level%d_%d\" function { id: %d name: %d } location { id: %d line { function_id: %d } }\n",
      i / 10, i % 10, i + 1, i + 3, i + 1, i + 1
  for (i = 0; i < 100000; i++)
    printf "sample { location_id: [%d, %d, %d, %d, %d] value: 1 }\n", 41 + i % 10,
      31 + i / 10 % 10, 21 + i / 100 % 10, 11 + i / 1000 % 10, 1 + i / 10000 }' | encode >many
profile --flamegraph=many.html -i many

compile waits waits.c
profile --wall -t 0.75 --flamegraph=waits.html --pprof=waits.gz -- ./waits

shop=$tests_dir/export/shop.tsv
scenario -w <"$shop" >shop.gz
scenario -w -b 8000 <"$shop" >coarse.gz
{ printf '7\t7\tcron\tcron\t0\t900\tmain;check\n' && sed -E 's/^(.*)\t(.*)\t(shop|xz)\t(shop|worker|idle|xz|<)/5\1\t5\2\t\3\t\4/' "$shop"; } | scenario -w >again.gz
sed 's/lookup/search/' "$shop" | scenario -w >renewed.gz
for tid in $(seq 50); do printf '1\t%s\tcrowd\tt%s\t0\t100\t%s\n' "$tid" "$tid" "$(seq -s ';' -f f%g 0 99)"; done | scenario >deep.gz
awk 'BEGIN { print "1\t1\tmake\tmake\t0\t2000\tmain"
  for (i = 200; i < 500; i++) printf "%d\t%d\tcc\tcc\t%d\t%d\tmain\n", i, i, 10 * i, 10 * i + 10 }' | scenario >build.gz
for name in shop coarse again deep build; do profile -i $name.gz --flamegraph=$name.html; done
profile -i shop.gz --baseline=coarse.gz --flamegraph=uneven.html
profile -i renewed.gz --baseline=shop.gz --flamegraph=renewed.html

mkdir reports
for row in shop:wall:2.3456-8.0015 shop:cpu-clock:5.99-8.6 coarse:wall:1.234-8.5 waits:wall:0.1-0.31; do
  IFS=: read -r name metric range <<<"$row"
  profile -i "$name.gz" --report=flat --metric="$metric" --time="$range"
  mv out "reports/$name.html#metric=$metric&time=$range"
done

profile -F 1 --flamegraph=empty.html -- true
if [ -z "${TEST_PAGES_SEEN:-}" ]; then
  XDG_CONFIG_HOME=$work XDG_CACHE_HOME=$work timeout 300 node "$tests_dir/export/flamegraph.js"
fi

# A baseline without stacks is refused before the command runs.
profile -o gmon -i run.gz
status_is 125 "$stackprof" --flamegraph=none --baseline=gmon -- touch none
has err 'baseline with whole stacks.*--pprof'
[ ! -e none ] || fail "the command ran"
