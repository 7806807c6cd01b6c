# Tests of saved profiles and reports.

shell_tests += \
  tests/report/baseline.sh \
  tests/report/gprof.sh \
  tests/report/layouts.sh \
  tests/report/mpi.sh \
  tests/report/processes.sh \
  tests/report/refusals.sh \
  tests/report/stacks.sh \
  tests/report/symbols.sh

EXTRA_DIST += tests/report/common.sh
