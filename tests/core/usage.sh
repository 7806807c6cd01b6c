#!/bin/bash
# Exit statuses, errors, and what a command inherits.
# Copyright (C) 2026 The eu-stackprof authors.
# SPDX-License-Identifier: GPL-3.0-or-later

# shellcheck source=common.sh
. "$(dirname "$0")/common.sh"
compile known known.c

# refused STATUS PATTERN OPTION...: in one line, before the command starts.
refused() {
  local status=$1 pattern=$2
  shift 2
  status_is "$status" "$stackprof" "$@" -- touch started
  has err "^eu-stackprof: .*$pattern"
  equal "lines for $*" "$(wc -l <err)" 1
  [ ! -e started ] || fail "the command ran after $*"
}

for bad in 0 -1 1x '' 99999999999999999999; do refused 64 'give a whole number' -F "$bad"; done
refused 64 'give a whole number' -n -1
refused 64 'give a whole number' --stack-size=70000
for bad in 0 1s nan 1e3 .; do refused 64 'number of seconds' -t $bad; done
refused 64 'one of: even, none, flex' -G uneven
refused 64 'one of: cached, libdwfl' --unwinder=magic
refused 64 'one or the other' -p 1
refused 64 'no files to keep' --interval=1
refused 125 'unknown event.*--event-list' -e bogus
refused 125 'bad event.*freq=HZ' -e cpu-clock:bogus=1
refused 125 'leave one out' -e cpu-clock:freq=10 -F 10
refused 125 "folder '/proc/results'.*; choose" -o /proc/results
refused 125 'Not a directory; choose' -o known/results
refused 125 "folder 'absent/'" --folded=absent/file
refused 125 'needs the name of a file' --folded=.
if ! "$stackprof" -q -e cycles true 2>/dev/null; then
  refused 125 'cannot count .cycles.*cpu-clock' -e cycles -o unmade
  [ ! -e unmade ] || fail "a refused run made its folder"
fi
status_is 64 "$stackprof" --bogus

true &
wait $!
status_is 1 "$stackprof" -p $!
has err "no process $! is running"

status_is 7 "$stackprof" -- sh -c 'exit 7'
status_is 139 "$stackprof" -o crash -- sh -c './known 0.4; kill -SEGV $$'
has err 'ended by signal 11'
seconds_are crash known first 0.2
status_is 127 "$stackprof" ./absent
has err "cannot run './absent': No such file"
printf '#!/absent\n' >script
chmod +x script
status_is 127 "$stackprof" ./script
has err 'install the interpreter'
(ulimit -n 12 && refused 125 "raise 'ulimit -n'")
status_is 126 "$stackprof" ./crash
status_is 3 env --ignore-signal=CHLD "$stackprof" sh -c 'exit 3'

# Options stop at the command, and standard input and output are its own.
equal output "$(echo hello | "$stackprof" cat -n 2>/dev/null)" "$(echo hello | cat -n)"
state=(sh -c 'ulimit -Sn; nice; grep -E "^Sig(Blk|Ign)" /proc/self/status; ls /proc/self/fd')
(
  ulimit -Sn 200
  equal state "$("$stackprof" -g -o state "${state[@]}" 2>/dev/null)" "$("${state[@]}")"
)

profile -q -o quiet ./known 0.1
equal "quiet lines" "$(wc -l <err)" 0
profile -v -o loud ./known 0.1
for line in '^perf_event_attr configuration type=1 config=0 sample_freq=997$' \
  '^Starting stack profile collection pid [0-9]+$' "^new binary $work/known" \
  '^=== pid / sample counts ===$' '^=== buildid / sample counts ===$' \
  '^[0-9]+ known -- max 2 frames, received [0-9]+ samples, lost 0 samples \(0\.0%\)$' \
  '^TOTAL -- received [0-9]+ samples, lost 0 samples, loaded 1 processes$' \
  "^buildid $(build_id known) \($work/known\) -- received [0-9]+ distinct pcs, [0-9]+ callgraph arcs$" \
  '^TOTAL -- received [0-9]+ buildids$'; do has err "$line"; done

profile ./known 0.4
within "hottest function" "$(awk '/ first \(known\) +<- main / { print $2 }' err)" 0.2 5

# -t ends the sampling, not the command.
# shellcheck disable=SC2016 # The inner shell expands it.
status_is 5 "$stackprof" -t 0.2 -o short -- sh -c \
  'for _ in $(seq 600); do ls short/*.out >/dev/null 2>&1 && exit 5; ./known 0.05; done'

profile -F 10000000 true
has err 'warning: sampling at [0-9]+ Hz, the most'
profile --event-list
has out '^perf::PAGE-FAULTS$'
profile --version
has out 'not a part of elfutils'
profile --help
lacks out 'sourceware|elfutils-devel'

# Every option is in the manual.
grep -oE -- '--[a-z-]+' out | sort -u >options
sed 's/\\-/-/g' "$tests_dir/../doc/eu-stackprof.1" >manual
while read -r option; do has manual "$option"; done <options
