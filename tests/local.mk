# Shell tests run the program as a user would; unit tests link its archive.

TEST_EXTENSIONS = .sh
SH_LOG_COMPILER = bash
AM_TESTS_ENVIRONMENT = BUILD_DIR='$(abs_top_builddir)'; export BUILD_DIR;

# Each part adds to these.
shell_tests =
unit_tests =
test_tools =
unit_libraries = $(LDADD) -lcmocka

include tests/core.mk
include tests/report.mk
include tests/annotate.mk
include tests/export.mk
include tests/system.mk

check_PROGRAMS = $(test_tools)
TESTS = $(shell_tests)
if HAVE_CMOCKA
check_PROGRAMS += $(unit_tests)
TESTS += $(unit_tests)
endif

EXTRA_DIST += $(shell_tests) tests/lib.sh tests/packages tests/programs tests/fuzz
