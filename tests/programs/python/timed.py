# Each kind of function, timed by its thread's CPU clock.  Run: timed.py SCALE
# Prints "NAME SECONDS" for each.  A hot line ends in a comment that names its function.
import asyncio
import sys
import threading
import time

SCALE = float(sys.argv[1])


def plain():
    total = 0
    for i in range(300):
        total += 7 ** (900 + i) % 1000003  # hot: plain
    return total


class Shape:
    def __init__(self):
        self.total = 0
        for i in range(300):
            self.total += 7 ** (900 + i) % 1000003  # hot: __init__


def generate():
    for i in range(300):
        yield 7 ** (900 + i) % 1000003  # hot: generate


async def coroutine():
    for i in range(300):
        await wake(7 ** (900 + i) % 1000003)  # hot: coroutine


async def wake(value):
    return value


def größe(i):
    return 7 ** (900 + i) % 1000003  # hot: größe


def 线程():
    for i in range(300):
        sum([7 ** (900 + i) % 1000003])  # hot: 线程


def repeat(name, seconds, function):
    start = time.thread_time()
    while time.thread_time() < start + seconds * SCALE:
        function()
    print(name, time.thread_time() - start)


loop = asyncio.new_event_loop()
repeat("plain", 0.30, plain)
repeat("__init__", 0.10, lambda: Shape())
repeat("generate", 0.20, lambda: sum(generate()))
repeat("coroutine", 0.15, lambda: loop.run_until_complete(coroutine()))
repeat("größe", 0.10, lambda: sorted(range(300), key=größe))
worker = threading.Thread(target=repeat, args=("线程", 0.15, 线程))
worker.start()
worker.join()
loop.close()
