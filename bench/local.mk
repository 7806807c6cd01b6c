# A benchmark, not a test: it prints figures and judges nothing.

EXTRA_PROGRAMS = bench/hours bench/measure bench/discard bench/replay
bench_measure_LDADD =
bench_hours_SOURCES = bench/hours.c tests/tools/recording.c tests/tools/recording.h
bench_hours_CPPFLAGS = $(bench_replay_CPPFLAGS)
bench_replay_SOURCES = bench/replay.c tests/tools/recording.c tests/tools/recording.h
bench_replay_CPPFLAGS = $(AM_CPPFLAGS) -I$(top_srcdir)/tests

# The floor must not pay for loading our libraries.
bench_discard_LDFLAGS = -Wl,--as-needed

BENCH_PARTS = total cost whole switches wall python scale stacks dwarf report answers annotate \
  export times

bench: all $(EXTRA_PROGRAMS) tests/tools/scenario
	@for part in $(BENCH_PARTS); do \
	  echo "== $$part"; \
	  BUILD_DIR='$(abs_top_builddir)' bash "$(abs_top_srcdir)/bench/$$part.sh" || exit; \
	done
.PHONY: bench

CLEANFILES += $(EXTRA_PROGRAMS)
EXTRA_DIST += bench/lib.sh bench/rivals.sh bench/workloads.sh bench/against.sh bench/soak.sh \
  bench/arena.c bench/job.py bench/page.js bench/loop.c bench/steps.c bench/steps.h \
  $(BENCH_PARTS:%=bench/%.sh)
