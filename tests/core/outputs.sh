#!/bin/bash
# No input, earlier output or profile is lost, whatever is named or signalled.
# Copyright (C) 2026 The eu-stackprof authors.
# SPDX-License-Identifier: GPL-3.0-or-later

# shellcheck source=common.sh
. "$(dirname "$0")/common.sh"
compile known known.c
mkdir sub
ln -s sub link
profile -o sub/gmon --pprof=sub/saved ./known 0.1
ln sub/saved hard
ln -s sub/saved soft
gmon=$(stem sub/gmon known)
cp -a sub original

refused() {
  status_is 64 "$stackprof" "${@:2}"
  has err "$1"
  diff -r --no-dereference original sub || fail "changed by ${*:2}"
}
for spelling in sub/saved ./sub//saved link/saved sub/../sub/saved "$work/sub/saved" hard; do
  refused 'would write over the input' -i sub/saved --folded="$spelling"
  refused 'would write over the input' -i soft --pprof="$spelling"
  refused 'would write over the input' --baseline=sub/saved --flamegraph="$spelling" ./known 0.1
  refused 'would both write' --pprof=sub/saved --folded="$spelling" ./known 0.1
done
refused 'would both write' --pprof=sub/new --folded=link/./new ./known 0.1
refused 'would both write' -o sub/gmon --folded="$gmon.out" ./known 0.1
refused 'would write over the input' -i sub/gmon --symbol-order="$gmon.out"
refused 'would write over the input' -i "$gmon.out" --symbol-order="$gmon.json"
status_is 64 sh -c '"$@" >>sub/saved' sh "$stackprof" -i sub/saved --report
cmp original/saved sub/saved
status_is 64 "$stackprof" -i sub/saved --pprof=/dev/fd/3 --folded=/dev/fd/3 3>both
profile -i sub/saved --folded=/dev/null --pprof=/dev/null

# A file that is replaced is open to the same people.
for mode in 600 640 664; do
  profile -i sub/saved --folded=private
  chmod $mode private
  profile -i sub/saved --folded=private
  equal mode "$(stat -c %a private)" $mode
done
chmod 600 "$gmon".{out,json}
profile -f -o sub/gmon ./known 0.1
equal "modes in a folder" "$(stat -c %a "$gmon".{out,json} | uniq)" 600
profile -i sub/saved --gprofng=private.er
chmod 700 private.er
profile -i sub/saved --gprofng=private.er -f
equal "an experiment's mode" "$(stat -c %a private.er)" 700
if part "another's file" need_root; then
  chown 54321:54322 private
  profile -i sub/saved --folded=private
  equal owner "$(stat -c %u:%g private)" 54321:54322
fi
need_acl() { need setfacl && { setfacl -m u:54323:r,g::- private || skip "no ACLs here"; }; }
if part ACLs need_acl; then
  getfacl private >wanted
  profile -i sub/saved --folded=private
  getfacl private | cmp - wanted
fi

# A reader may come late; we say so before the command runs.
mkfifo pipe
start --folded=pipe sh -c './known 0.1; echo yes >over'
has err "nothing is reading 'pipe'"
wait_for over yes
cat pipe >folded
finished 0
near "through the FIFO" "$(share folded ';main;first$')" 50 5

# A reader that never reads costs no other output, and does not hold us.
exec 8<>pipe
dd if=/dev/zero of=pipe bs=4096 oflag=nonblock 2>/dev/null || true
before=(env --default-signal=INT)
for signal in INT TERM; do
  rm -f other
  start --folded=pipe --pprof=other ./known 0.1 8>&-
  wait_for other .
  kill -$signal "$profiler"
  finished $((128 + $(kill -l $signal)))
  has err 'interrupted; files that were not written yet are as they were'
  profile -i other --folded=folded
  has folded ';main;first '
done
exec 8>&-

# A script ends the process of -p, and then us, when we are writing already.
compile slow.so slowdisk.c -shared -fPIC
for late in 0 0.4; do
  rm -f late
  ./known 1000 &
  target=$!
  before=(env SLOW_RENAME_MS=600 LD_PRELOAD=./slow.so ASAN_OPTIONS=verify_asan_link_order=0)
  start --folded=early --pprof=late -p $target
  sleep 0.1
  kill $target
  wait_for err '^Stacks'
  sleep $late
  kill "$profiler"
  finished 0
  has late .
done

# Once we are killed, the files may be a later run's.
before=(env LD_PRELOAD=./slow.so ASAN_OPTIONS=verify_asan_link_order=0)
mkdir interval
echo old >interval/folded
./known 1000 &
start --interval=0.05 --folded=interval/folded -p $!
wait_for writer '^[0-9]+$'
kill -KILL "$profiler"
finished 137 2>/dev/null
for _ in $(seq 500); do grep -qs '^State:.[^Z]' "/proc/$(cat writer)/status" || break; sleep 0.02; done
if grep -qs '^State:.[^Z]' "/proc/$(cat writer)/status"; then
  kill -KILL "$(cat writer)"
  fail "the writer of --interval outlived us"
fi
equal "after SIGKILL" "$(ls -A interval) $(cat interval/folded)" 'folded old'
