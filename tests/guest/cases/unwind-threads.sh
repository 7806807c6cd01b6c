# shellcheck shell=bash
# Attaching to threads that run already.
# Copyright (C) 2026 The eu-stackprof authors.
# SPDX-License-Identifier: GPL-3.0-or-later

record() {
  threads 60 &
  until grep -qs idle /proc/$!/task/*/comm; do sleep 0.01; done
  sample threads -p $! -t 1
  kill $!
}

verify() {
  ran threads
  near parser "$(share threads.folded ';parser;parse_request$')" 75 5
  near logger "$(share threads.folded ';logger;write_log$')" 25 5
  between 'whole stacks' "$(whole_stacks)" 98 100
}
