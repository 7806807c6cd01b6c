#!/bin/bash
# Under Open MPI, ranks share a folder and keep their input, signals and status.
# Copyright (C) 2026 The eu-stackprof authors.
# SPDX-License-Identifier: GPL-3.0-or-later

# shellcheck source=common.sh
. "$(dirname "$0")/common.sh"
need_perf
need mpirun mpicc gprof jq
export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_btl=self,vader \
  OMPI_MCA_odls_base_sigkill_timeout=0
launch=(mpirun --oversubscribe --bind-to none)

compile uneven uneven.c
status_is 0 "${launch[@]}" -n 8 "$stackprof" -q -o eight -- ./uneven 0.1 </dev/null
eight=$(stem eight uneven)
equal "ranks" "$(jq -sc 'map(.rank) | sort' "$eight".*json)" '[0,1,2,3,4,5,6,7]'
within "gprof's sum" "$(self_time "$eight" compute)" 0.8 10
profile --report=flat -i eight
near "our sum" "$(flat compute 3)" "$(self_time "$eight" compute)" 0.006

mpicc -O2 -g -DWITH_MPI "$programs/uneven.c" -o imbalance
status_is 0 "${launch[@]}" -n 2 "$stackprof" -q -o two -- ./imbalance </dev/null
profile --report=flat --only=compute -i two
read -r least _ greatest low high _ < <(grep -E ' compute \(imbalance\)$' out)
near "the imbalance" "$(calc "$greatest / $least")" 3 0.5
equal "the idlest and the busiest rank" "$low $high" '1 0'

# shellcheck disable=SC2016 # The inner shell expands it.
status_is 7 "${launch[@]}" -n 1 "$stackprof" -q -o one -- sh -c 'read -r word; echo "got $word"; exit 7' <<<hello
has out '^got hello$'

# A job that is told to end still leaves its files.
OMPI_MCA_odls_base_sigkill_timeout=2 "${launch[@]}" -n 2 "$stackprof" -q -o ended -- \
  sh -c './uneven 0.05; echo ready >>ready; exec sleep 60' </dev/null >out 2>err &
until [ "$(cat ready 2>/dev/null)" = $'ready\nready' ]; do
  kill -0 $! || fail "the job ended early"
  sleep 0.05
done
kill -TERM $!
wait $! && fail "the job's status is 0"
equal "ranks of the ended job" "$(jq -sc 'map(.rank) | sort' "$(stem ended uneven)".*json)" '[0,1]'
