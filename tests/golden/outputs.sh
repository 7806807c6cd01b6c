#!/bin/bash
# Every output of stored profiles and of a replayed recording, byte for byte.
# Copyright (C) 2026 The eu-stackprof authors.
# SPDX-License-Identifier: GPL-3.0-or-later

# After a change that is meant, run this with UPDATE=1 and read git's diff.

# shellcheck source=common.sh
. "$(dirname "$0")/common.sh"

saved() { "$stackprof" --debuginfo-path="$work/debug" "$@"; }
replayed() { gzip -dc recording.gz | "$build_dir/tests/golden/replay" "$@"; }
neutral() { sed -e "s|$(pwd -P)|WORK|g" -e "s|$work|WORK|g" -e '/^<collector>/d' -e 's|^Next: [^ ]* -|Next: PROGRAM -|'; }

# show COMMAND...: print all that it says and leaves in the folder "to".
show() {
  local status=0 file
  rm -rf to
  mkdir to
  "$@" >out 2>err || status=$?
  echo "\$ $* -> $status"
  cat err out | neutral
  while read -r file; do
    echo "--- $file"
    case $file in
    *.exe) cksum <"$file" ;;
    # Other versions of zlib pack the same bytes differently.
    *.gz) gzip -dc "$file" | neutral | cksum ;;
    *.html) sed -n '/{"event":/,/<\/script>/p' "$file" ;;
    *.json | *.syms | *.xml | *.txt) neutral <"$file" ;;
    *) cksum <"$file" ;;
    esac
  done < <(find to ! -type d | sort)
}

# The outputs of a source, each with its defaults.
every_output() {
  show "$@"
  show "$@" -o to
  for output in folded=to/a.txt flamegraph=to/a.html pprof=to/a.gz gprofng=to/a.er \
    symbol-order=to/a.txt llvm-profile=to/a.txt report; do
    show "$@" "--$output"
  done
  show "$@" --source-dir=. --level=15
}

details() {
  show "$@" --inlines
  show "$@" --inlines --threads --folded=- --flamegraph=to/a.html
  show "$@" --inlines --report=flat,graph --only='p*' --exclude=pong
  show "$@" --report=flat --per-process --threads
  show "$@" --report=graph --unused --static-call-graph
  show "$@" --annotate=pong --source-dir=. --mode=raw
  show "$@" -o to --hist-split=flex --gprof-symbols
}

recording() {
  every_output replayed
  details replayed
  show replayed -n 3 --folded=- --unwinder=libdwfl
  show replayed -n 256 -o to --per-process --hist-split=none
  show replayed --baseline=run.pb.gz --report=flat,graph
  show replayed --time=0.02-0.03 --report=flat --folded=to/a.txt --firefox=to/a.json
}

stacks() {
  every_output saved -i run.pb.gz
  show saved -i run.pb.gz --report=processes,threads,objects,tree,callers,lines --source-dir=.
  show saved -i run.pb.gz --report=tree,lines --inlines --focus=ping --baseline=rank0.pb.gz --source-dir=.
  show saved -i run.pb.gz --report=index --debug=$((2 + 4 + 16 + 512 + 1024))
}

histograms() {
  every_output saved -i folder
  details saved -i folder
}

calls() {
  every_output saved -i calls.pb.gz
  show saved -i calls.out -x shop -o to --gprofng=to/a.er --report --debug=$((2 + 4 + 16 + 32 + 1024))
}

ranks() {
  show saved -i rank?.pb.gz --report=flat --inlines --pprof=to/a.gz --gprofng=to/a.er
  show saved -i rank?.pb.gz --folded=-
  show saved -i ranks --report=flat --per-process --pprof=to/a.gz --gprofng=to/a.er
  show saved -i flat.pb.gz --report=flat --pprof=to/a.gz --gprofng=to/a.er
  show saved -i rank1.pb.gz -o to --per-process
}

sums() {
  show saved -i rank0.pb.gz folder calls.out -x shop
  show saved -i rank0.pb.gz folder rank2.pb.gz --report --pprof=to/a.gz --gprofng=to/a.er
  show saved -i run.pb.gz faults.pb.gz
  show saved -i rank0.pb.gz --baseline=run.pb.gz --report=flat,graph --inlines --flamegraph=to/a.html
  show saved -i ranks --baseline=folder
  show saved -i heap.pb --baseline=run.pb.gz
}

kernel() { every_output saved -i kernel.pb.gz; }
events() { every_output saved -i faults.pb.gz; }

foreign() {
  every_output saved -i foreign.pb
  every_output saved -i heap.pb
}

# The text of instructions is Capstone's.
assembly() {
  show saved -i run.pb.gz --annotate=descend --assembly --mode=global
  show saved -i folder --annotate=ping --mixed --source-dir=.
}

need_capstone() {
  saved -i run.pb.gz --assembly >out 2>err
  if grep -qi capstone err; then skip "no Capstone"; fi
}

cases=(recording stacks histograms calls ranks sums kernel events foreign)
if part assembly need_capstone; then cases+=(assembly); fi
for case in "${cases[@]}"; do
  $case >"$case.txt"
  if [ -n "${UPDATE:-}" ]; then cp "$case.txt" "$golden/expected"; fi
  diff -u "$golden/expected/$case.txt" "$case.txt" || differing+=" $case"
done
rm err
empty "the list of cases that differ" "${differing:-}"
