#!/bin/bash
# --firefox has our totals and times for each thread, also by the Firefox Profiler's own tool.
# Copyright (C) 2026 The eu-stackprof authors.
# SPDX-License-Identifier: GPL-3.0-or-later

# shellcheck source=common.sh
. "$(dirname "$0")/common.sh"
need node

scenario -w <"$tests_dir/export/shop.tsv" >shop.gz
profile -i shop.gz --firefox=shop.json
profile -i shop.gz --firefox=shop.json.gz
gzip -dc shop.json.gz | same_files - shop.json
profile -i shop.gz --firefox=part.json --time=6-7 --metric=cpu

compile phases phases.c -pthread
profile --wall -t 1 --firefox=live.json.gz --pprof=live.gz --folded=all.folded -- ./phases

# The helper has its parent's name for a moment, so it is chosen by its id.
profile -i live.gz --report=threads
profile -i live.gz --task="$(awk '$7 == "helper" { print $5 }' out)" --folded=helper.folded
profile -F 1 --firefox=empty.json -- true

profile -i "$tests_dir/golden/inputs/heap.pb" --firefox=heap.json
has err "no times, so 'heap.json' has every sample at the start"
refused 'needs whole stacks' -i "$tests_dir/golden/inputs/08c8ca2/folder" --firefox=none

timeout 300 node "$tests_dir/export/firefox.js"
