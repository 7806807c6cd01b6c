# A debuginfod server of one file that takes its time.
# Copyright (C) 2026 The eu-stackprof authors.
# SPDX-License-Identifier: GPL-3.0-or-later

# Usage: slow_server.py silent|stream|trickle BUILD_ID FILE
# It prints its port, and then a line for each request of that file.
import contextlib
import http.server
import sys
import time

manner, build_id, path = sys.argv[1:]

# After the file come so many pieces of so many bytes, ten in a second.
PADDING = {"stream": (30, 100000), "trickle": (20, 100)}


class Handler(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        if manner == "silent":
            time.sleep(300)
        # A stray sample makes the profiler ask about the vDSO too.
        if build_id not in self.path:
            self.send_error(404)
            return
        print("GET")
        self.send_response(200)
        self.end_headers()
        pieces, size = PADDING[manner]
        with open(path, "rb") as file, contextlib.suppress(ConnectionError):
            self.wfile.write(file.read())
            for _ in range(pieces):
                time.sleep(0.1)
                self.wfile.write(bytes(size))


server = http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler)
print(server.server_port)
server.serve_forever()
