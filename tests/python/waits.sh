#!/bin/bash
# A wait shows its Python caller, also for an ordinary user and in a thread that was asleep before.
# Copyright (C) 2026 The eu-stackprof authors.
# SPDX-License-Identifier: GPL-3.0-or-later

# shellcheck source=common.sh
. "$(dirname "$0")/common.sh"
share_stackprof
chmod 777 .

check() {
  local python
  if [ "$1" = root ] && ! part "waits as root" need_bpf; then return; fi
  for python in "${pythons[@]:0:2}" "${pythons[-1]}"; do
    "${as[@]}" "$python" -c '' 2>/dev/null || continue
    rm -f folded
    status_is 0 "${as[@]}" "$stackprof" --wall --folded=folded "$python" waits.py
    python_only folded
    within "$1: the socket" "$(samples_in folded.py '^;<module>;timed;on_socket;\[blocked: recvfrom\];$')" "$(timed_us on_socket)" 5
    within "$1: the sleep" "$(samples_in folded.py '^;<module>;timed;on_time;\[blocked: ')" "$(timed_us on_time)" 5
    within "$1: the GIL" "$(samples_in folded.py '^;<module>;timed;on_gil;\[(blocked: futex|waiting for a CPU)\];$')" "$(timed_us on_gil)" 15

    close_gate
    "${as[@]}" "$python" waits.py gate 9>&- &
    at_gate $!
    status_is 0 "${as[@]}" "$stackprof" --wall -p $! -t 0.2
    open_gate
    has err '\[blocked: read\] <- .*read <- at_gate \(waits.py\) <- <module> \(waits.py\) <- '
    has err '\[blocked: recvfrom\] <- .*recv <- on_socket \(waits.py\) <- '
    wait
  done
}
as_both check
