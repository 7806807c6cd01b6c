# shellcheck shell=bash
# What the tests of the exports share, on top of lib.sh.
# Copyright (C) 2026 The eu-stackprof authors.
# SPDX-License-Identifier: GPL-3.0-or-later

# shellcheck source=../lib.sh
. "$(dirname "${BASH_SOURCE[0]}")/../lib.sh"
need gcc
need_perf

# Go's tools would otherwise keep files in the home folder.
export GOCACHE=${GOCACHE:-$work/go-cache} PPROF_TMPDIR=$work/pprof-tmp

# Build ./layers and its library, with any further flags.
compile_layers() {
  compile liblookup.so layers.c -fno-optimize-sibling-calls -DLIBRARY -shared -fPIC "$@"
  compile layers layers.c -fno-optimize-sibling-calls -DPROGRAM -pthread "$work/liblookup.so" "$@"
}

# layers_shares_are COMMAND...: it prints a function's self and inclusive share.
layers_shares_are() {
  local row name self total found
  for row in main:0:60 parse:20:50 emit:0:10 lookup:40:40 work:40:40; do
    IFS=: read -r name self total <<<"$row"
    found=$("$@" "$name")
    near "$name itself" "${found% *}" "$self" 3
    near "$name in all" "${found#* }" "$total" 3
  done
}

# scenario [OPTION...]: a filter from known times, such as shop.tsv has, to a pprof file.
scenario() { "$build_dir/tests/tools/scenario" "$@"; }

# Filters between the text of a pprof file and its bytes.
encode() { protoc -I "$tests_dir/export" --encode=Profile profile.proto; }
decode() { protoc -I "$tests_dir/export" --decode=Profile profile.proto; }

# top FILE [OPTION...]: put all of pprof's table in the file "top".
top() {
  go tool pprof -top -nodefraction=0 "${@:2}" "$1" >top 2>err || fail "pprof cannot read $1"
}

# top_shares FUNCTION: its self and inclusive share in that table.
top_shares() {
  NAME=$1 awk '$6 == ENVIRON["NAME"] { print $2 + 0, $5 + 0 }' top
}

# refused PATTERN ARGUMENT...: a run on saved profiles that fails with one line.
refused() {
  status_is 1 "$stackprof" "${@:2}"
  has err "$1"
  equal "lines of message" "$(wc -l <err)" 1
}

same_files() { cmp "$1" "$2" || fail "$1 and $2 differ: $(diff -a "$1" "$2" | head -c 2000)"; }
