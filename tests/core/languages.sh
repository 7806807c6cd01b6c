#!/bin/bash
# Known shares come out under the right names, in each language.
# Copyright (C) 2026 The eu-stackprof authors.
# SPDX-License-Identifier: GPL-3.0-or-later

# shellcheck source=common.sh
. "$(dirname "$0")/common.sh"
need g++
need_x86_64

# split HEAVY LIGHT [SECONDS]: they have three quarters and one quarter of their sum,
# which is all the samples, or SECONDS where a runtime works besides.
split() {
  local heavy light due
  heavy=$(samples_in folded "$1")
  light=$(samples_in folded "$2")
  if [ $# = 3 ]; then due=$(calc "997 * $3"); else due=$(samples_in folded ^); fi
  within "samples of both" $((heavy + light)) "$due" 5
  near "$1" "$(calc "100 * $heavy / ($heavy + $light)")" 75 3
}

compile callers callers.c -fno-optimize-sibling-calls
profile --folded=folded ./callers
near job_big "$(share folded ';main;job_big;dispatch;spin$')" 90 3
near job_small "$(share folded ';main;job_small;dispatch;spin$')" 10 3

compile clones clones.c
profile --folded=folded ./clones
near hot_isra "$(share folded ';main;hot_isra$')" 50 3
near hot_part "$(share folded ';main;hot_part$')" 50 3

compile inline inline.cc
profile --inlines --folded=folded ./inline
run='main;\(anonymous namespace\)::Pipeline<unsigned int>::run'
split "$run;[^;]*::Mix<3>::apply\$" "$run;[^;]*::Mix<1>::apply\$"
profile --folded=folded ./inline
between "without --inlines" "$(share folded "$run\$")" 97 100

if part Rust need rustc; then
  for scheme in '' -Csymbol-mangling-version=v0; do
    rustc -O -g $scheme "$programs/hot.rs" -o hot
    profile --folded=folded ./hot
    split ';hot::main;hot::work::heavy$' ';hot::main;hot::work::light$'
  done
fi

if part Go need go; then
  for flags in '' '-s -w'; do
    GOCACHE=$work/cache go build -ldflags="$flags" -o hot "$programs/hot.go"
    profile --folded=folded ./hot
    split '^hot;runtime.goexit;runtime.main;main.main;main.heavy$' ';main.main;main.light$'
  done
fi

part 'JIT code' need_root || exit 0

# In a container the map has another pid, and another /tmp.  The work folder may
# be under ours, so it is reached through the current directory.
contained=("${apart[@]}" sh -c 'mount -t tmpfs none /tmp && "$@"' sh)
cp "$programs/hot.js" "$programs/Hot.java" .
if part JavaScript need node; then
  # Reading its compiler from the disk would add kernel time to the seconds that it prints.
  node --no-turbo-inlining <hot.js >/dev/null
  profile --folded=folded "${contained[@]}" sh -c 'node --no-turbo-inlining --perf-basic-prof --logfile=/tmp/log --no-logfile-per-isolate <hot.js'
  read -r seconds _ <out
  split ';node::Start;.*heavy[^;]*$' ';node::Start;.*light[^;]*$' "$seconds"
fi

if part Java need java javac; then
  profile --folded=folded "${contained[@]}" sh -c 'cp Hot.java /tmp && cd /tmp && java -XX:+PreserveFramePointer -XX:-Inline -XX:+UnlockDiagnosticVMOptions -XX:+DumpPerfMapAtExit Hot.java'
  read -r seconds _ <out
  split ';JavaMain;.*Hot\.heavy[^;]*$' ';JavaMain;.*Hot\.light[^;]*$' "$seconds"
fi

compile jit jit.c
map=$'0x%1$lx 0x80 stale\r\n%1$lx b py::trampoline\r\n0X%2$lx  a JS:*spin here\r\n%2$lx a half-writ'
profile -o results --folded=folded "${contained[@]}" ./jit "$map"
near trampoline "$(share folded '^jit;_start;.*;main;py::trampoline;work$')" 50 3
near "JIT frame" "$(share folded '^jit;_start;.*;main;JS:\*spin here$')" 50 3
has err 'samples \([0-9.]+%\) are outside any file'

# A short burst before the end is named too, wherever it falls in a batch.
for pause in 550 720 890; do
  PAUSE_MS=$pause profile --folded=folded "${contained[@]}" ./jit "$map"
  has folded ';main;JS:\*spin here '
done

profile --folded=folded "${contained[@]}" ./jit "$map" chown
near "distrusted map" "$(share folded ';main;\[jit\]$')" 50 3
has err "the process's user does not own it"
