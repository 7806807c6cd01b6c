#!/bin/bash
# One command shows which backend of PostgreSQL waits for a row, which sleeps, and which works.
# Copyright (C) 2026 The eu-stackprof authors.
# SPDX-License-Identifier: GPL-3.0-or-later

# shellcheck source=common.sh
. "$(dirname "$0")/common.sh"
need setpriv
programs_of_server=$(printf '%s\n' /usr/lib/postgresql/*/bin | tail -n 1)
[ -x "$programs_of_server/postgres" ] || skip "no PostgreSQL server"
PATH=$programs_of_server:$PATH
share_stackprof

# The server will not run as root, nor as a user without a name.
owner=()
if [ "$(id -u)" = 0 ]; then owner=(setpriv --reuid=nobody --regid=nogroup --clear-groups); fi
mkdir -m 777 server
"${owner[@]}" initdb --no-sync -A trust -U tester -D server/data >log
"${owner[@]}" postgres -D server/data -k "$work/server" -h '' -F 2>log &
server=$!
trap 'kill -QUIT $server; wait $server || true; clean_up' EXIT
wait_for log 'ready to accept'
sql() { psql -XqAt -h "$work/server" -U tester postgres -c "$1"; }

# backend_in EVENT: wait until one waits for that, and print its pid.
backend_in() {
  for _ in $(seq 500); do
    if sql "select pid from pg_stat_activity where wait_event = '$1'" | grep .; then return; fi
    sleep 0.02
  done
  fail "no backend waits for $1"
}

sql 'create table account (balance int); insert into account values (1)'
sql 'begin; update account set balance = 2; select pg_sleep(60); commit' >/dev/null 2>&1 &
sleeper=$(backend_in PgSleep)
sql 'update account set balance = 3' 2>/dev/null &
waiter=$(backend_in transactionid)

# In the first run the waiter wakes once, to look for a deadlock, and the sleeper never does.
shows_both() {
  status_is 0 "${@:2}" "$stackprof" --wall -t "$1" -p "$sleeper,$waiter"
  has err '^ +(49|50)\.[0-9]% .* postgres: \[blocked: epoll_p?wait\] <- .* <- WaitLatch <- pg_sleep <- '
  has err '^ +(4[5-9]|50)\.[0-9]% .* postgres: \[blocked: epoll_p?wait\] <- .* <- ProcSleep <- .* <- XactLockTableWait <- heap_update '
  has err '^Stacks: 100\.0% whole'
}
shows_both 1.2 "${owner[@]}"
if part "as root" need_root; then shows_both 0.3; fi

# The parent's pid is enough.
status_is 0 "${owner[@]}" "$stackprof" --wall -t 0.3 -p "$server" --children --report=tree --min=5
has out '% .* pg_sleep$'
has out '% .* XactLockTableWait$'
sql 'set jit = off; select count(md5(i::text)) from generate_series(1, 300000) i, generate_series(1, 1000)' >/dev/null 2>&1 &
busy=$(for _ in $(seq 500); do sql "select pid from pg_stat_activity where query like 'set jit%'" | grep . && break; done)
status_is 0 "${owner[@]}" "$stackprof" -t 0.5 -p "$server" --children --report=processes,tree
between lines "$(cat out err | wc -l)" 20 100
has out "^ +(9[0-9]|100)\.[0-9]% .* $busy  postgres "
has out '% .* md5_text$'
