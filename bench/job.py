"""A job for bench/python.sh.  Run: job.py SECONDS DEPTH

It works under DEPTH different functions for that long, and prints its rounds for each CPU second,
the share of the time that it was off the CPU, and its CPU time from the start.
"""
# Copyright (C) 2026 The eu-stackprof authors.
# SPDX-License-Identifier: GPL-3.0-or-later

import json
import sys
import time
import zlib

RECORDS = [{"id": number, "name": f"item {number}"} for number in range(200)]


def work() -> int:
    text = json.dumps(sorted(RECORDS, key=lambda record: str(record["name"])))
    return zlib.crc32(text.encode()) + sum(number * number % 7 for number in range(5000))


def main() -> None:
    layers = [work]
    for _ in range(int(sys.argv[2]) - 3):
        layers.append(eval("lambda: inner()", {"inner": layers[-1]}))
    start, cpu_start, rounds = time.monotonic(), time.process_time(), 0
    while (elapsed := time.monotonic() - start) < float(sys.argv[1]):
        layers[-1]()
        rounds += 1
    used = time.process_time() - cpu_start
    print("job", rounds / used, 1 - used / elapsed, time.process_time())


main()
