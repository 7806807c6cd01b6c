# shellcheck shell=bash
# What the tests of Python share, on top of those of sampling.
# Copyright (C) 2026 The eu-stackprof authors.
# SPDX-License-Identifier: GPL-3.0-or-later

# shellcheck source=../core/common.sh
. "$(dirname "${BASH_SOURCE[0]}")/../core/common.sh"

# The system's, and those that TEST_PYTHONS lists.
python=/usr/bin/python3
need $python
# shellcheck disable=SC2034 # It is for the tests.
read -r -a pythons <<<"$python ${TEST_PYTHONS:-}"
export PYTHONDONTWRITEBYTECODE=1 PYTHONUTF8=1
cp "$programs"/python/*.py .

minor_of() { "$1" -c 'import sys; print(sys.version_info.minor)'; }

# Put the folded FILE in FILE.py, with only the frames of Python, those of native.c, and those in brackets.
python_only() {
  awk '{ n = $NF; sub(/ [0-9]+$/, ""); count = split($0, frames, ";"); stack = ""
      for (i = 2; i <= count; i++) if (frames[i] ~ /\)$|^c_|^\[/) stack = stack ";" frames[i]
      print stack ";", n }' "$1" | sed 's/ ([^ ;]*\.py);/;/g' >"$1.py"
}

# of FILE PATTERN AMONG: the percent of the samples that match AMONG which match PATTERN.
of() { calc "100 * $(samples_in "$1" "$2") / $(samples_in "$1" "$3")"; }
