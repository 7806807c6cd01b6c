#!/bin/bash
# Our offsets are those of each version's headers, and our lines those of its own code.
# Copyright (C) 2026 The eu-stackprof authors.
# SPDX-License-Identifier: GPL-3.0-or-later

# shellcheck source=common.sh
. "$(dirname "$0")/common.sh"
tool=$build_dir/tests/tools/cpython

cat >offsets.c <<'END'
#define Py_BUILD_CORE 1
#include <Python.h>
#include <frameobject.h>
#include <stddef.h>
#include <internal/pycore_interp.h>
#include <internal/pycore_runtime.h>
#if PY_MINOR_VERSION >= 14
# include <internal/pycore_interpframe_structs.h>
#elif PY_MINOR_VERSION >= 11
# include <internal/pycore_frame.h>
#endif
#include "runtime/cpython_layout.h"
#define IS(name, type, field) offsets[CPYTHON_##name] = offsetof (type, field)
int main (void)
{
  size_t offsets[CPYTHON_OFFSETS] = { [CPYTHON_STRING_ASCII] = sizeof (PyASCIIObject) };
  IS (RUNTIME_INTERPRETERS, _PyRuntimeState, interpreters.head);
  IS (INTERPRETER_NEXT, PyInterpreterState, next);
  IS (THREAD_NEXT, PyThreadState, next);
  IS (OBJECT_TYPE, PyObject, ob_type);
  IS (OBJECT_LENGTH, PyASCIIObject, length);
  IS (CODE_FIRST_LINE, PyCodeObject, co_firstlineno);
  IS (CODE_FILE, PyCodeObject, co_filename);
  IS (BYTES_DATA, PyBytesObject, ob_sval);
  IS (STRING_STATE, PyASCIIObject, state);
#if PY_MINOR_VERSION == 9
  IS (CODE_LINES, PyCodeObject, co_lnotab);
#else
  IS (CODE_LINES, PyCodeObject, co_linetable);
#endif
#if PY_MINOR_VERSION < 11
  IS (INTERPRETER_THREADS, PyInterpreterState, tstate_head);
  IS (THREAD_FRAME, PyThreadState, frame);
  IS (THREAD_ID, PyThreadState, thread_id);
  IS (FRAME_PREVIOUS, PyFrameObject, f_back);
  IS (FRAME_CODE, PyFrameObject, f_code);
  IS (FRAME_INSTRUCTION, PyFrameObject, f_lasti);
  IS (CODE_NAME, PyCodeObject, co_name);
#else
  IS (INTERPRETER_THREADS, PyInterpreterState, threads.head);
  IS (THREAD_ID, PyThreadState, native_thread_id);
  IS (FRAME_PREVIOUS, _PyInterpreterFrame, previous);
  IS (FRAME_OWNER, _PyInterpreterFrame, owner);
  IS (CODE_NAME, PyCodeObject, co_qualname);
  IS (CODE_INSTRUCTIONS, PyCodeObject, co_code_adaptive);
#endif
#if PY_MINOR_VERSION == 11
  IS (FRAME_OWNER, _PyInterpreterFrame, is_entry);
#endif
#if PY_MINOR_VERSION == 11 || PY_MINOR_VERSION == 12
  IS (THREAD_FRAME, PyThreadState, cframe);
  IS (CFRAME_FRAME, _PyCFrame, current_frame);
  IS (CFRAME_PREVIOUS, _PyCFrame, previous);
  IS (FRAME_CODE, _PyInterpreterFrame, f_code);
  IS (FRAME_INSTRUCTION, _PyInterpreterFrame, prev_instr);
#elif PY_MINOR_VERSION >= 13
  IS (THREAD_FRAME, PyThreadState, current_frame);
  IS (FRAME_CODE, _PyInterpreterFrame, f_executable);
  IS (FRAME_INSTRUCTION, _PyInterpreterFrame, instr_ptr);
#endif
#if PY_MINOR_VERSION >= 14 && defined Py_GIL_DISABLED
  IS (FRAME_COPY, _PyInterpreterFrame, tlbc_index);
  IS (CODE_COPIES, PyCodeObject, co_tlbc);
#endif
  _Static_assert (offsetof (PyBytesObject, ob_base.ob_size) == offsetof (PyASCIIObject, length), "");
  _Static_assert (offsetof (PyTypeObject, tp_name) == offsetof (PyASCIIObject, length) + 8, "");
  _Static_assert (sizeof (PyCompactUnicodeObject) - sizeof (PyASCIIObject) == (sizeof (PyASCIIObject) == 48 ? 24 : 16), "");

  PyASCIIObject string = { .state.kind = 1 };
  unsigned state;
  memcpy (&state, &string.state, sizeof state);
  printf ("3.%d %d", PY_MINOR_VERSION, __builtin_ctz (state));
  for (int i = 0; i < CPYTHON_OFFSETS; i++)
    printf (" %zu", offsets[i]);
  return puts ("") < 0;
}
END

# For each function of some modules: a line with its table, and in "wanted" the line of each instruction.
cat >lines.py <<'END'
import argparse, asyncio.base_events, dis, sys, typing
def show(code):
    if sys.version_info < (3, 10):
        table, starts, lines = code.co_lnotab, dict(dis.findlinestarts(code)), [code.co_firstlineno]
        for offset in range(0, len(code.co_code), 2):
            lines.append(starts.get(offset, lines[-1]))
        del lines[0]
    else:
        table = code.co_linetable
        lines = [line or 0 for start, end, line in code.co_lines() for _ in range(start, end, 2)]
    print(code.co_firstlineno, len(lines), len(table), *table)
    print(*lines, "", file=wanted)
    for inner in code.co_consts:
        if hasattr(inner, "co_code"):
            show(inner)
with open("wanted", "w") as wanted:
    for module in argparse, asyncio.base_events, typing:
        show(compile(open(module.__file__).read(), "", "exec"))
    show(compile("def f(x):\n for i in x:" + "\n" * 9000 + "  g(i" + ", 1" * 200 + ")", "", "exec"))
END

for python in "${pythons[@]}"; do
  headers=$("$python" -c 'import sysconfig; print(sysconfig.get_path("include"))')
  binary=$("$python" -c 'import sys; print(([line.split()[-1] for line in open("/proc/self/maps") if "/libpython" in line] + [sys.executable])[0])')
  [ -e "$headers/Python.h" ] || skip "no $headers/Python.h"
  gcc -w -I"$headers" -I"$headers/internal" -I"$tests_dir/../src" offsets.c -o offsets
  equal "the layout of $python" "$("$tool" layout "$binary")" "$(./offsets)"

  "$python" lines.py >tables
  "$tool" lines "$(minor_of "$python")" <tables >found
  between "functions" "$(wc -l <found)" 400 2000
  cmp found wanted || fail "the lines of $python differ"
done
equal "the layout of a shell" "$("$tool" layout /bin/sh)" none
