# shellcheck shell=bash
# Making profiles with known stacks, and reading the short sections.
# Copyright (C) 2026 The eu-stackprof authors.
# SPDX-License-Identifier: GPL-3.0-or-later

# shellcheck source=../lib.sh
. "$(dirname "${BASH_SOURCE[0]}")/../lib.sh"

# stacks FILE [-w]: make it from lines of "MILLISECONDS [PID/TID/PROCESS/THREAD] STACK".
stacks() {
  awk -v OFS='\t' '{
      ms = $1; sub(/^[^ ]+ /, "")
      if (split($1, who, "/") == 4) sub(/^[^ ]+ /, ""); else split("1/1/program/program", who, "/")
      print who[1], who[2], who[3], who[4], now + 0, now += ms, $0 }' |
    "$build_dir/tests/tools/scenario" "${@:2}" >"$1"
}

# rows_are WHAT: the lines of out that start with a percentage are those of standard input.
rows_are() {
  grep -aE '^ +[0-9]+\.[0-9]+% ' out >rows || fail "$1: no rows"
  diff -u - rows || fail "$1: other rows"
}

# share_of PATTERN: the sum of the percentages that start the rows of out that match.
share_of() {
  PATTERN=$1 awk '$1 ~ /^[0-9.]+%$/ && $0 ~ ENVIRON["PATTERN"] { sum += $1; found = 1 }
    END { if (!found) exit 1; print sum }' out || fail "no row '$1' in: $(cat out)"
}

# is_short: all that the last run printed fits 100 lines of 160 columns.
is_short() {
  between lines "$(cat out err | wc -l)" 5 100
  between columns "$(cat out err | wc -L)" 20 160
}
