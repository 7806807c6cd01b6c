#!/bin/bash
# Python with its native frames, beside py-spy: the cost, and whether the two agree.
# Copyright (C) 2026 The eu-stackprof authors.
# SPDX-License-Identifier: GPL-3.0-or-later

# It needs root, py-spy, and the packages python3-sphinx, python3-django and python3-numpy.

# shellcheck source=workloads.sh
. "$(dirname "$0")/workloads.sh"
python=${PYTHON:-/usr/bin/python3}
need py-spy taskset "$python"
job=("$python" "$bench_dir/job.py")
spy=(py-spy record -r 997 -f raw -o spied)
cpu=$(first_cpu)

# once NAME PROFILER...: add to NAME its own CPU ms, and the percent of the time that the job was off the CPU.
once() {
  rm -f outer
  # py-spy may fail over a child that has ended, after it has written all.
  "$measure" outer "${@:2}" -- "${job[@]}" 10 12 >out 2>err || has out '^job '
  awk -v all="$(median outer 2)" '$1 == "job" { print all - 1000 * $4, 100 * $3 }' out >>"$1"
}

for _ in $(seq "$rounds"); do
  once ours "$stackprof" --folded=folded
  once native "$stackprof" --bpf=off --folded=folded
  once py-spy "${spy[@]}"
  once nonblocking "${spy[@]}" --nonblocking
  once py-spy-native "${spy[@]}" --native
done
printf '%-14s %9s %6s %16s\n' 'a job of 10 s' 'own ms' '' 'job off the CPU'
for tool in ours native py-spy nonblocking py-spy-native; do
  printf '%-14s %9.1f %6s %15.1f%%\n' $tool "$(median $tool 1)" "$(spread $tool 1)" "$(median $tool 2)"
done
ratio 'py-spy without native frames, over us with them' py-spy ours 1 'at least 20'
ratio 'the same with --nonblocking' nonblocking ours 1 'at least 20'

# The machine's speed varies by far more than a point, so two jobs share one CPU at one time.
# race NAME PROFILER... :: PROFILER...: add to NAME by how many percent the first one's job was slower.
race() {
  local first=() name=$1 i
  for ((i = 2; i <= $#; i++)); do
    [ "${!i}" != :: ] || break
    first+=("${!i}")
  done
  "${first[@]}" taskset -c "$cpu" "${job[@]}" 3 "$depth" >first &
  "${@:i+1}" taskset -c "$cpu" "${job[@]}" 3 "$depth" >second
  wait
  paste first second | awk '{ print 100 * $6 / $2 - 100 }' >>"$name"
}
for depth in 12 30 100; do
  for _ in $(seq $((3 * rounds))); do
    race native.$depth "$stackprof" -q --folded=a :: "$stackprof" -q --bpf=off --folded=b
    race alone.$depth "$stackprof" -q --folded=a :: env
  done
  printf '%3d calls deep: %.2f points slower than in a native profile (goal: 1), and %.2f than alone\n' \
    $depth "$(median native.$depth 1)" "$(median alone.$depth 1)"
done

for _ in $(seq $((40 * rounds))); do
  for mode in auto off on; do timed true.$mode "$stackprof" --bpf=$mode --folded=folded true; done
done
echo "wall ms for true: $(median true.auto 1), with --bpf=off $(median true.off 1), with --bpf=on $(median true.on 1)"

# innermost FILE: the percent of each function as the last Python frame of the folded FILE.
innermost() {
  sed -E 's/:[0-9]+\)/)/g' "$1" | awk '{ n = $NF; sub(/ [0-9]+$/, "")
      for (i = split($0, frames, ";"); i > 0; i--)
        if (frames[i] ~ / \([^ ]*\.py\)$| \(<.*>\)$/) {
          name = file = frames[i]; sub(/ .*/, "", name); sub(/.*\./, "", name); sub(/^[^(]*\((.*\/)?/, "", file)
          self[name "(" file] += n; all += n; break } }
    END { for (name in self) { key = name; gsub(/ /, "_", key); print key, 100 * self[name] / all } }' | sort
}

# agree NAME COMMAND...: both watch one run, and py-spy too counts the time in the kernel.
agree() {
  "$stackprof" --kernel --folded=folded -- "${@:2}" >/dev/null 2>err &
  local pid
  until pid=$(pgrep -P $! python); do sleep 0.01; done
  py-spy record -r 250 -f raw -o spied -p "$pid" >/dev/null 2>&1 || true
  wait $!
  printf '\n%s: %s\n%-48s %6s %7s\n' "$1" "$(grep '^Stacks' err)" '' ours py-spy
  join -a 1 -a 2 -e 0 -o auto <(innermost folded) <(innermost spied) | awk '{ print $0, ($2 > $3 ? $2 : $3) }' |
    sort -k 4 -g -r | awk 'NR <= 10 { printf "%-48s %5.1f%% %6.1f%%\n", $1, $2, $3 }'
}

mkdir site
echo "extensions = ['sphinx.ext.autodoc', 'sphinx.ext.viewcode']" >site/conf.py
printf '.. automodule:: %s\n   :members:\n\n' argparse asyncio collections decimal email.message inspect json \
  logging pathlib typing unittest django.{db.models,forms,http,template} >site/index.rst
agree Sphinx /usr/bin/python3 -m sphinx -q site html
OPENBLAS_NUM_THREADS=1 agree NumPy /usr/bin/python3 -c 'import numpy
a = numpy.random.default_rng(1).random((700, 700))
def product(): a @ a
def solve(): numpy.linalg.solve(a, a)
def order(): numpy.sort(a, axis=None)
def fourier(): numpy.fft.fft2(a)
for _ in range(80): product(), solve(), order(), fourier()'
