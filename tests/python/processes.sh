#!/bin/bash
# Python that forks, calls exec, is running already, is embedded, or is in a container.
# Copyright (C) 2026 The eu-stackprof authors.
# SPDX-License-Identifier: GPL-3.0-or-later

# shellcheck disable=SC2016 # The scripts in quotes are for other shells.

# shellcheck source=common.sh
. "$(dirname "$0")/common.sh"
need_root
need_bpf

# family_is_named COMMAND...: it profiles family.py.
family_is_named() {
  status_is 0 "$@" family.py
  python_only folded
  within "the fork" "$(samples_in folded.py '^;<module>;in_child;work;')" 300 10
  within "short threads" "$(samples_in folded.py 'run;in_thread;work;')" 300 15
  within "after the exec" "$(samples_in folded.py '^;<module>;after_exec;work;')" 300 10
}
for each in "${pythons[@]:0:2}"; do family_is_named "$stackprof" --folded=folded "$each"; done

# BPF has other ids than we do, and the interpreter yet others.
family_is_named "${apart[@]}" "$stackprof" --folded=folded "${apart[@]}" "${pythons[-1]}"

spin='import time
def spin():
    end = time.process_time() + 0.5
    while time.process_time() < end: sum(range(30000))
spin()'
spin_is_named() { between "$1" "$(samples_in folded ';<module> \(<string>\);(.*;)?spin \(<string>\)')" "${2:-450}" 550; }

close_gate
"$python" -c "open('gate').read()
$spin" 9>&- &
at_gate $!
start -p $! --folded=folded
open_gate
finished 0
spin_is_named "attached"

status_is 0 "${apart[@]}" sh -c '"$1" --folded=folded -t 1.5 & sleep 0.3; "$2" -c "$3"; wait' sh "$stackprof" "$python" "$spin"
spin_is_named "in the whole system" 400

# Before 3.11 a thread's id is in the C library's memory, where glibc's pointer guard may look like musl's id.
if [ "$(uname -m)" = x86_64 ]; then
  gcc -shared -x c -o guard.so - <<<'__attribute__ ((constructor)) void f (void) { __asm__ ("movl $1234, %fs:0x30"); }'
  profile --folded=folded env LD_PRELOAD=./guard.so "${pythons[1]:-$python}" -c "$spin
import os; os._exit(0)"
  spin_is_named "with such a guard" 400
fi

# Only the container has this file.
mkdir inside
profile --folded=folded "${apart[@]}" sh -c 'mount -t tmpfs none inside && cp "$1" inside/python3 && inside/python3 -c "$2"' sh "$python" "$spin"
spin_is_named "in a container"

profile --kernel --folded=folded "$python" -c 'import os
def draw():
    for _ in range(300): os.urandom(300000)
draw()'
between "with the kernel's frames" "$(share folded ';draw \(<string>\);.*getrandom.*_\[k\]$')" 60 100

config=$("$python" -c 'import sysconfig; print(sysconfig.get_config_var("LIBPL"))')
name=python3.$(minor_of "$python")
if part embedding need "$config/../../../bin/$name-config"; then
  compile shared python/embed.c "-l$name"
  compile static python/embed.c -no-pie "$config/lib$name.a" -lexpat -lz -lm
  for host in shared static; do
    profile --folded=folded --report=graph ./$host "$spin"
    spin_is_named "embedded, $host"
    has folded ';main;host_runs;PyRun_SimpleStringFlags;.*;_PyEval_EvalFrameDefault;<module> '
    has out ' host_runs '
    # Only the stacks without Python frames keep it.
    between "percent under the interpreter" "$(awk '/^\[.* PyRun_SimpleStringFlags / { total = $2 } END { print total + 0 }' out)" 0 10
  done
fi

need_module() { "$1" -c "import $2" 2>/dev/null || skip "no $2 in $1"; }
if part greenlets need_module "$python" greenlet; then
  profile -F 3000 --folded=folded "$python" greenlets.py
  python_only folded
  between "under their own functions" "$(of folded.py '^;(first|second;second.<locals>.<lambda>);work;' ';work;')" 100 100
  between "in greenlets" "$(share folded.py ';work;')" 80 100
  equal "samples under the calls that started one" "$(samples_in folded '(_start;|_PyEval_EvalFrameDefault;.*greenlet::).*;work ')" 0
fi

if "${pythons[-1]}" -c 'import concurrent.interpreters' 2>/dev/null; then
  profile --folded=folded "${pythons[-1]}" -c 'import concurrent.interpreters as module, sys
def outer(): module.create().exec(sys.argv[1])
outer()' "$spin"
  between "in a subinterpreter" "$(samples_in folded ';outer \(<string>\);.*;spin \(<script>\)')" 450 550
fi

# What we load is gone with our descriptors.
close_gate
start "$python" -c "open('gate').read()"
# Others come and go meanwhile.
id=$({ cat /proc/$profiler/fdinfo/* 2>/dev/null || true; } | awk '$1 == "prog_id:" { id = $2 } END { print id }')
command=$(started_pid)
is_loaded() { bpftool prog show id "$id" >/dev/null 2>&1; }
if part "a killed profiler" need bpftool; then
  is_loaded || fail "program '$id' is not loaded"
  kill -KILL $profiler
  for _ in $(seq 200); do if is_loaded; then sleep 0.05; fi; done
  if is_loaded; then fail "program $id is still loaded"; fi
  kill -0 "$command"
fi
open_gate
