#!/bin/bash
# The sections tree and callers, against known stacks.
# Copyright (C) 2026 The eu-stackprof authors.
# SPDX-License-Identifier: GPL-3.0-or-later

# shellcheck source=common.sh
. "$(dirname "$0")/common.sh"

start='_start;__libc_start_main;__libc_start_call_main;main'
stacks shop.gz <<END
400 $start;run;parse;lex
100 $start;run;parse
50 $start;run;parse;malloc
200 $start;run;eval;eval;eval;add
100 $start;run;eval;apply;eval;apply;eval;add
100 $start;run;eval;apply;malloc
30 $start;run;tidy
12 $start;run;log
4 $start;run;trace
4 _start
END
profile -i shop.gz --report=tree --min=2
rows_are 'the tree' <<'END'
 100.0%    1.000          0.4%  program
  99.6%    0.996                main
  99.6%    0.996                run
  55.0%    0.550  10.0%         + parse
  40.0%    0.400  40.0%         | + lex
   5.0%    0.050   5.0%         | + malloc
  40.0%    0.400                + eval [recursive]
  20.0%    0.200  20.0%         | + add
  20.0%    0.200                | + apply
  10.0%    0.100                |   + eval [recursive, through apply]
  10.0%    0.100  10.0%         |   | add
  10.0%    0.100  10.0%         |   + malloc
   3.0%    0.030   3.0%         + tidy
   1.6%    0.016                + (2 more)
END
profile -i shop.gz --report=callers --min=10
rows_are 'the callers' <<'END'
  40.0%    0.400         + lex (program)
  40.0%    0.400         | parse
  40.0%    0.400         | run
  40.0%    0.400         | main
  30.0%    0.300         + add (program)
  30.0%    0.300         | eval [recursive]
  20.0%    0.200         | + run
  20.0%    0.200         | | main
  10.0%    0.100         | + apply
  10.0%    0.100         |   eval [recursive]
  10.0%    0.100         |   run
  10.0%    0.100         |   main
  15.0%    0.150   5.0%  + malloc (program)
  10.0%    0.100         | apply
  10.0%    0.100         | eval
  10.0%    0.100         | run
  10.0%    0.100         | main
  10.0%    0.100         + parse (program)
  10.0%    0.100         | run
  10.0%    0.100         | main
   5.0%    0.050         + (4 more)
END

# --only and --exclude hide rows, and change no figure.
profile -i shop.gz --report=tree --only=malloc --exclude=parse
rows_are 'the way to malloc' <<'END'
 100.0%    1.000                program
  99.6%    0.996                + main
  99.6%    0.996                | run
  40.0%    0.400                | + eval [recursive]
  20.0%    0.200                | | + apply
  10.0%    0.100  10.0%         | | | + malloc
  10.0%    0.100                | | | + (1 more)
  20.0%    0.200                | | + (1 more)
  59.6%    0.596                | + (4 more)
   0.4%    0.004                + (1 more)
END
profile -i shop.gz --report=callers --only=eval
rows_are 'the callers of a recursive function' <<'END'
  40.0%    0.400         eval (program) [recursive]
  30.0%    0.300         + run
  30.0%    0.300         | main
  10.0%    0.100         + apply
  10.0%    0.100           eval [recursive]
  10.0%    0.100           run
  10.0%    0.100           main
END

# What the user asks about is not folded away.
stacks cycle.gz <<<'10 main;ping;pong;ping;pong;ping;aside;ping;pong;ping;work'
profile -i cycle.gz --report=tree
rows_are 'a cycle' <<'END'
 100.0%    0.010                program
 100.0%    0.010                main
 100.0%    0.010                ping
 100.0%    0.010                pong
 100.0%    0.010                ping [recursive, through pong]
 100.0%    0.010 100.0%         work
END
profile -i cycle.gz --report=tree --focus=aside
equal 'the share of the focus' "$(share_of '  aside')" 100
profile -i cycle.gz --report=callers --only=aside
equal 'the total of a function in a cycle' "$(share_of ' aside \(program')" 100

# Rust has start-up frames below a main of its own.
stacks rust.gz <<<"10 $start;std::rt::lang_start_internal;std::rt::lang_start::{{closure}};app::main"
profile -i rust.gz --report=tree
equal 'the rows of Rust' "$(awk '$1 ~ /%$/ { print $NF }' out | xargs)" 'program app::main'

# A long chain stays in its column, and is brief unless --min is given.
stacks chain.gz <<<"10 main;$(seq -s ';' -f link%g 200);work"
profile -i chain.gz --report=tree
rows_are 'a chain' <<'END'
 100.0%    0.010                program
 100.0%    0.010                main
 100.0%    0.010                ... 199 frames ...
 100.0%    0.010                link200
 100.0%    0.010 100.0%         work
END
profile -i chain.gz --report=tree --min=0
equal 'the links in one column' "$(grep -c '^ 100.0%    0.010                link' out)" 200

# Names that are too long keep their ends, and stay apart.
long=$(printf 'std::allocator<std::pair<int, long> >, %.0s' {1..9})
stacks names.gz <<END
50 main;std::sort<${long}ByName>
30 main;std::sort<${long}BySize>
10 main;$(printf 'a_long_module::%.0s' {1..20})own_name
6 main;twin#1
4 main;twin#2
END
profile -i names.gz --report=tree,callers
is_short
has out '^  50\.0% .*\+ std::sort<.*ByName.?$'
has out '^  30\.0% .*\+ std::sort<.*BySize.?$'
has out '^  10\.0% .*\+ \.\.::a_long_module::.*::own_name$'
equal 'the names of namesakes' "$(sed -n '/^Callers/q; s/.*+ twin/twin/p' out | sort -u | wc -l)" 2
printf '5 main;a\033[2Jb\n' | stacks escape.gz
profile -i escape.gz --report=tree,callers,lines,threads
lacks out $'\033'

# Random stacks, with recursion: the default fits, the parts add up, and each edge is a real call.
for seed in 1 2 3; do
  awk -v x=$seed 'function draw(n) { x = (x * 75 + 74) % 65537; return x % n }
    BEGIN { for (i = 0; i < 2000; i++) { s = "main"; f = 0
      for (d = draw(12); d >= 0; d--) s = s ";f" (f = (3 * f + draw(1 + draw(4))) % 23)
      print 1 + draw(3), s } }' >random
  stacks random.gz <random
  for section in tree callers processes,threads,objects,tree,callers,lines; do
    profile -i random.gz --report=$section
    between "lines of $section" "$(wc -l <out)" 40 100
  done
  profile -i random.gz --report=tree --min=1
  near 'self, small and more' "$(awk '$1 ~ /%$/ { sum += /more\)$/ ? $1 : substr($0, 17, 7) + substr($0, 24, 7) }
    END { print sum }' out)" 100 1.5
  for section in tree callers; do
    profile -i random.gz --report=$section --min=0
    awk -v section=$section '
      NR == FNR { n = split($2, f, ";"); for (i = 1; i < n; i++) calls[f[i], f[i + 1]]; next }
      $1 ~ /%$/ && match($0, / (main|f[0-9]+)/) {
        column = RSTART; name = substr($0, column + 1, RLENGTH - 1); is_branch = substr($0, column - 1, 1) == "+"
        above = last[column - 2 * is_branch]; last[column] = name; edges++
        if (above != "" && !(section == "tree" ? (above, name) in calls : (name, above) in calls)) {
          print "invented:", above, name; exit 1 } }
      END { if (edges < 100) exit 1 }' random out || fail "an edge of $section is no call"
  done
done

# With a baseline, paths are paired by their names.
stacks before.gz <<END
100 $start;run;parse;lex
300 $start;run;eval;add
200 $start;run;gone
END
profile -i shop.gz --baseline=before.gz --report=tree,callers
has out '^  40\.0% +\+0\.300 +0\.100 +0\.400 +more +\| \+ lex$'
has out '^  30\.0% +\+0\.000 +0\.300 +0\.300 +~noise +\+ add \(program\)$'
has out '^   0\.0% +-0\.200 +0\.200 +0\.000 +less +\+ gone$'
has out '^  15\.0% +\+0\.150 +0\.000 +0\.150 +more +\+ malloc \(program\)$'

# Any metric will do.
stacks waits.gz -w <<END
100 main;work
300 main;lock;[blocked: futex]
END
profile -i waits.gz --report=tree
equal 'the wall time of a wait' "$(share_of 'blocked: futex')" 75
profile -i waits.gz --report=callers --metric=wait
equal 'its share of the waits' "$(share_of ' lock')" 100
profile -i waits.gz --report=tree --metric=cpu
lacks out blocked

# gprof's sections sum their small rows only if asked.
profile -i shop.gz --report=flat,graph
lacks out 'see --min'
profile -i shop.gz --min=4
has out '^ +5\.00 +1\.000 +0\.050  \(4 more; see --min\)$'
has out '^ +0\.046 +0\.000 +4\.6% +\(3 more; see --min\)$'
lacks out tidy
profile -i shop.gz --baseline=before.gz --min=4
has out '^ +\+0\.050 +0\.000 +0\.050 .*\(4 more; see --min\)$'
status_is 64 "$stackprof" -i shop.gz --min=101
has err "bad value '101' for --min"
