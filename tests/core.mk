# Tests of sampling, unwinding, names and gmon files.

test_tools += tests/tools/oracle tests/tools/gmondump
tests_tools_oracle_SOURCES = tests/tools/oracle.c \
  tests/tools/recording.c tests/tools/recording.h
tests_tools_oracle_CPPFLAGS = $(AM_CPPFLAGS) -I$(top_srcdir)/tests
