# Waits for a socket, for time and for the GIL.  Prints "NAME MICROSECONDS" off the CPU for each.
# With an argument, it first waits for the end of that file.
import socket
import sys
import threading
import time

near, far = socket.socketpair()


def timed(function):
    start = time.monotonic() - time.thread_time()
    function()
    print(function.__name__, round(1e6 * (time.monotonic() - time.thread_time() - start)))


def on_socket():
    near.recv(1)


def on_time():
    time.sleep(0.3)


def on_gil():
    for _ in range(10):
        time.sleep(0.001)


def hog():
    while not is_done:
        pass


def at_gate():
    with open(sys.argv[1]) as gate:
        gate.read()


if sys.argv[1:]:
    threading.Thread(target=on_socket, daemon=True).start()
    at_gate()
    sys.exit()
threading.Timer(0.2, far.send, [b"x"]).start()
timed(on_socket)
timed(on_time)
is_done = False
sys.setswitchinterval(0.03)
threading.Thread(target=hog).start()
timed(on_gil)
is_done = True
