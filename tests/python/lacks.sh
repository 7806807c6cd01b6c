#!/bin/bash
# Without Python's frames the profile is native, and one line says why; --jit gives a user the functions.
# Copyright (C) 2026 The eu-stackprof authors.
# SPDX-License-Identifier: GPL-3.0-or-later

# shellcheck source=common.sh
. "$(dirname "$0")/common.sh"
share_stackprof
chmod 777 .
lack='^[0-9]+% lack their Python frames, as '

# is_native CAUSE COMMAND...: it runs the profiler.
is_native() {
  rm -f folded
  status_is 0 "${@:2}" timed.py 0.2
  has err "$lack$1"
  equal "lines about that" "$(grep -ac 'Python frames' err)" 1
  between "in the interpreter" "$(share folded ';_PyEval_EvalFrameDefault(;|$)')" 80 100
  lacks folded 'timed\.py'
}
is_native 'BPF is off; leave out --bpf=off\.$' "$stackprof" --bpf=off --folded=folded "$python"

if part libbpf need_bpf; then
  gcc -shared -x c -o libbpf.so.1 - <<<''
  is_native 'libbpf.so.1 cannot be loaded; install libbpf1' env LD_LIBRARY_PATH=. "$stackprof" --folded=folded "$python"
  status_is 125 env LD_LIBRARY_PATH=. "$stackprof" --bpf=on touch started
  has err 'bpf=on cannot be met: libbpf.so.1 cannot be loaded'
  [ ! -e started ] || fail "the command was started"

  # Neither a shallow native program nor gmon files have it loaded.
  compile known known.c
  profile -v --folded=folded ./known 0.2
  lacks err BPF
  profile -v -o gmon "$python" timed.py 0.1
  lacks err 'BPF|Python frames'
fi

cat >future.c <<'END'
#include "burn.h"
const unsigned long Py_Version = VERSION;
char _PyRuntime[1024] = "xdebugpy\1\1\1\1\1\1\1\1";
OWN_FRAME void _PyEval_EvalFrameDefault (void) { burn (0.1); }
void PyEval_EvalFrameEx (void) { }
int main (void) { _PyEval_EvalFrameDefault (); return 0; }
END
gcc -O2 -rdynamic -I"$programs" -DVERSION=0x036300f0 future.c -o future
profile ./future
has err "${lack}we do not know Python 3.99; use a later eu-stackprof"
gcc -O2 -rdynamic -I"$programs" -DVERSION=0x030800f0 future.c -o future
profile ./future
has err "${lack}we do not know this Python; use a 64-bit CPython from 3.9 to 3.14"

as=()
if [ "$(id -u)" = 0 ]; then as=("${as_user[@]}"); fi
privilege='BPF takes the capabilities BPF and PERFMON; run with sudo'
is_native "$privilege" "${as[@]}" "$stackprof" --folded=folded "$python"
status_is 125 "${as[@]}" "$stackprof" --bpf=on true
has err "bpf=on cannot be met: $privilege"

for python in "${pythons[@]}"; do
  if (($(minor_of "$python") < 12)) || ! "${as[@]}" "$python" -c '' 2>/dev/null; then continue; fi
  echo "== $python"
  is_native "$privilege, or launch Python with --jit" "${as[@]}" "$stackprof" --folded=folded "$python"
  rm folded
  status_is 0 "${as[@]}" "$stackprof" --jit --folded=folded "$python" timed.py 0.7
  # Nested imports may outrun the kernel's copy.
  between "failed" "$(share folded '\[unwind failed\]')" 0 0.5
  between "marked, after the imports" "$(of folded '\[(truncated|unwind failed)\].*;repeat ' ';repeat ')" 0 0.5
  [ ! -e "/tmp/perf-$(started_pid).map" ] || fail "its perf map is left"
  python_only folded
  near "plain" "$(of folded.py '^;<module>;repeat;plain;' ';repeat;')" 30 3
  has folded ';_PyEval_EvalFrameDefault;plain \(timed.py\);'
done

# With BPF as well, no function stands twice.
python=${pythons[-1]}
if (($(minor_of "$python") >= 12)) && part "trampolines and BPF" need_bpf; then
  profile --folded=folded "$python" -X perf timed.py 0.3
  rm "/tmp/perf-$(started_pid).map"
  python_only folded
  between "plain" "$(of folded.py '^;<module>;repeat;plain;$' ';plain;')" 98 100
fi
