#!/bin/bash
# Full disks, closed pipes, signals and daemons lose nothing that was collected.
# Copyright (C) 2026 The eu-stackprof authors.
# SPDX-License-Identifier: GPL-3.0-or-later

# shellcheck source=common.sh
. "$(dirname "$0")/common.sh"
need_root
if [ -z "${HAS_OWN_MOUNTS:-}" ]; then
  HAS_OWN_MOUNTS=1 BUILD_DIR=$build_dir unshare --mount bash "$tests_dir/core/faults.sh"
  exit
fi
compile known known.c
id=$(build_id known)

mkdir disk
mount -t tmpfs -o size=256k none disk
trap 'umount -l "$work/disk"; clean_up' EXIT
profile -o disk --folded=disk/folded ./known 0.4
has disk/folded ';main;first '
head -c 1M /dev/zero >disk/filler 2>/dev/null || true
cp -a disk before
unchanged() { diff -r --no-dereference before disk || fail "earlier files changed"; }

for force in '' --force; do
  status_is 125 "$stackprof" $force -o disk ./known 0.1
  has err "^eu-stackprof: cannot write 'disk/gmon\.[0-9a-f]+\.out': No space left on device; free"
  unchanged
done

# One output's failure does not cost the others.
status_is 125 "$stackprof" --folded=disk/folded -o elsewhere ./known 0.4
has err "cannot write 'disk/folded': No space"
unchanged
seconds_are elsewhere known first 0.2

# The disk turns read-only in the middle of a run, and then is so from the start.
rm disk/filler before/filler
status_is 125 "$stackprof" -f -o disk sh -c './known 0.1; mount -o remount,ro disk'
has err "cannot write 'disk/gmon.*Read-only file system; choose"
unchanged
status_is 125 "$stackprof" -o disk touch started
has err "folder 'disk': Read-only file system"
[ ! -e started ] || fail "the command ran"

cp -a elsewhere kept
prlimit --fsize=100 "$stackprof" -f -o kept ./known 0.1 2>&1 | cat >err || true
has err "cannot write 'kept/gmon.*File too large; raise 'ulimit -f'"
diff -r elsewhere kept

status_is 125 sh -c "exec '$stackprof' --folded=- ./known 0.1 >/dev/full"
has err 'cannot write to standard output: No space'

begin_measuring
"$stackprof" -vv -o piped ./known 0.6 2>&1 | head -n 1 >/dev/null
"$stackprof" -o closed ./known 0.6 <&- >&- 2>&-
end_measuring
seconds_are piped known first 0.3
seconds_are closed known first 0.3

for signal in INT TERM HUP USR2; do
  before=(env "--default-signal=INT,HUP")

  # Attached: the signal ends the run, and the process lives on.
  close_gate
  sh -c 'read -r _ <gate; ./known 0.6; echo yes >over; exec sleep 60' 9>&- &
  target=$!
  at_gate $target
  start -o attached-$signal -p $target
  open_gate
  wait_for over yes
  kill -$signal "$profiler"
  finished 0
  has err '^TOTAL -- received [0-9]+ samples'
  seconds_are attached-$signal known first 0.3
  kill $target
  rm over

  # Launched: the signal is the command's.
  start -o launched-$signal sh -c './known 0.6; echo yes >over; exec sleep 60'
  wait_for over yes
  kill -$signal "$profiler"
  finished $((128 + $(kill -l $signal)))
  has err "ended by signal $(kill -l $signal)"
  seconds_are launched-$signal known first 0.3
  before=()
  rm over
done

# Ctrl-C at a terminal reaches the command once, and it may go on.
need script
cat >catcher <<'END'
trap 'echo caught >>caught' INT
echo yes >ready
until [ -e caught ]; do sleep 0.05; done
./known 0.6
END
begin_measuring
{
  wait_for ready yes
  printf '\3'
  wait_for typescript buildids
} | env --default-signal=INT script -fqec "exec '$stackprof' -o keyboard sh catcher" typescript >/dev/null
end_measuring
equal "signals caught" "$(wc -l <caught)" 1
seconds_are keyboard known first 0.3

start -o paused ./known 0.6
kill -STOP "$profiler" "$(started_pid)"
sleep 0.2
kill -CONT "$profiler" "$(started_pid)"
finished 0
seconds_are paused known first 0.3

# The run ends with the command, though its daemon is still at the gate.
close_gate
profile -o daemon sh -c 'setsid ./known 0 gate & ./known 0.6' 9>&-
has err 'warning: the run ended with the command, which left 1 process'
within daemon "$(self_time "daemon/gmon.$id" first)" 0.3 5
open_gate
