#!/bin/bash
# $STACKPROF, with the options given, profiles a program, and gprof reads that.
# Copyright (C) 2026 The eu-stackprof authors.
# SPDX-License-Identifier: GPL-3.0-or-later

# For .ci/packages.  With FLAT set, it is a build that cannot unwind.

# shellcheck source=../lib.sh
. "$(dirname "$0")/../lib.sh"

compile known known.c
profile "$@" -o gmon --folded=folded -- ./known
if [ -n "${FLAT:-}" ]; then
  has err 'cannot unwind stacks on this kind of CPU, so the profile will be flat'
  lacks folded ';main;'
  near 'first' "$(share folded ';first$')" 50 5
else
  near 'first, under main' "$(share folded '^known;_start;.*;main;first$')" 50 5
fi

files=$(stem gmon /known)
gprof -b -p "$files.exe" "$files.out" >flat
for wanted in first:50 second:30 third:20; do
  near "${wanted%:*}" "$(awk -v name="${wanted%:*}" '$NF == name { print $1 }' flat)" "${wanted#*:}" 5
done
