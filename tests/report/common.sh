# shellcheck shell=bash
# Making gmon files by hand, and reading reports.
# Copyright (C) 2026 The eu-stackprof authors.
# SPDX-License-Identifier: GPL-3.0-or-later

# shellcheck source=../lib.sh
. "$(dirname "${BASH_SOURCE[0]}")/../lib.sh"

# The word size and byte order of what is made.
word=8 order=little

# number SIZE VALUE
number() {
  local i shift bytes=
  for ((i = 0; i < $1; i++)); do
    if [ $order = little ]; then shift=$((8 * i)); else shift=$((8 * ($1 - 1 - i))); fi
    printf -v bytes '%s\\x%02x' "$bytes" $((($2) >> shift & 255))
  done
  printf %b "$bytes"
}

# The version is $version, or 1.
header() {
  printf gmon
  number 4 "${version:-1}"
  printf spare-bytes!
}

# histogram LOW HIGH RATE COUNT...: the dimension is $dimension, or seconds.
histogram() {
  number 1 0
  number $word "$1"
  number $word "$2"
  number 4 $(($# - 3))
  number 4 "$3"
  printf '%-15ss' "${dimension:-seconds}" | tr ' ' '\0'
  shift 3
  bins "$@"
}

bins() {
  local count
  for count; do number 2 "$count"; done
}

# arc FROM TO COUNT
arc() {
  number 1 1
  number $word "$1"
  number $word "$2"
  number 4 "$3"
}

# Build the program $1, by the command that follows or else by gcc, with the
# functions a to f of 16 bytes each, and set the variables of those names.
# shellcheck disable=SC2034 # They are for the caller.
make_program() {
  local output=$1 name
  shift
  for name in a b c d e f; do
    printf '.globl %s\n.type %s, %%function\n%s: .fill 16, 1, 0x90\n.size %s, 16\n' "$name"{,,,}
  done >six.s
  "${@:-gcc}" -nostdlib -static -Wl,--build-id,-e,a,-Ttext=0x10000 six.s -o "$output"
  a=$((0x10000)) b=$((a + 16)) c=$((a + 32)) d=$((a + 48)) e=$((a + 64)) f=$((a + 80))
}

# stored STEM VADDR COUNT [MEMBER...]: a gmon file of format 1 about a.out, with
# COUNT at VADDR, and its JSON file with those members too.
stored() {
  local stem=$1 vaddr=$2 count=$3 IFS=,
  shift 3
  mkdir -p "$(dirname "$stem")"
  { header && histogram "$vaddr" $((vaddr + 2)) "${rate:-1000}" "$count" && arc 0 0 0; } >"$stem.out"
  echo "{ \"format-version\": 1, \"buildid\": \"$(build_id a.out)\", \"mainfile\": \"$PWD/a.out\"${1:+, $*} }" >"$stem.json"
}

# flat FUNCTION COLUMN: a figure in the first flat profile of the file out.
flat() {
  awk -v name="$1" -v column="$2" '/^Flat profile/ { part++ } /^(Call graph|Self |Basic)/ { part++ }
    part == 1 && $NF == name { print $column }' out
}

# graph FILE: each line of a call graph as "ENTRY own|caller|callee NAME FIGURES".
graph() {
  awk '/^index +% time/ { on = 1; next } !on { next } /^$|^\f/ { exit }
    /^-----/ { for (i = 0; i < n; i++) print entry, lines[i]; n = 0; seen = 0; next }
    { role = seen ? "callee" : "caller"
      if (sub(/^\[[0-9]+\]/, "")) { role = "own"; seen = 1 }
      sub(/ \[[0-9]+\]$/, ""); sub(/ ?\([^()]*\)/, ""); gsub(/ as a whole/, ""); gsub(/ <cycle /, " <cycle_")
      sub(/unknown callers/, "unknown")
      figures = ""
      for (i = 1; $i ~ /^([0-9]|static$)/; i++) figures = figures " " $i
      name = $i $(i + 1)
      if (role == "own") entry = name
      lines[n++] = role " " name figures }' "$1" | sort
}

# line ENTRY ROLE NAME: the figures of one such line in the file out.
line() { graph out | awk -v key="$1 $2 $3 " 'index($0 " ", key) == 1 { print substr($0, length(key) + 1) }'; }

# refused PATTERN ARGUMENT...: one line with the cause, and no result.
refused() {
  local pattern=$1
  shift
  status_is 1 "$stackprof" --report -o refused-sum "$@"
  has err "$pattern"
  equal "lines of the message" "$(wc -l <err)" 1
  empty "the report" "$(cat out)"
  empty "the sum" "$(ls -A refused-sum 2>/dev/null)"
}
