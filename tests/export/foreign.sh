#!/bin/bash
# Reading the pprof files of other programs, and refusing damaged ones.
# Copyright (C) 2026 The eu-stackprof authors.
# SPDX-License-Identifier: GPL-3.0-or-later

# shellcheck source=common.sh
. "$(dirname "$0")/common.sh"
need protoc

# Go's runtime takes few samples, so the answer is what pprof makes of them.
if part "Go's own profiles" need go; then
  go build -o profiled "$programs/profiled.go"
  ./profiled >go.gz
  rm profiled
  profile --inlines --folded=folded -i go.gz
  top go.gz
  for name in main.main main.heavy main.light main.spin main.mix; do
    read -r self total < <(top_shares "$name")
    near "$name itself" "$(share folded ";$name$")" "$self" 0.06
    near "$name in all" "$(share folded ";$name(;|$)")" "$total" 0.06
  done
  has folded '^profiled;runtime.main;main.main;main.heavy;main.spin;main.mix [0-9]+$'
  profile --pprof=again.gz -i go.gz
  grep % top >before
  top again.gz
  grep % top >after
  same_files before after
fi

source=$tests_dir/export/foreign.txtpb
encode <"$source" >plain
gzip <plain >zipped
cat >wanted <<'EOF'
server;[truncated];deflate 100
server;main;http::serve;inlined 100
server;main;http::serve;inlined;deflate 400
server;main;script 200
server;main;sys_write_[k] 200
EOF
{ head -c 100 plain | gzip && tail -c +101 plain | gzip; } >two-members
for file in plain zipped two-members; do
  profile --inlines --folded=folded -i $file
  same_files wanted folded
done

# dropped DROP [KEEP]: read the profile with those patterns, as pprof does.
dropped() {
  { cat "$source" && echo "string_table: ['$1', '${2:-}'] drop_frames: 17 keep_frames: 18"; } |
    sed 's/system_name: 11/name: 19/; $a string_table: "http::serve(int)"' | encode >pruned
  profile --inlines --folded=folded -i pruned
}
if part "drop_frames beside pprof" need go; then
  for patterns in 'defl.*|sys_(read|write)' '(inl)?ined|[d-s]+' 'http::serve|script s.*' 'main|flat'; do
    read -r drop keep <<<"$patterns"
    dropped "$drop" "$keep"
    top pruned
    for name in main inlined deflate script; do
      read -r self total < <(top_shares $name && echo 0 0)
      near "$name itself without $patterns" "$(share folded ";$name$")" "$self" 0
      near "$name in all" "$(share folded ";$name(;|$)")" "$total" 0
    done
  done
fi
for pattern in '((d+)+){99}' "$(printf '%.0s(a|b)?' {1..60})"; do
  dropped "$pattern"
  has err 'pattern that is too intricate'
done

# damaged FILE CAUSE: nothing is written, though a sound file comes first.
damaged() {
  refused "'$1' .*$2" --folded=none -i zipped "$1"
  [ ! -e none ] || fail "$1 gave an output"
}

# changed SCRIPT CAUSE: the same for the profile after sed has run on its text.
changed() {
  sed "$1" "$source" | encode | gzip >changed
  damaged changed "$2"
}

head -c -20 zipped >short
damaged short 'cut short'
head -c -3 plain >short
damaged short 'cut short'
{ head -c -8 zipped && printf 12345678; } >wrong-sum
damaged wrong-sum 'gzip data are corrupt'
gzip <"$source" >text
damaged text 'no pprof file'
changed 's/location_id: \[5, 1\]/location_id: [7, 1]/' 'an id that it does not define'
changed 's/function_id: 15/function_id: 99/' 'an id that it does not define'
changed 's/mapping_id: 4/mapping_id: 5/' 'an id that it does not define'
changed 's/^location { id: 6/location { id: 5/' 'used twice'
changed 's/id: 16 name: 16/id: 16 name: 17/' 'a string that it does not have'
changed '/^string_table/d' 'table of strings'
changed '/^sample_type/d' 'what its samples count'
changed 's/\[400, /[/' 'wrong number of values'
changed 's/\[400, /[400, -/' 'negative values.*--baseline'
changed 's/ 2000000000\]/ 9000000000000000000]/' 'too large to sum'

# Small files that inflate without end: one field of 1 GiB, and 2 GiB of samples
# that are each a million bytes of an unknown field.
{ printf '\x32\x80\x80\x80\x80\x04' && head -c 1M /dev/zero; } | gzip >bomb
damaged bomb 'longer than 16 MiB'
{ printf '\x12\xc4\x84\x3d\x7a\xc0\x84\x3d' && head -c 1000000 /dev/zero; } | gzip >bomb
for _ in $(seq 12); do
  cat bomb bomb >twice
  mv twice bomb
done
damaged bomb 'more than 2 GiB'

# Or samples that are empty, or have just a value.
for row in '\x12\x00|wrong number of values' '\x12\x02\x10\x01|more than the 32000000 stacks'; do
  printf "%.0s${row%|*}" $(seq 250000) | gzip >piece
  for _ in $(seq 129); do cat piece; done >bomb
  damaged bomb "${row#*|}"
done

# A file of ours from the future.
profile --pprof=ours.gz -i zipped
gzip -dc ours.gz | sed 's/eu-stackprof format 1/eu-stackprof format 4/' >future
damaged future 'format 4.*upgrade'
