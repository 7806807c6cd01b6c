# Work in a fork, in many short threads, and after an exec.
import os
import sys
import threading
import time


def work(seconds):
    end = time.thread_time() + seconds
    while time.thread_time() < end:
        sum(i * i for i in range(2000))


def in_child():
    work(0.3)


def in_thread():
    work(0.01)


def after_exec():
    work(0.3)


if sys.argv[1:]:
    after_exec()
    sys.exit()
# The profiler has settled down to look only now and then.
time.sleep(0.4)
if os.fork() == 0:
    in_child()
    os._exit(0)
os.wait()
stop = threading.Event()
for _ in range(40):
    threading.Thread(target=stop.wait).start()
for _ in range(30):
    thread = threading.Thread(target=in_thread)
    thread.start()
    thread.join()
stop.set()
time.sleep(0.4)
os.execv(sys.executable, [sys.executable, sys.argv[0], "again"])
