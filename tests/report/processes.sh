#!/bin/bash
# Processes and ranks are kept apart, and compared.
# Copyright (C) 2026 The eu-stackprof authors.
# SPDX-License-Identifier: GPL-3.0-or-later

# shellcheck source=common.sh
. "$(dirname "$0")/common.sh"
need_perf
need gprof jq
unset "${!OMPI_@}" "${!PMI@}" SLURM_PROCID

compile uneven uneven.c
id=$(build_id uneven)

# spread NUMBER FUNCTION COLUMN: a figure in that table over ranks.
spread() {
  awk -v table="$1" -v name="$2" -v column="$3" '/ over [0-9]+ ranks/ { part++ }
    part == table && $6 == name { print $column; exit }' out
}

profile --per-process -o apart --pprof=apart.pb --report=flat -- sh -c './uneven 0.3 & ./uneven 0.1; wait'
equal "sections" "$(grep -cE '^=== process [0-9]+ \(uneven\)' out)" 2
near "the first section" "$(flat compute 3)" 0.3 0.04
cp out live
profile --per-process --report=flat -i apart.pb
cmp out live
equal "files" "$(echo "apart/gmon.$id".pid-*.out | wc -w)" 2
[ ! -e "apart/gmon.$id.out" ] || fail "the samples are there twice"
near "gprof's sum" "$(self_time "apart/gmon.$id" compute)" 0.4 0.05
pid=$(awk '/^=== process/ { print $3; exit }' live)
equal "pid and rank" "$(jq -c '[.pid, .rank]' "apart/gmon.$id.pid-$pid.json")" "[$pid,null]"
profile --per-process --report=flat -i apart
has out "^=== process $pid:"
near "the first section, read back" "$(flat compute 3)" 0.3 0.04
lacks out 'Not counted: .* samples taken'
profile --report=flat -i "apart/gmon.$id.pid-$pid.out"
near "the part that one file lacks" "$(sed -n 's/^Not counted: \(.*\)% of the samples.*/\1/p' out)" 25 8
profile -i apart -o apart --force
equal "files after --force" "$(echo "apart/gmon.$id".*out)" "apart/gmon.$id.out"
profile --per-process --report=flat -i apart
has err 'do not tell processes apart'

# Rank 7 never computes, and rank 10 most.
SLURM_PROCID=0 profile -o job --pprof=0.pb -- ./uneven 0.1
PMI_RANK=7 SLURM_PROCID=0 profile -o job --pprof=7.pb -- ./uneven 0 0.05
OMPI_COMM_WORLD_RANK=10 profile -o job --pprof=10.pb -- ./uneven 0.2
equal "ranks" "$(jq -sc 'map(.rank) | sort' "job/gmon.$id".*json)" '[0,7,10]'
for inputs in job '0.pb 7.pb 10.pb'; do
  # shellcheck disable=SC2086 # They are several words.
  profile --report=flat -i $inputs
  equal "least, low and high" "$(spread 1 compute 1) $(spread 1 compute 4) $(spread 1 compute 5)" '0.000 7 10'
  near "mean" "$(spread 1 compute 2)" 0.1 0.02
  near "greatest" "$(spread 1 compute 3)" 0.2 0.03
done
near "least total of main" "$(spread 2 main 1)" 0.05 0.02
profile --report=flat --per-process -i job
equal "sections of ranks" "$(awk '/^=== rank/ { print $3 }' out | paste -s -d ' ')" '0: 7: 10:'
profile --report=flat -i "job/gmon.$id.out" "job/gmon.$id.2.out"
has out 'over 2 ranks'
near "least of a subset" "$(spread 1 compute 1)" 0.1 0.02

# Ranks on different hosts may have one pid.
mkdir hosts
for number in '' .2; do
  for extension in out json; do cp "job/gmon.$id$number.$extension" "hosts/gmon.$id.pid-5$number.$extension"; done
done
profile -i hosts --per-process --force -o copied
equal "ranks with one pid" "$(jq -sc 'map(.rank) | sort' "copied/gmon.$id".pid-5.*json)" '[0,10]'

PMI_RANK=1 profile -o job --force -- ./uneven 0.01
has err "ranks that share 'job' replace each other"

for number in $(seq 20); do touch "job/gmon.$id.$number.json"; done
PMI_RANK=5000 profile -o job -- ./uneven 0.01
equal "a rank in a crowd" "$(jq .rank "job/gmon.$id.5001.json")" 5000

# A run that keeps its files current copies a deleted program once.
cp uneven fleeting
"$stackprof" -q --force --interval=0.1 -o current -- sh -c \
  './fleeting 0.05; rm fleeting; until [ -e enough ]; do sleep 0.02; done' &
until [ -f "current/gmon.$id.exe" ] && [ ! -L "current/gmon.$id.exe" ]; do
  kill -0 $! || fail "the run ended early"
  sleep 0.02
done
ln "current/gmon.$id.exe" first
touch enough
wait $!
[ first -ef "current/gmon.$id.exe" ] || fail "the program was copied again"
