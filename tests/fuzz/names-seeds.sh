#!/bin/bash
# Fill the folder $1 with linkage names of each scheme.
# Copyright (C) 2026 The eu-stackprof authors.
# SPDX-License-Identifier: GPL-3.0-or-later

set -eu
count=0
while read -r name; do
  count=$((count + 1))
  printf %s "$name" >"$1/seed-$count"
done <<'END'
_ZN4java4lang6String6charAtEJwi
_D3std5stdio4File17lockingTextWriterMFNfZSQBoQBnQBk17LockingTextWriter
_D3app__T1STiZQf3getMxFNkMKiZi
_DTi16_D3app1C5startMFDFZvZv
__work.impl_MOD_churn._omp_fn.0
_QMworkSimplFouterPinner
camlDune__exe__Main__$2b$2a_87
camlStdlib__List.fun_379
camlWork$go$$27_280
pk__inner__Oadd__2
pk__recordSO__tTKB.1
_ada_main___elabb
P$PAS$_$TA_$_GO$LONGINT$$LONGINT_$$_NEST$LONGINT$$LONGINT
END
