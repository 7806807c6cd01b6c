# Tests of the exports, with the programs that read them.

shell_tests += \
  tests/export/build.sh \
  tests/export/flamegraph.sh \
  tests/export/foreign.sh \
  tests/export/gprofng.sh \
  tests/export/pprof.sh \
  tests/export/saved.sh

unit_tests += tests/unit/test_store
tests_unit_test_store_LDADD = $(unit_libraries)

EXTRA_DIST += tests/export/common.sh tests/export/browser.js \
  tests/export/flamegraph.js tests/export/foreign.txtpb tests/export/profile.proto
