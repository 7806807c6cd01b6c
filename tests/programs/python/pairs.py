# Two functions that take turns every few microseconds, each with its own C function, and C that
# calls back.  Run: pairs.py LIBRARY SECONDS
import ctypes
import sys
import time

native = ctypes.PyDLL(sys.argv[1])


def left():
    native.c_left()


def right():
    native.c_right()


def inner():
    native.c_left()


def outer(callback=ctypes.PYFUNCTYPE(None)(inner)):
    native.c_calls_back(callback)


end = time.process_time() + float(sys.argv[2])
while time.process_time() < end:
    for _ in range(100):
        left()
        right()
        outer()
        right()
