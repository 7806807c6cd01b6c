#!/bin/bash
# The checks of lib.sh can fail, and no test that was left out passes for one that ran.
# Copyright (C) 2026 The eu-stackprof authors.
# SPDX-License-Identifier: GPL-3.0-or-later

# shellcheck disable=SC2016 # The scripts are for another shell.
# shellcheck source=../lib.sh
. "$(dirname "$0")/../lib.sh"
need gcc gprof

# ends STATUS SCRIPT: as a test of its own, with these files.
printf 'p;main;a 30\np;main;b c 10\n' >folded
: >empty
ends() {
  local status=0
  printf '. "%s/lib.sh"\ncd "%s"\n%s\n' "$tests_dir" "$work" "$2" >script
  "$tests_dir/run" script >said 2>&1 || status=$?
  if [ $status != "$1" ]; then
    echo "FAIL: status $status, not $1: $2" && cat said
    exit 1
  fi
}
passes() { ends 0 "$1"; }
fails() {
  ends 1 "$1"
  grep -q '^FAIL: ' said
}

passes 'has folded "main;a"; lacks folded ";d"; lacks empty .; echo x | has - x'
passes 'equal b "$(share folded ";b c$") $(samples_in folded a$) $(share folded d)" "25.00 30 0.00"'
passes 'between x 1e-05 0 1; between x 9 9 10; near x -1 -2 1; within x 95 100 5'
passes 'equal x "$(calc "100 * (1 + -3) / sqrt(16)")" -50'
for check in 'has folded d' 'has absent .' 'has folded ""' \
  'lacks folded main' 'lacks absent x' 'lacks folded "("' 'lacks . x' 'equal x 1 2' \
  'between x 2 0 1' 'between x -1 0 1' 'between x "" 0 1' 'between x e 0 1' 'between x 1 "" 2' \
  'near x 0 "" 1' 'near x 0 null 1' 'near x 3 1 1' 'within x 94 100 5' 'within x 0 0.00 5' \
  'equal x "" ""' 'empty x 1' 'status_is 0 false' 'part x false'; do
  fails "$check"
done

# These are used as arguments, where the shell ignores their status.
compile known known.c -pg
./known 0.3
mv gmon.out gmon.1.out
ln -s known gmon.1.exe
head -c 20 gmon.1.out >gmon.2.out
ln -s known gmon.2.exe
passes 'between x "$(self_time gmon.1 first)" 0.01 10; equal x "$(self_time gmon.1 _start)" 0'
for figure in 'share empty a' 'share absent a' 'share folded "("' 'share folded ""' \
  'samples_in empty a' 'calc " - 3"' 'calc "1 + "' 'calc "1 2"' 'calc "0 / 0"' 'calc "2 * null"' \
  'self_time gmon.1 fisrt' 'self_time gmon.2 first' 'self_time absent first' \
  'stem . absent' 'build_id empty'; do
  fails ": \"\$($figure)\""
done

# A host that takes a second in the first run earns that run two more tries, and no other.
stolen='begin_measuring; stolen_before=$((stolen_before - 100)); end_measuring'
tries() {
  fails "echo again; $stolen; $1"
  equal "tries of '$1'" "$(grep -c '^again' said)" "$2"
}
tries 'between x 2 0 1' 3
tries 'status_is 0 echo -i saved; between x 2 0 1' 3
tries 'begin_measuring; between x 2 0 1' 1
tries 'between x "" 0 1' 1
tries 'equal x 1 2' 1
tries 'concludes absent' 3
tries 'has err absent' 1
tries 'begin_measuring; concludes absent' 1

# So do interrupts that take a second.  A calm run gets no other try.
stolen='begin_measuring; softirq_before=$((softirq_before - 100)); end_measuring'
tries 'between x 2 0 1' 3
tries 'equal x 1 2' 1
stolen='begin_measuring; end_measuring'
tries 'between x 2 0 1' 1

# So does a profiler that says it was held up.
stolen='status_is 0 sh -c "echo the profiler was held up, for as long as 0.35 s >&2"'
tries 'between x 2 0 1' 3
tries 'equal x 1 2' 1

passes 'if part x need sh; then :; else fail "left out"; fi'
ends 77 'if part Cobol need sh absent gone; then fail "not left out"; fi'
has said '^LEFT OUT: Cobol: no absent, gone$'
cp said partly.log
fails 'part x need absent || fail "the rest"'
ends 77 'need absent'
cp said skipped.log

# judged STATUS some|all OUTCOME...: the summary of tests that ended so.
echo 'SKIP: cannot sample: no permission' >forbidden.log
touch passed.log failed.log
judged() {
  local outcome count=0
  local -A results=([passed]=PASS [failed]=FAIL)
  rm -rf tests
  mkdir tests
  for outcome in "${@:3}"; do
    cp "$outcome.log" tests/$((++count)).log
    echo ":global-test-result: ${results[$outcome]:-SKIP}" >tests/$count.trs
  done
  status_is "$1" "$tests_dir/summary" . "$2"
}
judged 0 some passed partly skipped
has out '^  2, only Cobol: no absent, gone$'
has out '^  3: no absent$'
has out 'setup test-all'
has out '^1 passed, 1 passed but for a skipped part, 1 skipped, 0 failed$'
judged 0 all passed
judged 1 all passed partly
judged 1 all passed passed skipped
judged 1 some passed passed failed
judged 1 some passed skipped
judged 1 some passed passed forbidden
judged 1 some
