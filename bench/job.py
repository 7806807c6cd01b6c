"""A job for bench/python.sh.  Run: job.py SECONDS

It works twelve calls deep for that long, and prints its rounds for each CPU second,
the share of the time that it was off the CPU, and its CPU time from the start.
"""
# Copyright (C) 2026 The eu-stackprof authors.
# SPDX-License-Identifier: GPL-3.0-or-later

import json
import sys
import time
import zlib

RECORDS = [{"id": number, "name": f"item {number}"} for number in range(200)]


def work(depth: int) -> int:
    if depth > 0:
        return work(depth - 1)
    text = json.dumps(sorted(RECORDS, key=lambda record: str(record["name"])))
    return zlib.crc32(text.encode()) + sum(number * number % 7 for number in range(5000))


def main() -> None:
    start, cpu_start, rounds = time.monotonic(), time.process_time(), 0
    while (elapsed := time.monotonic() - start) < float(sys.argv[1]):
        work(10)
        rounds += 1
    used = time.process_time() - cpu_start
    print("job", rounds / used, 1 - used / elapsed, time.process_time())


main()
