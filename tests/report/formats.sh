#!/bin/bash
# A file of another kind is told by its contents, with a cure that works.
# Copyright (C) 2026 The eu-stackprof authors.
# SPDX-License-Identifier: GPL-3.0-or-later

# shellcheck source=common.sh
. "$(dirname "$0")/common.sh"
need tar gzip xz
make_program a.out
{ header && histogram $a $((a + 4)) 100 100; } >gmon.out

# told PATTERN: the message for what comes on standard input.
told() {
  cat >input
  refused "^eu-stackprof: 'input' is .*$1" -i input
}

{ printf PERFILE2 && number 8 104; } | told "of perf; read it with 'perf report'"
for word in 4 8; do
  for order in little big; do
    for value in 0 3 0 10000 0 0 1 0; do number $word $value; done | told 'gperftools.*pprof -proto'
  done
done
echo 'heap profile: 1: 16 [1: 16] @ heap/1048576' | told 'pprof -proto'
printf 'sh 2\nsh;main;work 12\n' >folded
told 'folded stacks' <folded
gzip <folded | told 'folded stacks'
printf 'PK\3\4\24\0' | told "zip archive.*'unzip'"
echo '{ "nodes": [] }' | told 'JSON'
printf '<!DOCTYPE html>\n<html>' | told 'web page'

# cured PATTERN COMMAND: the same, and the command that it names leaves a gmon.out.
cured() {
  told "$1"
  rm gmon.out
  sh -c "$2"
  profile --report=flat -i gmon.out
  equal "the time after $2" "$(flat a 3)" 1.00
}

# This archive starts with the magic number of a gmon file.
tar c gmon.out | cured "tar archive.*'tar xf'" 'tar xf input'
tar cz --format=posix gmon.out | cured "tar archive.*'tar xf'" 'tar xf input'
gzip <gmon.out | cured "'gzip -dc FILE >NEW'" 'gzip -dc input >gmon.out'
xz <gmon.out | cured "'xz -dc FILE >NEW'" 'xz -dc input >gmon.out'

profile -i gmon.out --gprofng=test.er
refused "'test.er' is a gprofng experiment" -i test.er
