# Tests of sampling, unwinding, names and gmon files.

test_tools += tests/tools/oracle tests/tools/gmondump tests/tools/rules
tests_tools_oracle_SOURCES = tests/tools/oracle.c \
  tests/tools/recording.c tests/tools/recording.h
tests_tools_oracle_CPPFLAGS = $(AM_CPPFLAGS) -I$(top_srcdir)/tests

shell_tests += \
  tests/core/account.sh \
  tests/core/addresses.sh \
  tests/core/binaries.sh \
  tests/core/debuginfo.sh \
  tests/core/events.sh \
  tests/core/faults.sh \
  tests/core/folder.sh \
  tests/core/hostile.sh \
  tests/core/interval.sh \
  tests/core/kernel.sh \
  tests/core/languages.sh \
  tests/core/mistakes.sh \
  tests/core/oracle.sh \
  tests/core/processes.sh \
  tests/core/real.sh \
  tests/core/rules.sh \
  tests/core/seconds.sh \
  tests/core/stacks.sh \
  tests/core/system.sh \
  tests/core/usage.sh \
  tests/core/vanishing.sh
EXTRA_DIST += tests/core/common.sh

unit_tests += tests/unit/test_rings
tests_unit_test_rings_LDADD = $(unit_libraries)
unit_tests += tests/unit/test_tables
tests_unit_test_tables_LDADD = $(unit_libraries)
unit_tests += tests/unit/test_script
tests_unit_test_script_LDADD = $(unit_libraries)
unit_tests += tests/unit/test_names
tests_unit_test_names_LDADD = $(unit_libraries)
EXTRA_DIST += tests/unit/check.h
