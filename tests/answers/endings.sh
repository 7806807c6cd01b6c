#!/bin/bash
# How a run ends: the account of a saved profile, the top ten, the next command, and progress.
# Copyright (C) 2026 The eu-stackprof authors.
# SPDX-License-Identifier: GPL-3.0-or-later

# shellcheck source=common.sh
. "$(dirname "$0")/common.sh"
need gcc script
need_perf

stacks shop.gz <<END
300 main;parse;malloc
100 main;eval;malloc
250 main;eval;eval;eval
200 main;[truncated];lex
150 main;it's
END
profile -i shop.gz
has err '^20\.0% of the stacks lack frames'
has err '^  40\.0% +0\.400 +40\.0%  malloc \(program\) +<- parse \(75%\)$'
has err '^  25\.0% +0\.250 +35\.0%  eval \(program\) +<- main \(100%\)$'
has err '^  20\.0% .* lex \(program\) +<- \[truncated\] '
for options in --pprof=copy.gz '--folded=folded --flamegraph=page.html'; do
  # shellcheck disable=SC2086 # They are several.
  profile -i shop.gz $options
  has err '^  40\.0% .* malloc '
done
equal 'the last line' "$(tail -n 1 err)" 'Next: open page.html in a browser'
for options in --folded=- --folded=/dev/stdout --report -q; do
  profile -i shop.gz $options
  lacks err 'hottest|Next'
done

# The last line is a command that works.
follow() {
  local command
  command=$(tail -n 1 err)
  [[ $command == "Next: "*" $1 "* ]] || fail "'$command' lacks $1"
  status_is 0 bash -c "${command#Next: }"
}
compile known known.c
cp known "it's a program"
profile "./it's a program" 0.1
follow --report=lines
has out ' burn\.h:[0-9]+ '
profile --pprof='my run.gz' ./known 0.1
follow '--report=lines -i'
profile -o results ./known 0.1
has err '^ +[45][0-9]\.[0-9]% +0\.0[0-9]+ +-  first \(known\) +<- main \(100%\)$'
follow '-i'
profile sleep 0.3
follow --wall
has err 'blocked: clock_nanosleep'
cp known other
profile sh -c './known 0.1; ./other 0.1'
follow --report=processes,objects

# A function without a name has its object named once.
strip other
profile ./other 0.1
has err '%  other\+0x[0-9a-f]+ +<- '
lacks err '\(other\)'
profile --report=tree ./other 0.1
lacks out libc_start

# Whoever is sent the file learns what the run said.
profile -n 1 --pprof=cut.gz sh -c './known 0.1; sleep 1 &'
sed -n '/^TOTAL/,/^$/ { /^TOTAL/d; /./p }' err >said
has said '^The caller was found for '
has said 'warning: the run ended with the command, which left 1 proc'
profile -i cut.gz --report=tree
tail -n +2 err | diff -u said - || fail 'the account is not repeated'
profile -q -i cut.gz --report=tree
equal 'what -q leaves of it' "$(cat err)" "$(grep warning said)"
profile -i cut.gz 'my run.gz'
has err 'warning: cut\.gz: the run ended with the command'
has err '^[45][0-9]\.[0-9]% of the stacks lack frames'
profile -i 'my run.gz' --baseline=cut.gz
has err 'warning: in the baseline: the run ended with the command'

# Progress is for terminals alone, and is wiped.
on_terminal() { script -qec "$(printf '%q ' "$@")" /dev/null >screen </dev/null; }
head -c 5000000 /dev/zero >padding
objcopy --update-section .debug_info=padding known large
on_terminal "$stackprof" --report=lines ./large 0.05
has screen $'\rreading the debug information of large\033\\[K\r\033\\[K'
profile --report=lines ./large 0.05
lacks err 'reading the'
compile slowopen.so slowopen.c -shared -fPIC
on_terminal env LD_PRELOAD=./slowopen.so ASAN_OPTIONS=verify_asan_link_order=0 "$stackprof" -i shop.gz cut.gz 'my run.gz'
has screen $'\rreading file 3 of 3: 67%\033\\[K'

profile --help
between examples "$(sed -n '/^Examples:$/,$p' out | grep -c eu-stackprof)" 5 10
