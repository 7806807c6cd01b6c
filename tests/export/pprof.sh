#!/bin/bash
# pprof reads our files as it does its own.
# Copyright (C) 2026 The eu-stackprof authors.
# SPDX-License-Identifier: GPL-3.0-or-later

# shellcheck source=common.sh
. "$(dirname "$0")/common.sh"
need go protoc objcopy readelf
compile_layers -gdwarf-5
profile --pprof=run.gz -- ./layers
pid=$(awk '/^Starting stack/ { print $NF }' err)

top run.gz -noinlines
has top '^File: layers$'
has top "^Build ID: $(build_id layers)$"
has top '^Type: cpu$'
within "milliseconds" "$(sed -n 's/.*Total samples = \([0-9.]*\)ms.*/\1/p' top)" 600 10
layers_shares_are top_shares

# Inlined functions, and lines.
top run.gz
near "squeeze in all" "$(top_shares squeeze | cut -d ' ' -f 2)" 40 3
has top ' squeeze \(inline\)$'
top run.gz -lines
has top " parse .*layers.c:$(grep -n 'lookup (30)' "$programs/layers.c" | cut -d : -f 1)$"

go tool pprof -raw run.gz >raw
has raw '^PeriodType: cpu nanoseconds$'
has raw '^samples/count cpu/nanoseconds$'
has raw "/liblookup.so $(build_id liblookup.so) \[FN\]\[FL\]\[LN\]\[IN\]$"
has raw "process:\[layers\] thread:\[packer\]"
has raw "pid:\[$pid\] tid:\[$pid\]"
top run.gz -noinlines -tagfocus=thread=packer
near "the thread's share" "$(top_shares work | cut -d ' ' -f 1)" 40 3
lacks top ' parse$'

# The addresses and mappings are enough for pprof to find the names by itself.
top run.gz -noinlines -symbolize=force
layers_shares_are top_shares

# It merges two files, and we read what it writes.
go tool pprof -proto -output=twice.gz run.gz run.gz 2>err
profile --folded=once -i run.gz
profile --folded=twice -i twice.gz
awk '{ $NF *= 2; print }' once >doubled
same_files doubled twice

# Strict readers take nothing but UTF-8, yet we get the true name back.
objcopy --redefine-sym $'parse=caf\xe9\e[31m' layers
profile --pprof=odd.gz --folded=live -- ./layers
gzip -dc odd.gz | decode >text
has text 'string_table: "caf\\\\xe9\\\\x1b\[31m"'
profile --folded=saved -i odd.gz
same_files live saved

# An event that is not time.
compile faults faults.c
profile -e perf::PAGE-FAULTS:period=100 --pprof=faults.gz -- ./faults
top faults.gz
has top '^Type: page-faults$'
within "page faults" "$(awk '$6 == "touch_often" { print $1 }' top)" 150000 1

# A run without samples, to standard output.
profile -F 1 --pprof=- -- true
mv out empty.gz
top empty.gz
has top 'Total samples = 0'
profile --folded=- -i empty.gz
empty "folded stacks" "$(cat out)"
