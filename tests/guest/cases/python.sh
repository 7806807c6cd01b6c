# shellcheck shell=bash
# BPF on this kernel and CPU: Python's frames, in samples and in waits, and deep stacks.
# Copyright (C) 2026 The eu-stackprof authors.
# SPDX-License-Identifier: GPL-3.0-or-later

record() {
  cat >pairs.py <<'END'
import _thread, time, zlib
DATA = bytes(3000)
def left(): zlib.crc32(DATA)
def right(): zlib.adler32(DATA)
def nap(): time.sleep(0.1)
def work():
    end = time.thread_time() + 0.2
    while time.thread_time() < end:
        for _ in range(10): left(); list(map(lambda _: right(), "x"))
    nap()
    done.release()
done = _thread.allocate_lock()
done.acquire()
_thread.start_new_thread(work, ())
done.acquire()
END
  sample pairs -- python3 -S pairs.py
  sample waits --wall -- python3 -S pairs.py
  sample deep --bpf=on -F 200 -- deep thread 0.5
}

verify() {
  ran pairs
  between "whole" "$(whole_stacks)" 98 100
  between "samples in zlib" "$(samples_in pairs.folded ';(crc32|adler32)(_z)?$')" 50 220
  equal "those under the right function" "$(samples_in pairs.folded \
    ';work \(pairs.py\);(left \(pairs.py\);[^(]*crc32|[^(]*;work.<locals>.<lambda> \(pairs.py\);right \(pairs.py\);[^(]*adler32)(_z)?$')" \
    "$(samples_in pairs.folded ';(crc32|adler32)(_z)?$')"
  ran waits
  within "the sleep" "$(samples_in waits.folded ';work \(pairs.py\);nap \(pairs.py\);.*\]$')" 1e5 10
  ran deep
  between "deep stacks that are whole" "$(share deep.folded '^deep;[^[]*;in_thread;descend;.*;leaf')" 90 100
}
