#!/bin/bash
# One short command each tells of passes, lines, threads, programs and callers.
# Copyright (C) 2026 The eu-stackprof authors.
# SPDX-License-Identifier: GPL-3.0-or-later

# shellcheck source=common.sh
. "$(dirname "$0")/common.sh"
need g++ make
need_perf

# The passes of a compiler: the tree reaches below the pass manager, and agrees with folded stacks.
g++ -E "$programs/containers.cc" -o containers.ii
profile --report=tree --folded=folded -- "$(g++ -print-prog-name=cc1plus)" -quiet -fpreprocessed -O2 containers.ii -o /dev/null
is_short
near 'the parser' "$(share_of ' c_common_parse_file( |$)')" "$(share folded ';c_common_parse_file(;|$)')" 0.1
near 'the passes on functions' "$(share_of ' cgraph_node::expand( |$)')" "$(share folded ';cgraph_node::expand(;|$)')" 0.1
profile --report=tree --focus=execute_one_pass -- "$(g++ -print-prog-name=cc1plus)" -quiet -fpreprocessed -O2 containers.ii -o /dev/null
is_short
between 'the rows below the pass manager' "$(sed -n '/ execute_one_pass/,$p' out | grep -c '%.* + ')" 10 60

# The user's lines, not those of the headers.
compile headers headers.cc
line() { echo "headers.cc:$(grep -n "// $1\$" "$programs/headers.cc" | cut -d : -f 1) "; }
lines_are_known() {
  near SORT "$(share_of "$(line SORT).* std::sort ")" 50 5
  near FIND "$(share_of "$(line FIND)")" 33 5
  near SUM "$(share_of "$(line SUM)")" 16.5 4
  lacks out 'stl_[a-z_]+\.h'
  is_short
}
profile --report=lines --pprof=lines.gz ./headers
lines_are_known
profile --annotate ./headers
lines_are_known
equal 'the first line of annotation' "$(head -n 1 out)" 'Hottest lines:'
equal 'the first function' "$(grep -m 1 -o '^Profile trace .*()' out)" 'Profile trace for function: use_containers()'
for option in --report=lines --annotate; do
  profile -i lines.gz $option --inlines
  between "the headers' own lines" "$(share_of ' stl_[a-z_]+\.h:[0-9]+ ')" 40 100
done
profile -i lines.gz --annotate='std::__introsort_loop*'
has out '^ +[0-9.]+% \| +[0-9]+ .*__'

# Lines are compared within one build, and functions between two.
profile --report=lines --baseline=lines.gz ./headers
has out "^ +[0-9.]+% +[-+]0\.0[0-9]+ +0\.[23][0-9]+ +0\.[23][0-9]+ .* $(line SORT)"
compile rebuilt headers.cc -O1
profile --report=lines --baseline=lines.gz ./rebuilt
has out '^ +[0-9.]+% +[-+]0\.0[0-9]+ +0\.[56][0-9]+ +0\.[56][0-9]+ .* \(all lines\) +use_containers \(rebuilt\)$'
rm headers
profile -i lines.gz --report=lines
lines_are_known

# Each function on a line has its own part of it.
printf '#define F(name, s) void name (void) { volatile int i; for (i = 0; i < s; i++); }
F (cheap, 20000000) F (dear, 80000000) int main (void) { cheap (); dear (); }\n' >macros.c
gcc -g macros.c -o macros
profile --report=lines --folded=folded ./macros
near 'the dearer function' "$(share_of ' macros\.c:2 +dear ')" "$(share folded ';dear$')" 0.1

# Who calls malloc below one function.
profile --pprof=malloc.gz --folded=folded --inlines ./rebuilt allocate
profile -i malloc.gz --focus=load --only=malloc --report=callers
is_short
for caller in reserve grow; do
  near "$caller" "$(share_of " $caller ")" \
    "$(calc "100 * $(samples_in folded ";load;$caller;allocate;malloc(;|\$)") / $(samples_in folded ';load;')")" 0.1
done
near 'reserve over grow' "$(calc "$(share_of ' reserve ') / $(share_of ' grow ')")" 2 1

# The programs and libraries of a build.
compile compiler known.c
compile libtools.so known.c -shared -fPIC
gcc -o linker ./libtools.so
printf '.PHONY: all\nall: %s\n\t@./linker 0.2\n%%.o:\n\t@./compiler 0.05\n' "$(seq -s ' ' -f %g.o 12)" >Makefile
MAKEFLAGS='' profile --report=processes,objects -- make -j2
is_short
near compilers "$(share_of ' compiler \(12 processes\) ')" 75 4
near 'the linker' "$(share_of '[0-9]  linker  +first ')" 25 4
near 'its library' "$(share_of ' libtools\.so ')" 25 4

# Threads that spin at a barrier all look busy.  They do so only with a CPU each.
[ "$(nproc)" -ge 2 ] || skip "one CPU"
compile unbalanced unbalanced.c -fopenmp
OMP_WAIT_POLICY=active profile --report=threads ./unbalanced
is_short
read -r -a tids <out
for i in 0 1; do
  within "the work of thread $i" "$(awk -v tid="${tids[i]}" '$1 ~ /%$/ && $4 == tid { print $3 }' out)" "0.$((2 * i + 1))" 12
done
has out "^Thread ${tids[1]} has most work: 1\.[45][0-9] times the mean of 2 such threads\.$"
