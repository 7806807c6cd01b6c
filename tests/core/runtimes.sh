#!/bin/bash
# Stacks of JIT runtimes are whole or marked, and the cure for their names works.
# Copyright (C) 2026 The eu-stackprof authors.
# SPDX-License-Identifier: GPL-3.0-or-later

# shellcheck source=common.sh
. "$(dirname "$0")/common.sh"
need_x86_64
need_root

# Maps are written to /tmp, so each run gets one of its own.  The work folder may be
# under ours, and is reached through the current directory.
contained=("${apart[@]}" sh -c 'mount -t tmpfs none /tmp && "$@"' sh)
nameless='of the samples are in JIT code without names'
cp "$stackprof" "$programs/hot.js" .

if part Java need java javac jcmd; then
  javac -d . "$programs/Chain.java"
  java='cp Chain.class /tmp && cd /tmp && exec java -Xbatch -XX:TieredStopAtLevel=1 -XX:-Inline'
  with_names='-XX:+UnlockDiagnosticVMOptions -XX:+DumpPerfMapAtExit'
  of_leaf() { calc "100 * $(samples_in folded "$1[^;]*Chain\.leaf[^;]*\$") / $(samples_in folded 'Chain\.leaf[^;]*$')"; }

  profile --folded=folded "${contained[@]}" sh -c "$java Chain"
  has err "$nameless; start java with -XX:\+UnlockDiagnosticVMOptions -XX:\+DumpPerfMapAtExit"
  profile --folded=folded "${contained[@]}" sh -c "$java $with_names Chain"
  lacks err "$nameless"
  between "with its caller or a mark" "$(of_leaf '(Chain\.middle[^;]*|\[unwind failed\]);')" 100 100
  between "called whole" "$(word_of_err ^Stacks 2 | tr -d %)" 0 50
  has err 'start java with -XX:\+PreserveFramePointer'
  profile --folded=folded "${contained[@]}" sh -c "$java $with_names -XX:+PreserveFramePointer Chain"
  between "with frame pointers" "$(of_leaf '^java;[^[]*;JavaMain;[^[]*;[^;]*Chain\.middle[^;]*;')" 97 100

  # Short methods spend much of their time entering and leaving.
  echo 'class Fib { static int f(int n) { return n < 2 ? n : f(n - 1) + f(n - 2); }
    public static void main(String[] a) { f(41); } }' >Fib.java
  javac Fib.java
  profile --folded=folded java -XX:+PreserveFramePointer Fib
  between "whole in short methods" "$(word_of_err ^Stacks 2 | tr -d %)" 93 100

  # One that is running takes no new options.
  cat >attach <<'END'
(eval "$1 Chain forever") >said &
until grep -q compiled said; do sleep 0.02; done
./eu-stackprof -p $! -t 0.5 --folded=folded 2>first
eval "$(grep -o 'jcmd [0-9]* Compiler.perfmap' first)"
./eu-stackprof -p $! -t 0.5 --folded=folded
END
  status_is 0 "${contained[@]}" sh attach "$java"
  has first "$nameless; run 'jcmd [0-9]+ Compiler.perfmap' before or during the next run"
  between "named by jcmd" "$(share folded 'Chain\.leaf[^;]*$')" 90 100
fi

if part JavaScript need node; then
  profile --folded=folded "${contained[@]}" sh -c 'node <hot.js'
  has err "$nameless; start node with --perf-basic-prof"
  profile --folded=folded node -e 'function f(n) { return n < 2 ? n : f(n - 1) + f(n - 2) } f(38)'
  between "whole in short functions" "$(word_of_err ^Stacks 2 | tr -d %)" 90 100
fi

# LuaJIT's assembly has one entry of CFI, which is wrong in its subroutines.
if part LuaJIT need luajit; then
  for script in 'for i = 1, 1e5 do kept = { i } end' 'jit.off () x = 1 for i = 1, 1e5 do x = (x + i) % 99991 end'; do
    profile --folded=folded luajit -e "while os.clock () < 0.5 do $script end"
    between "from the start, or marked" "$(share folded '^luajit;(_start|luajit\+0x[0-9a-f]+;__libc_start_main|\[unwind failed\]);')" 99 100
    near "called whole" "$(word_of_err ^Stacks 2 | tr -d %)" "$(calc "100 - $(share folded '\[unwind failed\]')")" 0.2
  done
  profile --folded=folded luajit -e 'x = 1 while os.clock () < 0.3 do for i = 1, 1e6 do x = x * 0.5 + i end end'
  has err "$nameless; use a LuaJIT built with -DLUAJIT_USE_PERFTOOLS"
fi

if part Ruby need ruby; then
  cat >hot.rb <<'END'
def hot(x)
  i = 0
  x = (x * 3 + (i += 1)) & 0xffff while i < 10_000
  x
end
# YJIT's start alone can take most of a second, in page faults.
used = -> { Process.clock_gettime(Process::CLOCK_PROCESS_CPUTIME_ID) }
stop = used.call + 0.7
hot(1) while used.call < stop
END
  profile --folded=folded "${contained[@]}" sh -c 'ruby --yjit <hot.rb'
  has err "$nameless; start ruby, 3.3 or later, with --yjit-perf"

  # Debian 12's is older than that, so .ci/run brings another.
  if "${contained[@]}" ruby -e 'exit (RUBY_VERSION >= "3.3")'; then
    profile --folded=folded "${contained[@]}" sh -c 'ruby --yjit-perf <hot.rb'
    between "named and whole" "$(share folded '^ruby;_start;.*hot[^;]*$')" 70 100
  fi
fi
