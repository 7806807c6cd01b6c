#!/bin/bash
# A pprof file gives every output of the live run again, byte for byte.
# Copyright (C) 2026 The eu-stackprof authors.
# SPDX-License-Identifier: GPL-3.0-or-later

# shellcheck source=common.sh
. "$(dirname "$0")/common.sh"
need g++ jq

# into FOLDER ARGUMENT...: a run with the outputs that need no binaries.
into() {
  mkdir "$1"
  profile --report --flamegraph="$1/page.html" --folded="$1/folded" "${@:2}"
  mv out "$1/text"
}

# The JSON files differ in just the id by which a live run knows its own files.
same_folders() {
  local json
  for json in "$1"/*.json "$2"/*.json; do
    if [ -e "$json" ]; then jq 'del(."run-id")' "$json" >plain && mv plain "$json"; fi
  done
  diff -ar "$1" "$2" >differences || fail "$1 and $2 differ: $(head -c 3000 differences)"
}

# Several processes and threads, inlining, a clone, and a stripped program.
compile_layers -gdwarf-5
compile containers containers.cc
# shellcheck disable=SC2016 # It is for the other shell.
command=(sh -c './layers; ./containers; i=0; while [ $i -lt 30000 ]; do i=$((i + 1)); done')

into live --annotate --mixed -o live --pprof=run.gz -- "${command[@]}"
has live/text '^Flat profile'
has live/text '^Call graph'
has live/text 'lookup \(30\)'
into saved --annotate --mixed -o saved -i run.gz
same_folders live saved

# So does a copy of the file, and one whose binaries are gone or rebuilt.
into first -i run.gz --pprof=copy.gz
into second -i copy.gz
same_folders first second
rm containers liblookup.so
compile layers known.c
into gone -q -i run.gz
empty "messages" "$(cat err)"
same_folders first gone
has gone/text '^Call graph'
head -c "$(wc -c <gone/text)" live/text >report
same_files report gone/text

# Inlined functions, threads, and stacks that were cut.
compile_layers -gdwarf-5
into live-cut --inlines --threads -n 2 --pprof=cut.gz -- ./layers
has live-cut/folded '^packer;.*;work;squeeze;burn '
has live-cut/folded '^layers;\[truncated\];main;parse;lookup;burn '
rm layers liblookup.so
into saved-cut --inlines --threads -i cut.gz
same_folders live-cut saved-cut

# The calls, and the wide bins, of a program built with -pg.
compile a.out split.c -pg
./a.out 20
profile --report --annotate -a -x "$work/a.out" -i gmon.out
mv out wanted
has wanted ' 20 .* heavy'
profile --pprof=calls.gz -i gmon.out
profile --report --annotate -a -i calls.gz
same_files wanted out
refused 'needs whole stacks' --flamegraph=none -i calls.gz
