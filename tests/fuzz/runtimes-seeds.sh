#!/bin/bash
# Fill the folder $1 with small interpreters, fetches and jitdumps.
# Copyright (C) 2026 The eu-stackprof authors.
# SPDX-License-Identifier: GPL-3.0-or-later

set -eu
cd "$1"
python3 - <<'END'
from struct import pack, pack_into

# The offsets in an interpreter, a thread, a frame and a code object, and the size of a string's header.
for minor, threads, current, ident, previous, code, at, name, ascii in (
        (9, 8, 24, 176, 24, 32, 104, 112, 48), (10, 8, 24, 176, 24, 32, 96, 112, 48),
        (11, 16, 56, 160, 48, 32, 56, 128, 48), (12, 72, 56, 144, 8, 0, 56, 128, 40)):
    memory = bytearray(1400)
    words = {32: 100, 40: 100, 100 + threads: 200, 200 + current: 400 if minor > 10 else 500,
             200 + ident: 7 if minor > 10 else 1300, 1348: 7, 400 + 8 * (minor == 11): 500, 416: 440,
             500 + previous: 620, 500 + code: 760, 620 + code: 760, 500 + at: 2 if minor < 11 else 956,
             768: 1000, 1024: 1040, 1040: int.from_bytes(b"code", "little"),
             760 + name: 1100, 760 + name - (8 if minor < 11 else 16): 1100, 768 + name: 1200,
             1116: 4, 1132: 0x64, 1100 + ascii: 0x61626364, 1216: 6, 1232: 0x0102e80104d9}
    for address, word in words.items():
        pack_into("Q", memory, address, word)
    memory[620 + 68], memory[620 + 70] = 1, 3
    open(f"3.{minor}", "wb").write(bytes([0, minor - 9]) + pack("Q", 0x1010101006) + memory)

records = [pack("III", 0, 7, 7), pack("IIQ", 1, 1, 0x11000), pack("IIQ", 1, 2, 0x14000),
           pack("IIQ3H2BI", 2, 1, 5, 1, 2, 2, 1, 2, 11) + b"fx\0\x80\0", pack("IHHQQQq", 3, 0, 1, 0, 5, 64, 0)]
open("fetches", "wb").write(b"\1" + b"".join(bytes([len(one)]) + one for one in records) + pack("<BIB", 0, 0x10000, 64))

def record(kind, time, body):
    return pack("IIQ", kind, 16 + len(body), time) + body
frame = bytes.fromhex("14000000 00000000 017a5200 01781001 1b0c0708 90010000 14000000 1c000000 c0ffffff 20000000 00410e10 86020000")
for padding in 0, 0xdeadbeef:
    open(f"dump-{padding}", "wb").write(b"\2" + pack("6I2Q", 0x4a695444, 1, 40, 62, padding, 7, 0, 0) + b"".join(
        record(2, time, pack("3QII", 0, 1, 64 * bool(padding), 3, 0) + b"a.js\0")
        + record(4, time, pack("3Q", len(frame), 0, 0) + frame)
        + record(0, time, pack("5Q", 0, 0, 0, 32, time) + b"f a.js:1:1\0") for time in (5, 30))
        + record(1, 40, pack("6Q", 0, 0, 0, 8, 32, 5)))
END
