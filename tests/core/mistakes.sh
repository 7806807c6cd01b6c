#!/bin/bash
# What newcomers get wrong does no harm, and is explained.
# Copyright (C) 2026 The eu-stackprof authors.
# SPDX-License-Identifier: GPL-3.0-or-later

# shellcheck source=common.sh
. "$(dirname "$0")/common.sh"
compile known known.c
compile tasks tasks.c -pthread

# The program is taken for the name of the output.
printf '#!/bin/sh\n' >script
for program in known script; do
  cp $program before
  status_is 125 "$stackprof" --folded ./$program true
  has err "would overwrite the program './$program'; write --folded=FILE"
  cmp before $program
done

status_is 64 "$stackprof" --folded=both --pprof=both true
has err "would both write 'both'"
status_is 64 "$stackprof" --wall -i saved
has err '-i reads saved profiles and takes no samples'

# The workers of a server are there before we attach.
close_gate
sh -c './known 0 gate & echo $! >first; sh -c "./known 0 gate; :" & echo $! >second; wait' 9>&- &
server=$!
wait_for second .
until worker=$(pgrep -P "$(cat second)"); do sleep 0.02; done
at_gate "$(cat first)"
at_gate "$worker"
need_children() { [ -e /proc/$server/task/$server/children ] || skip "no CONFIG_PROC_CHILDREN"; }
if part "a server's workers" need_children; then
  profile -t 0.05 -p $server
  all=$server,$(cat first),$(cat second),$worker
  has err "warning: 3 child processes are running already, .* give -p $all\$"
  profile -t 0.05 -p "$all"
  lacks err 'running already'
  has err 'no samples: .*slept or waited'
fi
open_gate

profile -q -F 10 ./tasks forks 20 0.1
has err 'no samples: each task ended .* 100\.0 ms .*--short-tasks'
