#!/bin/bash
# lld follows the order of symbols, and clang the sample profile.
# Copyright (C) 2026 The eu-stackprof authors.
# SPDX-License-Identifier: GPL-3.0-or-later

# shellcheck source=common.sh
. "$(dirname "$0")/common.sh"
need clang clang++ ld.lld llvm-profdata-14 g++ nm strip
flags=(-O2 -ffunction-sections -gline-tables-only -fdebug-info-for-profiling)

# linked_in_order FILE COMMAND...: lld knows every name, and puts them first.
linked_in_order() {
  "${@:2}" -fuse-ld=lld -Wl,--fatal-warnings,--symbol-ordering-file="$1" -o ordered
  nm -n ordered | awk '$2 ~ /^[tTW]$/ { print $3 }' >all
  grep -xFf "$1" all >placed
  same_files "$1" placed
  equal "the first function" "$(head -n 1 all)" "$(head -n 1 "$1")"
}

# taken_share PROFILE FUNCTION: how often clang expects its first branch, which
# tests for zero, to find is_taken set.
taken_share() {
  clang "${flags[@]}" -Werror -fprofile-sample-use="$1" -S -emit-llvm "$programs/branches.c" -o - |
    awk -v name="@$2(" '/^define/ { inside = index($0, name) }
      inside && /icmp eq i32 %1, 0/ { is_tested = 1 }
      inside && is_tested && /br i1/ && !node { node = $NF }
      $1 == node && /branch_weights/ { print 100 * $7 / ($5 + $7) }'
}

clang "${flags[@]}" "$programs/branches.c" -o branches
profile -F 4999 --symbol-order=order --llvm-profile=mostly -- ./branches
profile -F 4999 --llvm-profile=seldom -- ./branches flipped

# Now and then a sample falls in the code that the compiler adds for starting and ending.
equal "the hot functions" "$(grep -vE '^(_|frame_dummy$|(de)?register_tm_clones$)' order | sort | xargs)" "driver main on_one_line on_two_lines"
equal "the callers" "$(head -n 2 order | xargs)" "main driver"
linked_in_order order clang "${flags[@]}" "$programs/branches.c"

llvm-profdata-14 show --sample mostly >shown
has shown '^Function: on_one_line: '
has shown 'inlined callee: inlined_choice: '
has shown 'calls: on_two_lines:'
lacks shown never_called
for name in on_two_lines on_one_line; do
  between "$name, mostly taken" "$(taken_share mostly $name)" 70 100
  between "$name, seldom taken" "$(taken_share seldom $name)" 0 30
done

# C++, where gcc's clones are symbols to the linker but not functions to clang.
compile containers containers.cc -ffunction-sections -c
g++ containers -o program
profile --symbol-order=order --llvm-profile=samples --pprof=run.gz -- ./program
has order '^_ZSt16__insertion_sort.*\.(constprop|isra)\.0$'
lacks order 'malloc|@'
linked_in_order order g++ containers
llvm-profdata-14 show --sample samples >shown
has shown '^Function: _ZSt'
lacks shown '\.(constprop|isra)'
profile --symbol-order=order2 --llvm-profile=samples2 -i run.gz
same_files order order2
same_files samples samples2

# Clang applies the profile to functions whose symbols have other names.
unique=("${flags[@]}" -funique-internal-linkage-names "$programs/aliases.cc")
for lto in -fno-lto -flto=thin -flto; do
  clang++ "${unique[@]}" $lto -fuse-ld=lld -o aliases
  profile --llvm-profile=samples --symbol-order=order --pprof=run.gz -- ./aliases
  clang++ "${unique[@]}" -Werror -fprofile-sample-use=samples -S -emit-llvm -o applied
  for name in _ZN5GuardC2Ev _ZN5GuardD2Ev '_ZL8internalv\.__uniq\.[0-9]+' defined_name; do
    node=$(sed -nE "s/^define .*@$name\(.* !prof (![0-9]+) .*/\1/p" applied)
    has applied "^$node = .*\"function_entry_count\", i64 [1-9]"
    has samples "^ [0-9.]+: [0-9]+ $name:[0-9]+\$"
  done
  has samples '^ [0-9]+: inlined_c:[1-9]'
  # lld warns of each symbol that LTO makes local, and yet orders it.
  linked_in_order order clang++ "${unique[@]}" $lto -Wl,--no-warn-symbol-ordering
  profile --llvm-profile=samples2 -i run.gz
  same_files samples samples2
done

# A saved profile has only the names of symbols, and says where to get the others.
mv aliases moved
profile --llvm-profile=samples2 -i run.gz
has err "clang will miss.*-x"
profile -q --llvm-profile=samples2 -x moved -i run.gz
lacks err .
same_files samples samples2

# -x chooses among the objects.
compile_layers -gdwarf-5
profile -x liblookup.so --symbol-order=order --llvm-profile=samples -- ./layers
equal "the library's order" "$(cat order)" lookup
has samples '^lookup:'

# Where there is nothing to write, there is no file, which would mislead a build.
compile known known.c -g0
status_is 125 "$stackprof" --llvm-profile=none -- ./known 0.1
has err "no source lines.*-g"
compile split known.c -gsplit-dwarf
profile --llvm-profile=samples -- ./split 0.1
has samples '^first:'
rm split*.dwo
status_is 125 "$stackprof" --llvm-profile=none -- ./split 0.1
has err "does not describe its hot functions.*without -gsplit-dwarf"
compile whole known.c
profile -o saved -- ./whole 0.1
mv whole moved
status_is 1 "$stackprof" --llvm-profile=none -i saved
has err "'none': the build of .*whole' that was profiled is not there; give it with -x"
profile --llvm-profile=samples -x moved -i saved
has samples '^first:'
strip known
status_is 125 "$stackprof" --symbol-order=none -- ./known 0.1
has err "no symbols.*not stripped"
status_is 125 "$stackprof" -x layers --symbol-order=none -- ./known 0.1
has err "no samples fell in this build of 'layers'"
status_is 125 "$stackprof" -x missing --llvm-profile=none -- touch none
has err "'missing'"
[ ! -e none ] || fail "a run that failed left a file"
