#!/bin/bash
# The whole system, seen from inside a PID namespace.
# Copyright (C) 2026 The eu-stackprof authors.
# SPDX-License-Identifier: GPL-3.0-or-later

# shellcheck source=common.sh
. "$(dirname "$0")/common.sh"
need_root
compile known known.c
cp known early

# One program runs before the profiler starts, and another comes later.
cat >inside <<'END'
mkfifo gate
exec 9<>gate
./early 1 gate 9>&- &
early=$!
until ls -l "/proc/$early/fd" | grep -q gate; do sleep 0.02; done
"$@" 2>err 9>&- &
until grep -q Starting err; do sleep 0.02; done
exec 9>&-
wait $early
./known 1
kill -INT $!
wait $!
status=$?
rm gate
exit $status
END
begin_measuring
"${apart[@]}" sh inside "$stackprof" --gmon -F 4000 || fail "status $?"
end_measuring
has err '^Starting stack profile collection systemwide$'
known_seconds_are . '(known|early)' 2
all_in_code .

rm err
"${apart[@]}" sh inside "$stackprof" -vvv -F 200 || fail "status $?"
has err '^\* frame 0: rel_pc=[0-9a-f]+ raw_pc=[0-9a-f]+ sp=[0-9a-f]+ /.*/early first \(sampled\)$'
has err '^\* frame 1: .* main \(cached rule\)$'
has err '^[0-9]+ known -- max [0-9]+ frames, received [0-9]+ samples, lost 0 samples \(0\.0%\)$'

# An idle system is no samples, with --kernel too.
status_is 0 "${apart[@]}" "$stackprof" --kernel -t 0.3 --folded=idle
lacks idle 'idle|swapper'

# A terminal gets one line that is rewritten, and then erased.
need script
script -qec "${apart[*]} $stackprof -t 2.3 -o status" typescript >/dev/null </dev/null
has typescript $'\r1 s, [0-9]+ samples, [0-9]+ lost; Ctrl-C to finish.\\[K\r2 s, .*\r.\\[KTOTAL'

status_is 1 unshare --pid --fork "$stackprof" -t 0.1
has err 'another PID namespace; mount it'
