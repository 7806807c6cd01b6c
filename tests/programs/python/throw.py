# Works in a generator while an exception is thrown into it through two others.
import time


def spin():
    # Reading this clock is a system call, and the kernel's time is not sampled: keep it rare.
    end = time.process_time() + 0.3
    while time.process_time() < end:
        sum(range(15000))
        for _ in range(15000):
            pass


def inner():
    try:
        yield
    except KeyError:
        spin()
        yield


def middle():
    yield from inner()


def outer():
    yield from middle()


def driver():
    generator = outer()
    next(generator)
    generator.throw(KeyError)


driver()
