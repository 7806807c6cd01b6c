# shellcheck shell=bash
# Go keeps its own table of frames.
# Copyright (C) 2026 The eu-stackprof authors.
# SPDX-License-Identifier: GPL-3.0-or-later

record() { sample go -- timeout -s KILL 1 hot-go; }

verify() {
  ran go 137
  near heavy "$(share go.folded '^hot-go;runtime.goexit;runtime.main;main.main;main.heavy$')" 75 5
  near light "$(share go.folded '^hot-go;runtime.goexit;runtime.main;main.main;main.light$')" 25 5
}
