#!/bin/bash
# Binaries that are deleted, rebuilt or hidden still give a working .exe.
# Copyright (C) 2026 The eu-stackprof authors.
# SPDX-License-Identifier: GPL-3.0-or-later

# shellcheck source=common.sh
. "$(dirname "$0")/common.sh"
compile known known.c
compile other tasks.c
compile bare known.c -Wl,--build-id=none

# is_copy FOLDER FILE ORIGINAL
is_copy() {
  local found
  found=$(stem "$1" "$2")
  cmp "$3" "$found.exe"
  equal "mode of the copy" "$(stat -c %A "$found.exe")" -rw-------
  seconds_are "$1" "$2" first 0.3
}

for original in known bare; do
  for change in 'rm prog' 'rm prog; cp other prog' 'cp other prog'; do
    rm -rf prog results
    cp $original prog
    profile -o results --folded=folded sh -c "./prog 0.6; $change"
    is_copy results prog $original
    near "after '$change'" "$(share folded ';main;first$')" 50 3
  done
done

# Two builds at one path in one run.
cp known prog
profile -o both sh -c './prog 0.6; cp other prog; ./prog forks 1 0.4'
within old "$(self_time "both/gmon.$(build_id known)" first)" 0.3 5
within new "$(self_time "both/gmon.$(build_id other)" work)" 0.4 5

# Replaced before we attach.
cp known prog
close_gate
./prog 0.6 gate 9>&- &
at_gate $!
rm prog
cp other prog
start -o attached -p $!
open_gate
finished 0
is_copy attached prog known

profile -o memory ./other memfd 0 0 ./known 0.6
is_copy memory memfd:hidden known

if part 'mounts and chroots' need_root; then
  # A container whose mounts die with it.  At the same path we have another build.
  mkdir root
  cp other root/prog
  profile -o container unshare --mount --pid --fork sh -c \
    'mount -t tmpfs none root && cp known root/prog && root/prog 0.6'
  is_copy container root/prog known

  compile static known.c -static
  mkdir jail
  cp static jail/prog
  profile -o chroot chroot jail /prog 0.6
  seconds_are chroot jail/prog first 0.3

  mkdir layers
  for original in known bare; do
    profile -o overlay-$original unshare --mount sh -c "mount -t tmpfs none layers && cd layers &&
      mkdir lower upper work all && cp ../$original lower/prog &&
      mount -t overlay none -o lowerdir=lower,upperdir=upper,workdir=work all && all/prog 0.6"
    is_copy overlay-$original all/prog $original
  done
fi

# If we come too late, whatever is at the path now is not used, and not opened
# unless it is a regular file.
for original in known bare; do
  for stand_in in 'cp other prog' 'mkfifo prog' 'ln -s /dev/zero prog'; do
    rm -f prog changed
    cp $original prog
    close_gate
    start --folded=folded sh -c "cat gate; ./prog 0.05; rm prog; $stand_in; echo yes >changed"
    at_gate "$(pgrep -P "$(started_pid)" || { sleep 0.5 && pgrep -P "$(started_pid)"; })"
    kill -STOP "$profiler"
    open_gate
    wait_for changed yes
    kill -CONT "$profiler"
    finished 0
    has err "warning: [0-9]+ samples .* gone, changed or unreadable.* $work/prog"
    has folded ';\[prog\] [0-9]+$'
    lacks folded 'work|first|prog\+0x'
  done
done
