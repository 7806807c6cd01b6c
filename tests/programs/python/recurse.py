# Recursion through C and within Python.  Run: recurse.py DEPTH
import sys
import time


def leaf():
    end = time.process_time() + 0.3
    while time.process_time() < end:
        sum(range(10000))


def direct(depth):
    return direct(depth - 1) if depth else leaf()


def through_c(depth):
    return list(map(through_c, [depth - 1])) if depth else leaf()


sys.setrecursionlimit(100000)
direct(int(sys.argv[1]))
through_c(200)
