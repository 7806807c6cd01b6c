#!/bin/bash
# Names of other languages are shown as their source has them, and C's as they are.
# Copyright (C) 2026 The eu-stackprof authors.
# SPDX-License-Identifier: GPL-3.0-or-later

# shellcheck source=common.sh
. "$(dirname "$0")/common.sh"

compile marked mangled.c -DMARKS -fno-ipa-icf
profile --folded=folded --pprof=saved.gz --symbol-order=order --report=flat ./marked
for name in work::churn app.work.churn app.Work.churn Work.churn work.churn uv__run camlCase__run_2 ush; do
  has folded ";main;${name//./\\.} "
done
has out ' work\.churn#2( |$)'
gzip -dc saved.gz >saved
for name in __work_MOD_churn _D3app4work5churnFiZv camlWork__churn_81 work__churn__2; do
  has order "^$name\$"
  has saved "$name"
done

# chooses SYMSPEC NAME
chooses() {
  profile -i saved.gz --report=flat --only="$1"
  grep -F -- " $2" out || fail "'$1' does not choose $2"
  lacks out uv__run
}
chooses work::churn work::churn
chooses '__work_MOD_*' work::churn
chooses Work.churn Work.churn
chooses camlWork__churn_81 Work.churn
chooses 'work.churn#2' 'work.churn#2'
chooses app::Work::churn app.Work.churn

compile unmarked mangled.c -fno-ipa-icf
# With no signals to be queued, no timer can be created.
(
  ulimit -i 0
  profile --folded=folded ./unmarked
)
has folded ';main;app\.work\.churn '
has folded ';main;_QPush '
has folded ';main;work__churn '
has folded ';main;camlWork__churn_81 '

if part Ada need gnatmake; then
  cp "$programs/hot.adb" .
  gnatmake -q -O1 -g hot.adb
  profile --inlines --folded=folded ./hot
  between Ada "$(share folded ';main;hot;hot\.work\.churn;hot\.work\.step$')" 50 100
fi
