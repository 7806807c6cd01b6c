# Code objects that are made, run and freed in turn, so that they share their addresses.
# Run: reuse.py LIBRARY.  Prints how often an address was that of the other function before.
import ctypes
import sys
import time

native = ctypes.PyDLL(sys.argv[1])
owners = {}
reused = 0
end = time.process_time() + 0.6
while time.process_time() < end:
    for name, side in (("aaa", "left"), ("bbb", "right")):
        space = {"spin": getattr(native, "c_" + side)}
        exec(compile(f"def {name}():\n for _ in range(50): spin()", f"{name}.py", "exec"), space)
        address = id(space[name].__code__)
        reused += owners.get(address, name) != name
        owners[address] = name
        space[name]()
        space.clear()
print("reused", reused)
