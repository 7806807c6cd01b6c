# Code objects that are made, run and freed in turn, so that they share their addresses.
# Run: reuse.py LIBRARY [slow].  Prints how often an address was that of the other function before.
# With "slow" each lives through many samples, and is not the innermost function.
import ctypes
import sys
import time

native = ctypes.PyDLL(sys.argv[1])
is_slow = len(sys.argv) > 2
owners = {}
reused = 0


def through_python(function):
    def spin():
        until = time.process_time() + 0.0002
        while time.process_time() < until:
            for _ in range(10):
                function()

    return spin if is_slow else function


sides = {"aaa": through_python(native.c_left), "bbb": through_python(native.c_right)}
end = time.process_time() + 0.6
while time.process_time() < end:
    for name, spin in sides.items():
        space = {"spin": spin}
        exec(compile(f"def {name}():\n for _ in range(50): spin()", f"{name}.py", "exec"), space)
        address = id(space[name].__code__)
        reused += owners.get(address, name) != name
        owners[address] = name
        space[name]()
        space.clear()
print("reused", reused)
