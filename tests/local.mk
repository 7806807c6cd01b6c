# Shell tests run the program as a user would; unit tests link its archive.
# .ci/guest runs those in tests/guest, and .ci/fuzz those in tests/fuzz.

TEST_EXTENSIONS = .sh
SH_LOG_COMPILER = $(top_srcdir)/tests/run
AM_TESTS_ENVIRONMENT = BUILD_DIR='$(abs_top_builddir)'; export BUILD_DIR;

shell_tests = \
  tests/core/account.sh \
  tests/core/beyond.sh \
  tests/core/binaries.sh \
  tests/core/causes.sh \
  tests/core/children.sh \
  tests/core/containers.sh \
  tests/core/debuginfo.sh \
  tests/core/deep.sh \
  tests/core/derived.sh \
  tests/core/dwarf.sh \
  tests/core/events.sh \
  tests/core/faults.sh \
  tests/core/folder.sh \
  tests/core/golang.sh \
  tests/core/hardware.sh \
  tests/core/harmless.sh \
  tests/core/hostile.sh \
  tests/core/inodes.sh \
  tests/core/interval.sh \
  tests/core/jitdump.sh \
  tests/core/kernel.sh \
  tests/core/labels.sh \
  tests/core/links.sh \
  tests/core/mangling.sh \
  tests/core/mappings.sh \
  tests/core/mistakes.sh \
  tests/core/oracle.sh \
  tests/core/outputs.sh \
  tests/core/paused.sh \
  tests/core/postgres.sh \
  tests/core/prepared.sh \
  tests/core/previews.sh \
  tests/core/processes.sh \
  tests/core/roots.sh \
  tests/core/rules.sh \
  tests/core/runtimes.sh \
  tests/core/several.sh \
  tests/core/stacks.sh \
  tests/core/system.sh \
  tests/core/usage.sh \
  tests/core/vanishing.sh \
  tests/core/waits.sh \
  tests/python/depth.sh \
  tests/python/lacks.sh \
  tests/python/layout.sh \
  tests/python/outputs.sh \
  tests/python/processes.sh \
  tests/python/versions.sh \
  tests/python/waits.sh \
  tests/report/baseline.sh \
  tests/report/elfutils.sh \
  tests/report/events.sh \
  tests/report/formats.sh \
  tests/report/gprof.sh \
  tests/report/layouts.sh \
  tests/report/mpi.sh \
  tests/report/processes.sh \
  tests/report/refusals.sh \
  tests/report/repeats.sh \
  tests/report/replacing.sh \
  tests/report/stacks.sh \
  tests/report/symbols.sh \
  tests/answers/endings.sh \
  tests/answers/filters.sh \
  tests/answers/questions.sh \
  tests/answers/top.sh \
  tests/answers/trees.sh \
  tests/annotate/kernel.sh \
  tests/annotate/listings.sh \
  tests/annotate/oracles.sh \
  tests/annotate/scopes.sh \
  tests/annotate/sources.sh \
  tests/annotate/units.sh \
  tests/export/binaries.sh \
  tests/export/build.sh \
  tests/export/firefox.sh \
  tests/export/flamegraph.sh \
  tests/export/foreign.sh \
  tests/export/gaps.sh \
  tests/export/gprofng.sh \
  tests/export/pprof.sh \
  tests/export/saved.sh \
  tests/export/times.sh \
  tests/export/units.sh \
  tests/export/waits.sh \
  tests/golden/outputs.sh \
  tests/golden/stored.sh \
  tests/system/completion.sh \
  tests/system/german.sh \
  tests/system/helpers.sh \
  tests/system/unit.sh

# These take long to judge the accuracy of code that others run too, so sanitizers have no use for them.
accuracy_tests = \
  tests/core/addresses.sh \
  tests/core/languages.sh \
  tests/core/phases.sh \
  tests/core/real.sh \
  tests/core/seconds.sh \
  tests/annotate/answers.sh

unit_tests = \
  tests/unit/test_findings \
  tests/unit/test_metrics \
  tests/unit/test_names \
  tests/unit/test_rings \
  tests/unit/test_runqueue \
  tests/unit/test_script \
  tests/unit/test_store \
  tests/unit/test_tables \
  tests/unit/test_timeline \
  tests/unit/test_times \
  tests/unit/test_unicode \
  tests/unit/test_window
unit_libraries = $(LDADD) -lcmocka
tests_unit_test_findings_LDADD = $(unit_libraries)
tests_unit_test_metrics_LDADD = $(unit_libraries)
tests_unit_test_names_LDADD = $(unit_libraries)
tests_unit_test_rings_LDADD = $(unit_libraries)
tests_unit_test_runqueue_LDADD = $(unit_libraries)
tests_unit_test_script_LDADD = $(unit_libraries)
tests_unit_test_store_LDADD = $(unit_libraries)
tests_unit_test_tables_LDADD = $(unit_libraries)
tests_unit_test_timeline_LDADD = $(unit_libraries)
tests_unit_test_times_LDADD = $(unit_libraries)
tests_unit_test_unicode_LDADD = $(unit_libraries)
tests_unit_test_window_LDADD = $(unit_libraries)

check_PROGRAMS = \
  tests/annotate/scripted \
  tests/golden/replay \
  tests/tools/cpython \
  tests/tools/derived \
  tests/tools/gmondump \
  tests/tools/hidden \
  tests/tools/oracle \
  tests/tools/previews \
  tests/tools/rules \
  tests/tools/scenario
tests_tools_oracle_SOURCES = tests/tools/oracle.c \
  tests/tools/recording.c tests/tools/recording.h
tests_tools_oracle_CPPFLAGS = $(AM_CPPFLAGS) -I$(top_srcdir)/tests
tests_tools_hidden_SOURCES = tests/tools/hidden.c \
  tests/tools/recording.c tests/tools/recording.h
tests_tools_hidden_CPPFLAGS = $(tests_tools_oracle_CPPFLAGS)
tests_tools_previews_SOURCES = tests/tools/previews.c \
  tests/tools/recording.c tests/tools/recording.h
tests_tools_previews_CPPFLAGS = $(tests_tools_oracle_CPPFLAGS)
tests_golden_replay_SOURCES = tests/golden/replay.c \
  tests/tools/recording.c tests/tools/recording.h
tests_golden_replay_CPPFLAGS = $(tests_tools_oracle_CPPFLAGS)

if !SANITIZERS
shell_tests += $(accuracy_tests)
endif

TESTS = $(shell_tests)
if HAVE_CMOCKA
check_PROGRAMS += $(unit_tests)
TESTS += $(unit_tests)
endif

EXTRA_DIST += $(shell_tests) $(accuracy_tests) \
  tests/annotate/common.sh \
  tests/answers/common.sh \
  tests/core/common.sh \
  tests/export/browser.js \
  tests/export/common.sh \
  tests/export/firefox.js \
  tests/export/flamegraph.js \
  tests/export/foreign.txtpb \
  tests/export/profile.proto \
  tests/export/searching.js \
  tests/export/selecting.js \
  tests/export/shop.tsv \
  tests/fuzz \
  tests/golden/common.sh \
  tests/golden/expected \
  tests/golden/inputs \
  tests/guest \
  tests/lib.sh \
  tests/run \
  tests/packages \
  tests/packages-all \
  tests/programs \
  tests/python/common.sh \
  tests/report/common.sh \
  tests/summary \
  tests/system/installed.sh \
  tests/unit/check.h tests/unit/formats.h
