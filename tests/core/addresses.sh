#!/bin/bash
# Over 20 runs with threads and with plugins, no address strays.
# Copyright (C) 2026 The eu-stackprof authors.
# SPDX-License-Identifier: GPL-3.0-or-later

# shellcheck source=common.sh
. "$(dirname "$0")/common.sh"
compile tasks tasks.c -pthread
compile host plugin.c -ldl
compile a.so plugin.c -shared -fPIC -DPLUGIN=plugin_a
compile b.so plugin.c -shared -fPIC -DPLUGIN=plugin_b

for _ in $(seq 20); do
  profile -n 16 -o plugins ./host 0.12
  equal "addresses of the plugins" "$(sort -u out | wc -l)" 1

  close_gate
  ./tasks threads 3 0.12 gate >said 9>&- &
  wait_for said ready
  start -n 16 -o threads -p $!
  open_gate
  finished 0
  rm said
done
all_in_code plugins
all_in_code threads
seconds_are plugins a.so plugin_a 0.6
seconds_are plugins b.so plugin_b 1.8
seconds_are threads tasks work 2.4

# The callers' addresses were among those.
found=$(stem threads tasks)
gprof -b -q "$found.exe" "$found".*out >graph
near "time under worker" "$(awk '/^\[/ && $(NF - 1) == "worker" { print $2 }' graph)" 100 2
