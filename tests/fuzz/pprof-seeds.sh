#!/bin/bash
# Fill the folder $1 with small pprof files: with stacks, with waits, with arcs, and not ours.
# Copyright (C) 2026 The eu-stackprof authors.
# SPDX-License-Identifier: GPL-3.0-or-later

corpus=$1
# shellcheck source=../export/common.sh
. "$(dirname "$0")/../export/common.sh"

compile layers layers.c -fno-optimize-sibling-calls -pthread -pg
profile -F 25 -n 3 --pprof=stacks.gz -- ./layers
profile -F 25 -n 3 --wall -t 0.2 --pprof=waits.gz -- ./layers
profile --pprof=arcs.gz -x layers -i gmon.out
encode <"$tests_dir/export/foreign.txtpb" >"$corpus/foreign"
gzip -dc stacks.gz >"$corpus/stacks"
gzip -dc arcs.gz >"$corpus/arcs"
gzip -dc waits.gz >"$corpus/waits"
cp stacks.gz "$corpus"
