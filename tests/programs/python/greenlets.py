# Greenlets that start at several depths of C, and run after those calls have returned.
import time

import greenlet


def work():
    return sum(i * i for i in range(3000))


def first():
    while True:
        main.switch(work())


def second():
    while True:
        main.switch(sorted([1], key=lambda _: work()))


def starter(function, depth):
    if depth > 0:
        return list(map(starter, [function], [depth - 1]))[0]
    made = greenlet.greenlet(function)
    made.switch()
    return made


main = greenlet.getcurrent()
both = [starter(first, 0), starter(second, 3)]
end = time.process_time() + 0.6
while time.process_time() < end:
    for one in both:
        one.switch()
