#!/bin/bash
# How much programs that switch all the time are slowed, beside perf.
# Copyright (C) 2026 The eu-stackprof authors.
# SPDX-License-Identifier: GPL-3.0-or-later

# shellcheck source=lib.sh
. "$(dirname "$0")/lib.sh"
need perf redis-server redis-benchmark redis-cli setpriv setsid taskset
compile rally rally.c
compile known known.c
cp "$stackprof" eu-stackprof
chmod 777 .
rounds=$((2 * rounds + 1))

# Each program shares one CPU with its partner.
pin="taskset -c $(first_cpu)"
server="$pin redis-server --port 0 --unixsocket socket --save '' --logfile /dev/null"
await='until redis-cli -s socket ping >/dev/null 2>&1; do sleep 0.02; done'
load="$pin redis-benchmark -s socket -c 1 -n 60000 -t get --csv | tail -n 1 | cut -d '\"' -f 4"
stop='redis-cli -s socket shutdown'

# Each of these runs under the profiler in its arguments, and prints operations a second.
rally() { "${as[@]}" "$@" sh -c "$pin ./rally"; }
redis_launched() { "${as[@]}" "$@" sh -c "$server & $await; $load; $stop; wait"; }
redis_attached() {
  "${as[@]}" sh -c "exec $server" &
  sh -c "$await"
  if [ $# != 0 ]; then
    "${as[@]}" "$@" -p $! &
    until find /proc/$!/fd -lname '*perf_event*' 2>/dev/null | grep -q .; do sleep 0.02; done
    sleep 1.2
  fi
  "${as[@]}" sh -c "$load; $stop"
  wait
}

# Its operation is a millisecond of CPU time, against three rivals from other sessions.
rivalled() {
  local rivals=()
  for _ in 1 2 3; do
    setsid sh -c "exec $pin ./known 1000" &
    rivals+=($!)
  done
  "${as[@]}" "$@" bash -c "TIMEFORMAT=%R; { time $pin ./known 0.5; } 2>&1" | awk '{ print 500 / $1 }'
  kill "${rivals[@]}"
}

# compare WHO WORKLOAD
compare() {
  local tool profiler name=$1.$2
  for _ in $(seq "$rounds"); do
    for tool in none ours perf; do
      case $tool in
      none) profiler=() ;;
      ours) profiler=(./eu-stackprof -q --folded=folded) ;;
      perf) profiler=(perf record -q -N -e cpu-clock:u -F 997 --user-callchains --call-graph 'dwarf,32768' -o perf.data) ;;
      esac
      rm -f folded perf.data
      "$2" "${profiler[@]}" >>"$name.$tool" 2>err || fail "cannot run $2 with $tool"
      [ $tool = none ] || [ -s folded ] || [ -s perf.data ] || fail "no profile of $2 by $tool"
    done
  done

  # A round's runs are close in time, so compare within it.
  paste -d ' ' "$name".{none,ours,perf} |
    awk '{ print 100 * ($1 / $2 - 1), 100 * ($1 / $3 - 1), 100 * ($1 / $2 - $1 / $3) }' >"$name"
  printf '%-6s %-16s %10.0f %5s %8.1f%% %8.1f%% %+8.1f\n' "$1" "$2" "$(median "$name.none" 1)" \
    "$(spread "$name.none" 1)" "$(median "$name" 1)" "$(median "$name" 2)" "$(median "$name" 3)"
}

echo "time for each operation, over that alone, in $rounds rounds (goal: within 10 points of perf)"
printf '%-23s %16s %9s %9s %8s\n' '' 'alone, a second' --folded perf points
for who in root user; do
  as=()
  if [ "$(id -u)" = 0 ] && [ $who = user ]; then as=(setpriv --reuid=54321 --regid=54321 --clear-groups); fi
  if [ "$(id -u)" != 0 ] && [ $who = root ]; then continue; fi
  for workload in rally redis_launched redis_attached rivalled; do compare $who $workload; done
done
