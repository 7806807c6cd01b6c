#!/bin/bash
# Kernel frames stand on the user stack, and short tasks count.
# Copyright (C) 2026 The eu-stackprof authors.
# SPDX-License-Identifier: GPL-3.0-or-later

# shellcheck source=common.sh
. "$(dirname "$0")/common.sh"
need_root
compile libc_callers libc_callers.c -fno-builtin
compile tasks tasks.c -pthread

profile --kernel -n 64 -o results --folded=folded ./libc_callers
near memset "$(share folded ';main;via_memset')" 40 3
near syscall "$(share folded ';main;via_syscall')" 30 3
near vdso "$(share folded ';main;via_vdso')" 20 3
near loop "$(share folded ';main;own_loop')" 10 3
near "kernel frames" "$(share folded ';main;via_syscall;[^;]*read(;[^;]*_\[k\])*;vfs_read_\[k\]')" 30 3
lacks folded '_\[k\];[^;]*[^]](;| [0-9]+$)'

# gprof reads the kernel's files too. Without -S it takes minutes over the symbols.
found=$(stem results kernel.kallsyms)
equal "the kernel's id" "$found" "results/gmon.$(build_id "$found.exe")"
nm -n "$found.exe" >symbols
within "gprof's kernel time" "$(gprof -b -p -S symbols "$found.exe" "$found.out" |
  awk '$1 ~ /^[0-9.]+$/ { total = $2 } END { print total }')" 0.62 15

profile -e cpu-clock:k --folded=folded ./libc_callers
equal "kernel only" "$(share folded '_\[k\]$')" 100.00

profile -q -F 10 -e cpu-clock:u=0 ./tasks forks 1 0.5
has err 'no samples: the event leaves out user code'

# Reading the kernel's symbols takes long, but is no part of the run. One thread
# uses no more than the time that passes, give or take the ticks of /proc.
compile known known.c
./known 30 &
profile --kernel -p $! -t 0.2
kill $!
between "CPU time beyond the elapsed" "$(awk '/^Sampled/ { print $6 - $13 }' err)" -9 0.04

# Another program runs beside them, and is not counted.  They keep one CPU to themselves:
# where tasks take turns, the scheduler charges part of one's time to the next, so its
# account of the CPU time would be no known answer.  The profiler stays off that CPU,
# where the scheduler of a busy machine may leave it behind them until its ring is full.
need_real_time() {
  need_two_cpus
  chrt -f 1 true || skip "may not run in real time"
}
part "short tasks" need_real_time || exit 0
status_is 0 "${apart[@]}" sh -c "./known 30 & exec taskset -c $other_cpu '$stackprof' --kernel \
  --short-tasks --folded=folded taskset -c $cpu chrt -f 1 ./tasks trues 2000 0"
between "percent of the CPU time of short tasks" \
  "$(awk '/^Sampled/ { print 100 * $2 / $6 }' err)" 90 110
lacks folded '^known'
between "in true" "$(share folded '^true;')" 40 100
