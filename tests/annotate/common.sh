# shellcheck shell=bash
# What the tests of annotation share.
# Copyright (C) 2026 The eu-stackprof authors.
# SPDX-License-Identifier: GPL-3.0-or-later

# shellcheck source=../lib.sh
. "$(dirname "${BASH_SOURCE[0]}")/../lib.sh"

scripted=$build_dir/tests/annotate/scripted

# play ARGUMENT...: annotate the samples that the file "script" gives.
play() { status_is 0 "$scripted" "$@" <script; }

# address FILE SYMBOL [OFFSET]: in hex.
address() {
  local value
  value=$(nm "$1" | awk -v name="$2" '$3 == name && !seen++ { print $1 }')
  [ -n "$value" ] || fail "no $2 in $1"
  printf '%x\n' $((0x$value + ${3:-0}))
}

# code_of FILE LINE: the first address of that source line.
code_of() {
  readelf -W --debug-dump=decodedline "$1" |
    awk -v line="$2" '$2 == line && $3 ~ /^0x/ && !seen++ { print substr($3, 3) }'
}

# section NAME: print what "out" has from the heading of NAME to the next.
section() {
  NAME=$1 awk '/^[A-Z]/ { on = index($0, ENVIRON["NAME"] "() [") } on' out
}

# figure PATTERN: sum the figures of the matching rows of standard input.
figure() {
  PATTERN=$1 awk '/^ *[0-9.]+%? \| / && $0 ~ ENVIRON["PATTERN"] { sum += $1 }
    END { print sum + 0 }'
}

# samples_of NAME, share_of NAME: from its heading.
samples_of() { section "$1" | awk 'NR == 2 { print $1 }'; }
share_of() { section "$1" | sed -n '1s/.*\[\(.*\)%\]$/\1/p'; }

# adds_up: in "out", the raw figures below each heading must give its samples.
adds_up() {
  awk 'function check() { if (rows && sum != wanted) { print name, sum; bad = 1 } }
    /^[A-Z]/ { check(); name = $0; getline; wanted = $1; sum = rows = 0; count++ }
    /^ *[0-9]* \| / { rows++; sum += $1 }
    END { check(); exit bad || !count }' out || fail "figures do not add up"
}
