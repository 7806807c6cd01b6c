# shellcheck shell=bash
# What all shell tests share.  Each runs in an empty folder of its own.
# Copyright (C) 2026 The eu-stackprof authors.
# SPDX-License-Identifier: GPL-3.0-or-later

set -eu -o pipefail
export LC_ALL=C DEBUGINFOD_URLS=
unset SUDO_USER

tests_dir=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
programs=$tests_dir/programs
build_dir=${BUILD_DIR:-$PWD}
stackprof=${STACKPROF:-$build_dir/eu-stackprof}

work=$(mktemp -d)
chmod 755 "$work"
cd "$work"

# Kill what the test left in the background, then remove its folder.
clean_up() {
  local pid has_failed=
  if [ -e "$work/.failed" ]; then has_failed=yes; fi
  for pid in $(jobs -p); do kill -KILL "$pid" 2>/dev/null || true; done
  cd /
  rm -rf "$work"
  if [ -n "$has_failed" ]; then exit 1; fi
}
trap clean_up EXIT
trap 'echo "failed at line $LINENO: $BASH_COMMAND" >&2' ERR

# The shell ignores the status of a $(...) that is an argument, so leave a mark too.
fail() {
  echo "FAIL: $*" >&2
  if [ -s err ]; then sed 's/^/  stderr: /' err | tail -n 40 >&2; fi
  : >"$work/.failed"
  exit 1
}

skip() {
  echo "SKIP: $*" >&2
  exit 77
}

# need PROGRAM...: skip the test unless all are installed.
need() {
  local program missing=
  for program; do command -v "$program" >/dev/null || missing+=", $program"; done
  [ -z "$missing" ] || skip "no ${missing#, }"
}

need_perf() {
  if ! "$stackprof" -q -- true 2>err; then
    if grep -qE 'no permission|no perf_event_open' err; then skip "cannot sample: $(cat err)"; fi
    fail "cannot profile true"
  fi
}

need_root() {
  [ "$(id -u)" = 0 ] || skip "not root"
  unshare --pid --fork --mount-proc true || skip "cannot make namespaces"
}

need_x86_64() { [ "$(uname -m)" = x86_64 ] || skip "not x86-64"; }

need_32_bit() {
  need_x86_64
  gcc -m32 -x c -o /dev/null - <<<'int main (void) { }' 2>/dev/null || skip "no libraries for gcc -m32"
}

# part NAME NEED...: whether NEED, such as "need go", lets that part of the test run.
# If not, the rest goes on, and tests/run reports the test as skipped in part.
part() {
  local reason status=0
  reason=$("${@:2}" 2>&1) || status=$?
  case $status in
  0) return 0 ;;
  77) echo "LEFT OUT: $1: ${reason#SKIP: }" >>"${LEFT_OUT:-/dev/stderr}" ;;
  *) fail "cannot tell whether $1 can be tested: $reason" ;;
  esac
  return 1
}

# compile OUTPUT SOURCE [FLAG...]: build one of tests/programs.
compile() {
  local output=$1 source=$2 compiler=${TEST_CC:-gcc}
  shift 2
  if [[ $source == *.cc ]]; then compiler=${TEST_CXX:-g++}; fi
  "$compiler" -O2 -g "$programs/$source" -o "$output" "$@"
}

# Between these two, note whether the host of a virtual machine took 3% of a CPU, soft
# interrupts took 2%, or the profiler was kept from its probes.  That excuses the figures
# of this run alone.
begin_measuring() {
  disturbance=
  read -r _ _ _ _ _ _ _ softirq_before stolen_before _ </proc/stat
  measuring_since=${EPOCHREALTIME/[.,]/}
}
end_measuring() {
  local softirq stolen elapsed=$((${EPOCHREALTIME/[.,]/} - measuring_since))
  read -r _ _ _ _ _ _ _ softirq stolen _ </proc/stat
  softirq=$((10000 * (softirq - softirq_before)))
  stolen=$((10000 * (stolen - stolen_before)))
  if ((stolen > 10000 && 100 * stolen > 3 * elapsed)); then
    disturbance="the host took $((stolen / 1000)) ms during a run of $((elapsed / 1000)) ms"
  elif ((softirq > 10000 && 100 * softirq > 2 * elapsed)); then
    # They work for other programs too, on the CPU clock of whichever thread they meet.
    disturbance="soft interrupts took $((softirq / 1000)) ms during a run of $((elapsed / 1000)) ms"
  else
    disturbance=$(grep -aos -m 1 'the profiler was held up, for as long as [0-9.]* s' err) || true
  fi
}

# Tell tests/run if the check that is about to fail has that excuse.
excuse() {
  if [ -n "${disturbance:-}" ]; then echo "DISTURBED: $disturbance" >>"${SPOILT:-/dev/stderr}"; fi
}

# status_is STATUS COMMAND...: run it, with its output in out and err.
status_is() {
  local wanted=$1 status=0
  shift
  if [[ " $* " == *' -i '* ]]; then
    # The figures of a saved profile are as good as the run that sampled it.
    "$@" >out 2>err || status=$?
  else
    begin_measuring
    "$@" >out 2>err || status=$?
    end_measuring
  fi
  [ "$status" = "$wanted" ] || fail "status $status, not $wanted: $*"
}

# profile ARGUMENT...: a run that must succeed.
profile() { status_is 0 "$stackprof" "$@"; }

# has FILE PATTERN, lacks FILE PATTERN: by extended regular expression.
has() {
  [ -n "$2" ] || fail "an empty pattern for $1"
  grep -aqE -- "$2" "$1" || fail "no '$2' in $1: $(head -c 2000 "$1")"
}
lacks() {
  local status=0
  grep -aE -- "$2" "$1" >&2 || status=$?
  case $status in
  0) fail "'$2' is in $1" ;;
  1) ;;
  *) fail "cannot search $1 for '$2'" ;;
  esac
}

# concludes PATTERN: err has that sentence, which the figures of the run decide.
concludes() {
  grep -aqE -- "$1" err || excuse
  has err "$1"
}

# equal WHAT VALUE WANTED: WANTED may be computed too, so it must be something.
equal() { [[ -n $3 && $2 == "$3" ]] || fail "$1 is '$2', not '$3'"; }

# empty WHAT VALUE
empty() { [ -z "$2" ] || fail "$1 is '$2', not empty"; }

# awk takes any other text, and none, for 0.
numeral='[-+]?([0-9]+\.?[0-9]*|\.[0-9]+)(e[-+]?[0-9]+)?'

# between WHAT VALUE LOW HIGH
between() {
  echo "$1: $2"
  [[ "$2 $3 $4" =~ ^$numeral\ $numeral\ $numeral$ ]] ||
    fail "$1 is '$2', to be between '$3' and '$4'; one of them is no number"
  if ! awk -v v="$2" -v low="$3" -v high="$4" 'BEGIN { exit !(v >= low && v <= high) }'; then
    excuse
    fail "$1 is '$2', not between $3 and $4"
  fi
}

# calc EXPRESSION: in awk's arithmetic.  An operand that came out empty is a failure.
calc() {
  local operand="(-?[a-z]*\()*$numeral\)*" result
  [[ $1 =~ ^$operand([[:space:]]*[-+*/%^\<\>=?:]+[[:space:]]*$operand)*$ ]] ||
    fail "'$1' is no arithmetic on numbers"
  result=$(awk "BEGIN { printf \"%.10g\", ($1) }") || true
  [[ $result =~ ^$numeral$ ]] || fail "'$1' has no value"
  printf %s "$result"
}

# near WHAT VALUE WANTED MARGIN
near() { between "$1" "$2" "$(calc "($3) - ($4)")" "$(calc "($3) + ($4)")"; }

# within WHAT VALUE WANTED PERCENT: WANTED may be measured too, and two figures do not
# agree by both being nothing.
within() {
  [ "$(calc "$3")" != 0 ] || fail "$1 is '$2', to be within $4% of nothing"
  near "$1" "$2" "$3" "$(calc "($3) * $4 / 100")"
}

build_id() { readelf -n "$1" | awk '/Build ID/ { print $3 }' | grep . || fail "no build-id in $1"; }

# stem FOLDER NAME: print FOLDER/gmon.BUILDID for the file whose path has NAME.
stem() {
  local json
  json=$(grep -lE "\"mainfile\": \".*$2" "$1"/gmon.*.json | grep -E '/gmon\.[0-9a-f]+\.json$' | head -n 1) ||
    fail "no gmon files for $2 in $1"
  echo "${json%.json}"
}

# self_time STEM FUNCTION: what gprof says, over all of that build-id's files.
self_time() {
  gprof -b -p -z "$1.exe" "$1".*out |
    awk -v name="$2" '$1 ~ /^[0-9.]+$/ { all += $3; if ($NF == name) { found = 1; sum += $3 } }
      END { if (!found || !all) exit 1; print sum + 0 }' ||
    fail "gprof finds no time in $1, or no function $2"
}

# samples_in FILE PATTERN: how many folded samples have a stack that matches.
samples_in() {
  [ -n "$2" ] || fail "an empty pattern for $1"
  PATTERN=$2 awk '{ n = $NF; sub(/ [0-9]+$/, ""); all += n; if ($0 ~ ENVIRON["PATTERN"]) hit += n }
    END { if (!all) exit 1; print hit + 0 }' "$1" || fail "no samples in $1 to search for '$2'"
}

# share FILE PATTERN: the same as a percentage.
share() {
  awk -v hit="$(samples_in "$1" "$2")" -v all="$(samples_in "$1" ^)" \
    'BEGIN { if (hit == "") exit 1; printf "%.2f\n", 100 * hit / all }'
}

# timed_us FUNCTION [COLUMN]: what stalls.c printed for it in the file out: the
# microseconds that it took, or with 3 those that it was on no CPU.
timed_us() { awk -v name="$1" -v column="${2:-2}" '$1 == name { print $column }' out | grep . || fail "no time of $1"; }

# long_waits_are FILE PERCENT: each wait of "stalls long" is under its function in FILE.
long_waits_are() {
  local row
  # A function may be preempted while it reads the clock, outside the time that it reports.
  grep -v ';clock_gettime;' "$1" >"$1.timed"
  for row in sleep:clock_nanosleep syscall:nanosleep pipe:read mutex:futex condition:futex waitpid:wait4; do
    within "$1: ${row%:*}" "$(samples_in "$1.timed" "^stalls;_start;.*;in_${row%:*};.*(blocked: ${row#*:}|waiting for a CPU)\\]$")" \
      "$(timed_us "in_${row%:*}")" "$2"
  done
}

# wait_for FILE PATTERN: until a background job has written that.
wait_for() {
  for _ in $(seq 1500); do
    if grep -aqE -- "$2" "$1" 2>/dev/null; then return; fi
    sleep 0.02
  done
  fail "no '$2' came to $1"
}
