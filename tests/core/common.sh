# shellcheck shell=bash
# What the tests of sampling share, on top of lib.sh.
# Copyright (C) 2026 The eu-stackprof authors.
# SPDX-License-Identifier: GPL-3.0-or-later

# shellcheck source=../lib.sh
. "$(dirname "${BASH_SOURCE[0]}")/../lib.sh"
need gcc gprof readelf
need_perf

gmondump=$build_dir/tests/tools/gmondump

# Commands to put before another: in a PID namespace; as an ordinary user.
# shellcheck disable=SC2034 # They are for the tests.
apart=(unshare --pid --fork --mount-proc --kill-child)
# shellcheck disable=SC2034
as_user=(setpriv --reuid=54321 --regid=54321 --clear-groups)

# Two of the CPUs that the test may use.
# shellcheck disable=SC2034
read -r cpu other_cpu _ < <(sed -n '/^Cpus_allowed_list/ s/[^0-9]/ /gp' /proc/self/status)
need_two_cpus() { [ -n "$other_cpu" ] || skip "one CPU"; }

need_bpf() {
  "$stackprof" -q --bpf=on -- true 2>bpf.err || skip "$(cat bpf.err)"
}

whole_stacks() { word_of_err ^Stacks 2 | tr -d %; }

# The program may lie where an ordinary user cannot reach it.
share_stackprof() {
  cp "$stackprof" ./eu-stackprof
  stackprof=$work/eu-stackprof
}

# as_both FUNCTION: call it as whoever runs the test and, if that is root, as an ordinary
# user too.  It puts "${as[@]}" before its commands, and is told "root" or "user".
# shellcheck disable=SC2034 # It is for FUNCTION.
as_both() {
  as=()
  if part "$1 as root" need_root; then
    "$1" root
    as=("${as_user[@]}")
  fi
  "$1" user
}

# seconds_are FOLDER FILE FUNCTION SECONDS [PERCENT]: as GNU gprof prints them.
seconds_are() {
  local found
  found=$(stem "$1" "$2")
  within "$1: $3" "$(self_time "$found" "$3")" "$4" "${5:-5}"
}

# The three functions of known.c, run with SCALE.
known_seconds_are() {
  seconds_are "$1" "$2" first "$(calc "0.5 * $3")"
  seconds_are "$1" "$2" second "$(calc "0.3 * $3")"
  seconds_are "$1" "$2" third "$(calc "0.2 * $3")"
}

# A gate holds programs back: they read the FIFO "gate" until open_gate.  Start
# them, and the profiler, with 9>&-.
close_gate() {
  rm -f gate
  mkfifo -m 666 gate
  exec 9<>gate
}
open_gate() { exec 9>&-; }

# start ARGUMENT...: a profiler in the background, once it is sampling.
start() {
  rm -f err
  begin_measuring
  "${before[@]}" "$stackprof" "$@" >out 2>err 9>&- &
  profiler=$!
  wait_for err '^Starting stack'
}
before=()

# finished STATUS: wait for it.
finished() {
  local status=0
  wait "$profiler" || status=$?
  end_measuring
  [ "$status" = "$1" ] || fail "the profiler's status is $status"
}

# at_gate PID: wait until that process has the gate open.
at_gate() {
  for _ in $(seq 1500); do
    if find "/proc/$1/fd" -lname '*/gate' 2>/dev/null | grep -q .; then return; fi
    sleep 0.02
  done
  fail "process $1 never came to the gate"
}

# word_of_err PATTERN COLUMN: that word of the line of err that matches.
word_of_err() {
  awk "/$1/ { print \$$2 }" err | grep . || fail "no '$1' in err"
}
started_pid() { word_of_err '^Starting stack' NF; }
received() { word_of_err '^TOTAL.*samples' 4; }
lost() { word_of_err '^TOTAL.*samples' 7; }

# all_in_code FOLDER: every address of every file is in an executable segment.
all_in_code() {
  local out exe word
  for out in "$1"/gmon.*.out; do
    [ -e "$out" ] || fail "no gmon files in $1"
    exe=$(sed -E 's/(gmon\.[0-9a-f]+).*/\1.exe/' <<<"$out")
    word=$(readelf -h "$exe" | awk '/Class:/ { print $2 == "ELF32" ? 4 : 8 }')
    {
      readelf -lW "$exe" 2>/dev/null | awk '$1 == "LOAD" && / [R ][W ]E / { print $3, $6 }' |
        while read -r start size; do echo "code $((start)) $((start + size))"; done
      "$gmondump" "$word" "$out"
    } | awk 'function check(a, i) {
        checked++
        for (i = 0; i < n; i++) if (a >= low[i] - 1 && a < high[i]) return
        print "outside:", a; bad = 1 }
      BEGIN { n = 0 }
      $1 == "code" { low[n] = $2; high[n++] = $3 }
      $1 == "bin" { check($2) }
      $1 == "record" { check($2); check($3 - 2) }
      $1 == "arc" && $4 != 0 { check($2); check($3) }
      END { exit bad || !checked }' || fail "$out has an address outside the code, or none"
  done
}
