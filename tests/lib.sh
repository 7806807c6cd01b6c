# shellcheck shell=bash
# What all shell tests share.  Each runs in an empty folder of its own.
# Copyright (C) 2026 The eu-stackprof authors.
# SPDX-License-Identifier: GPL-3.0-or-later

set -eu -o pipefail
export LC_ALL=C DEBUGINFOD_URLS=

tests_dir=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
programs=$tests_dir/programs
build_dir=${BUILD_DIR:-$PWD}
stackprof=${STACKPROF:-$build_dir/eu-stackprof}

work=$(mktemp -d)
chmod 755 "$work"
cd "$work"

# Kill what the test left in the background, then remove its folder.
clean_up() {
  local pid
  for pid in $(jobs -p); do kill -KILL "$pid" 2>/dev/null || true; done
  cd /
  rm -rf "$work"
}
trap clean_up EXIT
trap 'echo "failed at line $LINENO: $BASH_COMMAND" >&2' ERR

fail() {
  echo "FAIL: $*" >&2
  if [ -s err ]; then sed 's/^/  stderr: /' err | tail -n 40 >&2; fi
  exit 1
}

skip() {
  echo "SKIP: $*" >&2
  exit 77
}

# need PROGRAM...: skip the test unless all are installed.
need() {
  local program
  for program; do command -v "$program" >/dev/null || skip "no $program"; done
}

need_perf() {
  if ! "$stackprof" -q -- true 2>err; then
    if grep -qE 'no permission|no perf_event_open' err; then skip "$(cat err)"; fi
    fail "cannot profile true"
  fi
}

need_root() {
  [ "$(id -u)" = 0 ] || skip "not root"
  unshare --pid --fork --mount-proc true || skip "cannot make namespaces"
}

# compile OUTPUT SOURCE [FLAG...]: build one of tests/programs.
compile() {
  local output=$1 source=$2 compiler=${TEST_CC:-gcc}
  shift 2
  if [[ $source == *.cc ]]; then compiler=${TEST_CXX:-g++}; fi
  "$compiler" -O2 -g "$programs/$source" -o "$output" "$@"
}

# Between these two, note whether the host of a virtual machine took 3% of a CPU.
begin_measuring() {
  read -r _ _ _ _ _ _ _ _ stolen_before _ </proc/stat
  measuring_since=${EPOCHREALTIME/[.,]/}
}
end_measuring() {
  local stolen elapsed=$((${EPOCHREALTIME/[.,]/} - measuring_since))
  read -r _ _ _ _ _ _ _ _ stolen _ </proc/stat
  stolen=$((10000 * (stolen - stolen_before)))
  if ((stolen > 10000 && 100 * stolen > 3 * elapsed)); then
    disturbance="The host took $((stolen / 1000)) ms during a run of $((elapsed / 1000)) ms."
  fi
}

# status_is STATUS COMMAND...: run it, with its output in out and err.
status_is() {
  local wanted=$1 status=0
  shift
  begin_measuring
  "$@" >out 2>err || status=$?
  end_measuring
  [ "$status" = "$wanted" ] || fail "status $status, not $wanted: $*"
}

# profile ARGUMENT...: a run that must succeed.
profile() { status_is 0 "$stackprof" "$@"; }

# has FILE PATTERN, lacks FILE PATTERN: by extended regular expression.
has() { grep -aqE -- "$2" "$1" || fail "no '$2' in $1: $(head -c 2000 "$1")"; }
lacks() { ! grep -aE -- "$2" "$1" >&2 || fail "'$2' is in $1"; }

# equal WHAT VALUE WANTED
equal() { [ "$2" = "$3" ] || fail "$1 is '$2', not '$3'"; }

# between WHAT VALUE LOW HIGH
between() {
  echo "$1: $2"
  if ! awk -v v="$2" -v low="$3" -v high="$4" \
    'BEGIN { exit !(v ~ /^-?[0-9.e+]+$/ && v + 0 >= low && v + 0 <= high) }'; then
    if [ -n "${disturbance:-}" ]; then echo "$disturbance" >>"${SPOILT:-/dev/stderr}"; fi
    fail "$1 is '$2', not between $3 and $4"
  fi
}

calc() { awk "BEGIN { printf \"%.10g\", $1 }"; }

# near WHAT VALUE WANTED MARGIN
near() { between "$1" "$2" "$(calc "$3 - $4")" "$(calc "$3 + $4")"; }

# within WHAT VALUE WANTED PERCENT
within() { near "$1" "$2" "$3" "$(calc "$3 * $4 / 100")"; }

build_id() { readelf -n "$1" | awk '/Build ID/ { print $3 }'; }

# stem FOLDER NAME: print FOLDER/gmon.BUILDID for the file whose path has NAME.
stem() {
  local json
  json=$(grep -lE "\"mainfile\": \".*$2" "$1"/gmon.*.json | grep -E '/gmon\.[0-9a-f]+\.json$' | head -n 1) ||
    fail "no gmon files for $2 in $1"
  echo "${json%.json}"
}

# self_time STEM FUNCTION: what gprof says, over all of that build-id's files.
self_time() {
  gprof -b -p "$1.exe" "$1".*out |
    awk -v name="$2" '$NF == name { sum += $3 } END { print sum + 0 }'
}

# share FILE PATTERN: the percentage of folded samples whose stack matches.
share() {
  PATTERN=$2 awk '{ n = $NF; sub(/ [0-9]+$/, ""); all += n; if ($0 ~ ENVIRON["PATTERN"]) hit += n }
    END { printf "%.2f\n", all ? 100 * hit / all : 0 }' "$1"
}

# wait_for FILE PATTERN: until a background job has written that.
wait_for() {
  for _ in $(seq 1500); do
    if grep -aqE -- "$2" "$1" 2>/dev/null; then return; fi
    sleep 0.02
  done
  fail "no '$2' came to $1"
}
