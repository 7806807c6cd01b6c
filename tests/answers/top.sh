#!/bin/bash
# --top in a real terminal: its rows and keys, and what it leaves behind.
# Copyright (C) 2026 The eu-stackprof authors.
# SPDX-License-Identifier: GPL-3.0-or-later

# shellcheck source=common.sh
. "$(dirname "$0")/common.sh"
need tmux gcc
need_perf
compile shifts shifts.c -pthread

terminal() { tmux -S "$work/tmux" -f /dev/null "$@"; }
trap 'terminal kill-server || true; clean_up' EXIT
PS1='$ ' terminal new-session -d -x 110 -y 30 'exec bash --norc -i'
press() { terminal send-keys "$@"; }

# shows PATTERN, hides PATTERN: wait until the screen, which is left in out, has it or not.
await() {
  for _ in $(seq 400); do
    terminal capture-pane -p >out
    if [ "$(grep -acm 1 -E -- "$2" out)" = "$1" ]; then return; fi
    sleep 0.05
  done
  fail "'$2' is not on the screen $1 times: $(cat out)"
}
shows() { await 1 "$1"; }
hides() { await 0 "$1"; }

# enter COMMAND: type it at the prompt, and wait until the last one's output is gone.  Its
# status comes to the screen after all that it wrote, so ends_with cannot get ahead of it.
number=0
enter() {
  press "clear; stty -g >modes; $1; s=\$?; stty -g >modes-after; echo; echo status $((number + 1)): \$s" Enter
  hides "^status $((number++)): "
}
ends_with() {
  shows "^status $number: [0-9]"
  equal 'the status' "$(sed -n "s/^status $number: //p" out)" "$1"
  cmp modes modes-after || fail 'the modes of the terminal have changed'
  equal 'the screen and the cursor' "$(terminal display -p '#{alternate_on} #{cursor_flag}')" '0 1'
  terminal capture-pane -p -J -S -100 >out
  terminal clear-history
}

# run ARGUMENT...: enter the profiler's command, which leaves its pid in a file.
before=()
run() {
  printf '%q ' "${before[@]}" "$stackprof" "$@" | sed 's/^/echo $$ >pid; exec /' >typed
  enter 'bash typed'
}

run --top --wall --metric=cpu --folded=folded -- ./shifts
shows '^ +(9[0-9]|100)\.[0-9]% .* early \(shifts\) +100% morning$'
shows '^q quit '
lacks out 'SHOUT'
press o
shows '^\\x1b\[2JSHOUT$'
press Escape
shows '\*self'
press c
shows '^Callers of early$'
shows '% .* morning$'
press l
shows '% .* burn\.h:[0-9]+ +burn +.*x '
press Escape
shows '\*self'
press s
shows '\*total'
has out '^ +0\.0% .* morning \(shifts\)'
press s
shows '\*function'
sed -nE 's/^ +[0-9.]+% .*%  ([^ ]+) .*/\1/p' out | grep . | sort -c || fail 'the names are not in order'
press s p
shows '^ +100\.0% .* [0-9]+  shifts +[0-9]+% early$'
press m t
shows '^at .* wait: '
shows '% .*  sleeper +100% \[blocked: read\]$'
press Enter
shows '^Selected: sleeper \([0-9]+\)'
hides early
press m m f
shows '% .* early '

# A wait that goes on has its part in every second, and no more.
press m t
shows 'in the last [4-6]\.[0-9] s'
shows ' sleeper '
near 'the wait in the window' "$(awk '/ sleeper / { print $2 }' out)" "$(sed -nE '1s/.* last ([0-9.]+) s.*/\1/p' out)" 0.1
press m m f

# The view is of the last seconds, unless it is held.
press Space
shows '^PAUSED'
: >evening
for _ in 1 2; do
  now=$(sed -nE '1s/.* at ([0-9]+) s .*/\1/p' out)
  hides " at $now s "
done
lacks out ' late '
press Space
shows ' late \(shifts\)'
hides ' early '

terminal resize-window -x 60 -y 8
hides 'hottest caller'
shows '^q quit .*\.\.$'
equal 'the row of the keys' "$(grep -n '^q quit' out | cut -d : -f 1)" 8
terminal resize-window -x 5 -y 2
shows '^at \.\.$'
terminal resize-window -x 110 -y 30
shows 'hottest caller'

# q ends the command too, and the other outputs have the whole run.
press q
ends_with 0
has out 'SHOUT'
between 'the first part' "$(samples_in folded ';morning;early')" 2000 60000
between 'the second' "$(samples_in folded ';late')" 2000 60000
rm evening

# However it ends, the terminal is as it was.
run --top -- ./shifts
shows ' early '
press C-z
ends_with 148
has out Stopped
enter fg
shows '^q quit '
press C-c
ends_with 130
./shifts >/dev/null </dev/null &
for row in TERM:0 ABRT:134; do
  run --top -p $!
  shows ' early '
  kill -"${row%:*}" "$(cat pid)"
  ends_with "${row#*:}"
done
run --top -t 0.5 -p $!
ends_with 0
has out '^ +(9[0-9]|100)\.[0-9]% .* early \(shifts\) +<- morning '
kill $!
run --top -t 0.3 -- sh -c 'echo first; read -r line; sleep 0.5; echo last; exit 3'
ends_with 3
equal "the command's output" "$(grep -xE 'first|last' out | xargs)" 'first last'
run --top -- sh -c 'trap "" TERM; seq -f %100g 30000; echo chatter | tee said; while [ ! -e evening ]; do sleep 0.05; done'
wait_for said .
shows '^q quit '
press q
shows '^Waiting for sh \(pid [0-9]+\), which SIGTERM has not ended'
: >evening
ends_with 0
has out '^chatter$'
run --top -- ./missing
ends_with 127
has out "cannot run './missing'"

# A saved profile, with a filter.
stacks saved.gz <<END
30 main;parse;malloc
10 main;eval;malloc
60 main;tidy
END
run --top -i saved.gz --ignore=tidy
shows '^ 100\.0% +0\.040 +100\.0%  malloc \(program\) +75% parse$'
press Enter
shows '^  25\.0% .* \+ eval$'
press q
ends_with 0

# JIT code has its names while it runs.
if part 'JIT code' need_x86_64; then
  compile jit jit.c
  # shellcheck disable=SC2016 # It is for the other shell.
  run --top -- sh -c './jit & echo "0 7fffffffffff made_here" >/tmp/perf-$!.map
    sleep 0.2; kill -STOP $!; echo $! >jit.pid; wait'
  shows '% .* made_here \(\[jit\]\)'
  wait_for jit.pid .
  press q
  ends_with 0
  rm "/tmp/perf-$(cat jit.pid).map"
fi

before=(env TERM=dumb)
run --top -- touch ran
ends_with 125
has out "cannot draw on a terminal of the type 'dumb'; set TERM"
status_is 125 "$stackprof" --top -- touch ran
has err '--top needs a terminal.*; use --report=tree'
[ ! -e ran ] || fail 'the command has run'
status_is 64 "$stackprof" --top --time=1-2 -- true
status_is 64 "$stackprof" --top --baseline=saved.gz -- true
