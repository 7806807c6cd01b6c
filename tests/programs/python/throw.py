# Works in a generator while an exception is thrown into it through two others.
import time


def spin():
    end = time.process_time() + 0.3
    while time.process_time() < end:
        sum(range(300))
        for _ in range(300):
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
