# Stores files in a zip archive at the starts of pages, and prints where.
# Copyright (C) 2026 The eu-stackprof authors.
# SPDX-License-Identifier: GPL-3.0-or-later

# Usage: pack.py plain|zip64|prefixed ARCHIVE FILE...
import struct
import sys
import zipfile

style, path, *names = sys.argv[1:]
if style == "zip64":
    zipfile.ZIP64_LIMIT = 0
with open(path, "wb") as stream, zipfile.ZipFile(stream, "w") as archive:
    archive.comment = b"PK\5\6 and a comment that is longer than a record"
    archive.writestr("manifest", "text " * 100, zipfile.ZIP_DEFLATED)
    for name in names:
        entry = zipfile.ZipInfo("lib/" + name)
        header = 30 + len(entry.filename) + 4 + (20 if style == "zip64" else 0)
        start = (stream.tell() + header + 4095) // 4096 * 4096
        padding = start - stream.tell() - header
        entry.extra = struct.pack("<HH", 0xD935, padding) + bytes(padding)
        archive.writestr(entry, open(name, "rb").read())
        print(start + (4096 if style == "prefixed" else 0))
if style == "prefixed":
    contents = open(path, "rb").read()
    open(path, "wb").write(b"#!/bin/sh\n".ljust(4096) + contents)
