#!/bin/bash
# With --gprof-symbols, gprof names clones and reads stripped files.
# Copyright (C) 2026 The eu-stackprof authors.
# SPDX-License-Identifier: GPL-3.0-or-later

# shellcheck source=common.sh
. "$(dirname "$0")/common.sh"
need_perf
need gprof

# percent STEM PATTERN
percent() {
  gprof -b -p -S "$1.syms" "$1.exe" "$1.out" | awk -v name="$2" '$NF ~ name { sum += $1 } END { print sum + 0 }'
}

compile clones clones.c
profile --gprof-symbols -o named -- ./clones
named=$(stem named clones)
near "hot_isra" "$(percent "$named" '^hot_isra')" 50 6
near "hot_part" "$(percent "$named" '^hot_part')" 50 6
has "$named.syms" ' __cxa_finalize@plt$'

# The same samples, in a copy without names.
strip clones -o 'no names'
address=$(nm clones | awk '/hot_part/ { sub(/^0+/, "", $1); print $1 }')
wanted=$(percent "$named" '^hot_part')
profile -i "$named.out" -x 'no names' --gprof-symbols -o stripped
equal "a nameless function" "$(percent "stripped/${named#*/}" "^no_names.0x$address\$")" "$wanted"
