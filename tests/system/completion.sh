#!/bin/bash
# Bash completion offers every option of --help, and fitting values.
# Copyright (C) 2026 The eu-stackprof authors.
# SPDX-License-Identifier: GPL-3.0-or-later

# shellcheck source=../lib.sh
. "$(dirname "$0")/../lib.sh"
library=/usr/share/bash-completion/bash_completion
[ -r $library ] || skip "no bash-completion"

# offers ARGUMENTS: what Tab offers at their end, sorted, on one line.
offers() (
  set +eu +o pipefail
  # shellcheck source=/dev/null
  . $library && . "$tests_dir/../data/completions/eu-stackprof"
  PATH=$(dirname "$stackprof"):$PATH
  COMP_LINE="eu-stackprof $1"
  COMP_POINT=${#COMP_LINE}
  read -r -a COMP_WORDS < <(sed -E 's/[=:]+/ & /g' <<<"$COMP_LINE")
  if [[ $COMP_LINE == *' ' ]]; then COMP_WORDS+=(''); fi
  COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
  _eu_stackprof eu-stackprof 2>/dev/null
  printf '%s\n' "${COMPREPLY[@]}" | sort -u | xargs
)
completes() { equal "the completion of '$1'" "[$(offers "$1")]" "[$2]"; }

# --usage is laid out in another way than the --help that the script reads.
ARGP_HELP_FMT=rmargin=10000 "$stackprof" --usage >usage
completes -- "$(grep -oE -- '\[--[a-z][a-z-]*=?' usage | tr -d '[' | sort -u | xargs)"
between options "$(offers -- | wc -w)" 40 200

mkdir zone
touch zebra
grep -oE -- '--[a-z-]+=[A-Z]+' usage >with-values
for kind in FILE DIR METHOD; do has with-values "=$kind"; done
while IFS='=' read -r option value; do
  case $option=$value in
  --cgroup=*) ;;
  *=FILE | *=PATH) completes "$option=z" 'zebra zone' ;;
  *=DIR*) completes "$option z" zone ;;
  *=METHOD | *=MODE | *=NAME)
    [ -n "$(offers "$option=")" ] || fail "no choices for $option"
    for choice in $(offers "$option="); do profile "$option=$choice" --version; done
    ;;
  esac
done <with-values

completes --hist --hist-split=
completes '-G ' 'even flex none'
completes '-qgG f' flex
completes --report=flat,g flat,graph
completes --report=t 'threads tree'
[[ " $(offers --task=) " == *" $(cat /proc/$$/comm) "* ]] || fail "our name is not offered"
completes '-e page-f' page-faults
completes '-e perf::PERF_COUNT_SW_CPU_C' PERF_COUNT_SW_CPU_CLOCK
[[ " $(offers '-p 1,') " == *" 1,$$ "* ]] || fail "our pid is not offered"
completes '-F ' ''
completes '-i zone z' 'zebra zone'
completes '-i zone zebra --unw' --unwinder=

# After the options comes a command, with its own completion.
for start in '' '-- ' '-o zone ' '--folded=x -e a:u ' '--report '; do
  completes "${start}eu-stackpro" eu-stackprof
  completes "${start}cd z" zone
done
