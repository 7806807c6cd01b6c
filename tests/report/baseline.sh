#!/bin/bash
# A comparison marks real changes, and only those.
# Copyright (C) 2026 The eu-stackprof authors.
# SPDX-License-Identifier: GPL-3.0-or-later

# shellcheck source=common.sh
. "$(dirname "$0")/common.sh"

rows() { awk '$1 ~ /^[-+][0-9]/ { $1 = $1; print }' out; }

# The builds differ, as do the rates.  Three deviations for b are 0.6 s.
make_program old
make_program new gcc -Wl,-z,norelro,-z,noseparate-code
{ header && histogram $a $e 100 900 200 100 0; } >before.out
{ header && histogram $a $e 50 50 115 0 40; } >after.out
ln -s old before.exe
ln -s new after.exe
profile --baseline=before.out -i after.out
diff - <(rows) <<END || fail "wrong changes"
-8.00 9.00 1.00 -88.9% less a
-1.00 1.00 0.00 -100.0% less c
+0.80 0.00 0.80 new more d
+0.30 2.00 2.30 +15.0% ~noise b
END
cp out expected
profile -i before.out -o before
profile --baseline=before -i after.out -x new
cmp out expected || fail "-x was taken for the baseline's program"
profile --baseline=before.out -i after.out --only=c
equal "a function that is gone" "$(rows)" '-1.00 1.00 0.00 -100.0% less c'
status_is 1 "$stackprof" --baseline=before.out -i after.out --report=graph
has err 'only between whole stacks'

status_is 125 "$stackprof" --baseline=before.out --report=graph -- touch started
has err 'only between whole stacks'
[ ! -e started ] || fail "the command ran"
profile --baseline=before.out -i after.out --threads
has err 'ignores .*--threads'

# Of 5 s, a second was lost or throttled.  That could be all that a lacks, but not b.
cp old a.out
run() {
  stored "$1/gmon.$(build_id a.out)" $a "$2" "${@:4}"
  stored "$1/gmon.$(build_id a.out).1" $b "$3" "${@:4}"
}
verdicts() { rows | awk '{ print $6, $5 }' | sort | paste -s -d ' '; }
run whole 3000 4000
run short 2000 2000
run lossy 2000 2000 '"run-lost": 1000'
run skipping 2000 2000 '"run-skipped": 1000'
run throttled 2000 2000 '"run-throttled": 1.0'
profile --baseline=whole -i short
equal "without a loss" "$(verdicts)" 'a less b less'
lacks out 'Lost or'
for folder in lossy skipping throttled; do
  profile --baseline=whole -i $folder
  equal "$folder after" "$(verdicts)" 'a ~lost b less'
  sed '/^Change in/q' out >start
  has start '^Lost or throttled .* 0.000 seconds before, 1.000 after'
  profile --baseline=$folder -i whole
  equal "$folder before" "$(verdicts)" 'a ~lost b more'
done
run gain 4000 4000 '"run-lost": 1000'
profile --baseline=whole -i gain
equal "a rise in spite of a loss" "$(verdicts)" 'a more b ~noise'

# save NAME PROGRAM: a pprof file with 1, 2 and 3 seconds at a, b and c.
save() {
  { header && histogram $a $d 100 100 200 300; } >"$1.out"
  profile -i "$1.out" -x "$2" --pprof="$1.pb"
}
figures() { rows | awk '{ print $6, $2, $3 }' | sort | paste -s -d ' '; }

# One build has OCaml's names demangled, and one mangled, as older releases saved them.
objcopy --redefine-sym a=camlO__loop_85 --redefine-sym b=camlO__loop_91 --redefine-sym c=camlO__fib_81 old mangled
objcopy --add-symbol camlO__frametable=0 mangled demangled
objcopy --redefine-sym camlO__loop_91=camlO__loop_97 --redefine-sym camlO__loop_85=camlO__loop_91 -R .note.gnu.build-id demangled renumbered
for name in mangled demangled renumbered; do save $name $name; done
for pair in 'mangled demangled' 'demangled mangled'; do
  read -r first second <<<"$pair"
  profile --baseline="$first.pb" -i "$second.pb"
  equal "$pair" "$(figures)" 'O.fib 3.00 3.00 O.loop_85 1.00 1.00 O.loop_91 2.00 2.00'
  profile -i "$first.pb" "$second.pb" --report=flat
  has out ' O\.fib$'
  lacks out caml
done
profile --baseline=demangled.pb -i renumbered.pb
equal "numbered anew" "$(figures)" 'O.fib 3.00 3.00 O.loop 3.00 3.00'

# Without its file, code is named by address, as it once was without CFI.
printf 'a: ret\n.p2align 4\n.fill 12, 1, 0x50\nret\n' >two.s
gcc -s -nostdlib -static -Wl,--build-id,-e,0x10000,-Ttext=0x10000 two.s -o a.out
for vaddr in $((b + 4)) $((b + 8)); do stored "bare/gmon.$(build_id a.out).$vaddr" $vaddr 1000; done
profile -i bare --pprof=by-start.pb
rm a.out
profile -i bare --pprof=by-address.pb
profile --baseline=by-address.pb -i by-start.pb
equal "nameless code" "$(figures)" 'a.out+0x10010 2.000 2.000'

# The program is rebuilt in place, as it would be.
need_perf
flagged() { rows | awk '$5 != "~noise" { print $5, $6 }' | sort | paste -s -d ' '; }
compile faster faster.c
profile -F 250 --pprof=before.pb -- ./faster
compile faster faster.c -DFAST
profile -F 250 --pprof=after.pb --baseline=before.pb -- ./faster
equal "what changed" "$(flagged)" 'less heavy'
has out '~noise +medium$'
profile -i after.pb --baseline=before.pb --report=graph --only=main --only=light
equal "which totals changed" "$(flagged)" 'less main'

status_is 125 "$stackprof" -e perf::PAGE-FAULTS --baseline=before.pb -- touch started
has err 'record both with the same -e'
[ ! -e started ] || fail "the command ran"
