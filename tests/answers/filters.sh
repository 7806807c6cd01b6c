#!/bin/bash
# --task, --focus and --ignore, and the sections on tasks, against known stacks.
# Copyright (C) 2026 The eu-stackprof authors.
# SPDX-License-Identifier: GPL-3.0-or-later

# shellcheck source=common.sh
. "$(dirname "$0")/common.sh"

stacks farm.gz -w <<END
400 10/10/server/server main;accept;parse
200 10/11/server/worker start;handle;parse
100 10/12/server/worker start;handle;sys_write
150 20/20/server/server main;flush
100 30/30/a_very_long_nam/a_very_long_nam main;[truncated];parse
50 30/30/a_very_long_nam/a_very_long_nam [truncated];lex
500 10/12/server/worker start;handle;[blocked: futex]
900 10/13/server/idle start;[blocked: poll]
END
cpu() { profile -i farm.gz --metric=cpu "$@"; }

cpu --report=processes
rows_are processes <<'END'
  70.0%    0.700    0.500    1.200      10  server           parse (86%)
  15.0%    0.150    0.000    0.150      20  server           flush (100%)
  15.0%    0.150    0.000    0.150      30  a_very_long_nam  parse (67%)
END
has out '^By name: server 85\.0%, a_very_long_nam 15\.0%\.$'
cpu --report=threads --min=12
rows_are threads <<'END'
  40.0%    0.400    0.000    0.400      10      10  server           parse (100%)
  20.0%    0.200    0.000    0.200      11      10  worker (server)  parse (100%)
  15.0%    0.150    0.000    0.150      20      20  server           flush (100%)
  15.0%    0.150    0.000    0.150      30      30  a_very_long_nam  parse (67%)
  10.0%    0.100    0.500    0.600                  (1 more; see --min)
END
cpu --report=objects
has out '^  90\.0% +0\.900 .* 100\.0%  program +/nowhere/$'
has out '^  10\.0% +0\.100 .* 10\.0%  \[kernel\.kallsyms\]$'
cpu --report=threads --task=worker
has out '^Thread 11 has most work: 1\.33 times the mean of 2 such threads\.$'

stacks java.gz <<<$'1 1/1/java/java launch\n99 1/2/java/java work'
profile -i java.gz --report=threads
lacks out 'most work'

# Many processes of one name are one row.
for pid in $(seq 20); do echo "10 $pid/$pid/cc1/cc1 main;compile"; done | sed '$a 200 main' | stacks build.gz
profile -i build.gz --report=processes
has out '^  50\.0% +0\.200 +- +cc1 \(20 processes\) '
profile -i build.gz --report=processes --min=0
equal 'the rows with --min=0' "$(grep -c '^   2\.5% .* cc1 ' out)" 20
profile -i build.gz --report=processes --task=cc1
equal 'the rows of all processes' "$(grep -c '^   5\.0% .* cc1 ' out)" 20

# Ids differ between runs, so tasks are paired by name.
stacks before.gz -w <<END
100 70/70/server/server main;accept;parse
200 70/71/server/worker start;handle;parse
400 70/72/server/worker start;handle;sys_write
END
cpu --baseline=before.gz --report=processes,threads,objects
has out '^  85\.0% +\+0\.150 +0\.700 +0\.850 +more  server$'
has out '^  10\.0% +-0\.300 +0\.400 +0\.100 +less  worker #2 \(server\)$'
has out '^  10\.0% +-0\.300 +0\.400 +0\.100 +less  \[kernel\.kallsyms\]$'
cpu --baseline=before.gz --report=tree --task=worker --focus=parse
has out '^In all: 0\.200 seconds before, 0\.200 after\.$'
cpu --baseline=before.gz --report=tree --task=11
has err 'nothing of the baseline is selected; give names'

# keeps SAMPLES OPTION...
keeps() {
  cpu --folded=- "${@:2}"
  equal "what ${*:2} keeps" "$(samples_in out ^)" "$1"
}
keeps 850 --task=server
keeps 300 --task='work*'
keeps 700 --task=10
keeps 400 --task=10/10
keeps 350 --task=11,20
keeps 350 --task=11 --task=20
keeps 350 --task=$'11\n20'
keeps 150 --task=a_very_long_name_indeed
keeps 700 --focus=parse
has err '^Selected: --focus=parse, with 70\.0% of all cpu-clock\. For 5\.0% of all that cannot be told'
keeps 850 --focus=parse --focus=flush
keeps 300 --ignore=parse
keeps 850 --ignore='[truncated]'
keeps 100 --focus='[kernel.kallsyms]'
keeps 200 --focus=parse --ignore=main
keeps 100 --focus=handle --task=server --time=0.5-0.6
has err '^Selected: 0\.500-0\.600 s of 2\.400 s, --task=server --focus=handle, with 10\.0% '
profile -i farm.gz --report=tree --focus='[blocked: fu*'
has out '^Selected: .* with 33\.3% of all wall\. '
equal 'the share of the wait' "$(share_of 'blocked: futex')" 100
profile -i farm.gz --report=threads --task=13
equal 'the share of an idle thread that is asked for' "$(share_of ' idle ')" 100

# Every output obeys, and a saved part says that it is one.
cpu --focus=handle --pprof=part.gz --flamegraph=page.html --firefox=firefox.json --report=flat
has out 'In all: 0\.300 seconds, 300 samples'
has page.html '"filter":"--focus=handle"'
profile -i part.gz --metric=cpu --folded=-
equal 'the saved part' "$(samples_in out ^)" 300
has err '^Selected: --focus=handle, with 30\.0% '

# says STATUS PATTERN OPTION...
says() {
  status_is "$1" "$stackprof" -i farm.gz "${@:3}"
  has err "$2"
}
says 0 "no function in the profile matches 'pasre'; near names: parse$" --focus=pasre
has err 'warning: nothing is selected$'
says 0 "no process or thread in the profile matches 'wroker'; near names: worker$" --task=wroker
says 0 'it is code, whose stacks --focus=flush selects' --task=flush
says 0 'nothing is selected, as no wall is left by all' --task=20 --focus=parse
says 1 'it is a process or thread, which --task=server selects' --only=server
says 1 'it is a process or thread, which --task=worker selects' --annotate=worker
says 0 'for all the functions of that file, give --ignore=program:' --ignore=program
keeps 1000 --focus=program:
says 64 '--task names nothing' --task=,
says 64 '--children goes with -p' --children

# gmon files have neither stacks nor tasks.
cp -R "$tests_dir/golden/inputs/08c8ca2/folder" "$tests_dir/golden/inputs/ranks" .
for option in --focus=main --task=shop --report={tree,callers,threads,processes}; do
  status_is 1 "$stackprof" -i folder "$option"
  has err 'gmon files.*; save the run with --pprof'
done
profile -i folder --report=objects,lines
near 'the objects of gmon files' "$(share_of '  (shop|libparts\.so) +/')" 100 0.1
profile -i ranks --report=processes --task=2
equal 'the ranks of one pid' "$(grep -cE '% .* 2  \?, rank [012] ' out)" 3

# Abbreviations that scripts may have stay what they were.
profile --mi --c /nowhere --version
