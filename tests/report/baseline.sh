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
-8.00 9.00 1.00 -88.9% faster a
-1.00 1.00 0.00 -100.0% faster c
+0.80 0.00 0.80 new slower d
+0.30 2.00 2.30 +15.0% ~noise b
END
cp out expected
profile -i before.out -o before
profile --baseline=before -i after.out -x new
cmp out expected || fail "-x was taken for the baseline's program"
profile --baseline=before.out -i after.out --only=c
equal "a function that is gone" "$(rows)" '-1.00 1.00 0.00 -100.0% faster c'
status_is 1 "$stackprof" --baseline=before.out -i after.out --report=graph
has err 'only between whole stacks'

# The program is rebuilt in place, as it would be.
need_perf
flagged() { rows | awk '$5 != "~noise" { print $5, $6 }' | sort | paste -s -d ' '; }
compile split split.c
profile -F 250 --pprof=before.pb -- ./split
compile split split.c -DFAST
profile -F 250 --pprof=after.pb --baseline=before.pb -- ./split
equal "what changed" "$(flagged)" 'faster heavy'
has out '~noise +medium$'
profile -i after.pb --baseline=before.pb --report=graph --only=main --only=light
equal "which totals changed" "$(flagged)" 'faster main'

status_is 125 "$stackprof" -e perf::PAGE-FAULTS --baseline=before.pb -- touch started
has err 'record both with the same -e'
[ ! -e started ] || fail "the command ran"
