# The program.  All but main goes into an archive that the tests link too.

bin_PROGRAMS = eu-stackprof
eu_stackprof_SOURCES = src/cli/main.c

noinst_LIBRARIES = libstackprof.a
libstackprof_a_SOURCES = \
  src/arch/aarch64.c \
  src/arch/arch.c src/arch/arch.h \
  src/arch/x86.c \
  src/binary/access.c src/binary/access.h \
  src/binary/binaries.c src/binary/binaries.h \
  src/binary/binary.c src/binary/binary.h \
  src/binary/cfi.c src/binary/cfi.h \
  src/binary/debugfile.c src/binary/debugfile.h \
  src/binary/debuginfod.c src/binary/debuginfod.h \
  src/binary/demangle.c src/binary/demangle.h \
  src/binary/dwarffile.c src/binary/dwarffile.h \
  src/binary/elffile.c src/binary/elffile.h \
  src/binary/fde.c src/binary/fde.h \
  src/binary/golang.c src/binary/golang.h \
  src/binary/image.c src/binary/image.h \
  src/binary/kallsyms.c src/binary/kallsyms.h \
  src/binary/lines.c src/binary/lines.h \
  src/binary/object.c src/binary/object.h \
  src/binary/perfmap.c src/binary/perfmap.h \
  src/binary/plt.c src/binary/plt.h \
  src/binary/pool.c src/binary/pool.h \
  src/binary/row.c src/binary/row.h \
  src/binary/symbols.c src/binary/symbols.h \
  src/binary/symtab.c src/binary/symtab.h \
  src/cli/argument.c src/cli/argument.h \
  src/cli/options.c src/cli/options.h \
  src/cli/options_output.c src/cli/options_output.h \
  src/cli/results.c src/cli/results.h \
  src/cli/session.c src/cli/session.h \
  src/cli/signals.c src/cli/signals.h \
  src/cli/snapshot.c src/cli/snapshot.h \
  src/cli/summary.c src/cli/summary.h \
  src/cli/tables.c src/cli/tables.h \
  src/cli/target.c src/cli/target.h \
  src/collect/account.c src/collect/account.h \
  src/collect/collect.c src/collect/collect.h \
  src/collect/jit.c src/collect/jit.h \
  src/collect/sample.c src/collect/sample.h \
  src/collect/trace.c src/collect/trace.h \
  src/event/abi.h \
  src/event/decode.c src/event/decode.h \
  src/event/event.h \
  src/event/order.c src/event/order.h \
  src/output/calltree.c src/output/calltree.h \
  src/output/destination.c src/output/destination.h \
  src/output/folded.c src/output/folded.h \
  src/output/output.h \
  src/output/symbolize.c src/output/symbolize.h \
  src/output/table.c src/output/table.h \
  src/perf/explain.c src/perf/explain.h \
  src/perf/launch.c src/perf/launch.h \
  src/perf/procfs.c src/perf/procfs.h \
  src/perf/sampler.c src/perf/sampler.h \
  src/perf/spec.c src/perf/spec.h \
  src/track/maps.c src/track/maps.h \
  src/track/tracker.c src/track/tracker.h \
  src/unwind/guess.c src/unwind/guess.h \
  src/unwind/rule.c src/unwind/rule.h \
  src/unwind/state.h \
  src/unwind/step.c src/unwind/step.h \
  src/unwind/unwind.c src/unwind/unwind.h \
  src/util/alloc.c src/util/alloc.h \
  src/util/buffer.c src/util/buffer.h \
  src/util/clock.h \
  src/util/cursor.c src/util/cursor.h \
  src/util/draft.c src/util/draft.h \
  src/util/failure.c src/util/failure.h \
  src/util/file.c src/util/file.h \
  src/util/hash.c src/util/hash.h \
  src/util/i18n.h \
  src/util/intern.c src/util/intern.h \
  src/util/log.c src/util/log.h \
  src/util/map.c src/util/map.h \
  src/util/sort.c src/util/sort.h \
  src/util/text.c src/util/text.h \
  src/util/vector.c src/util/vector.h

include src/report.mk
include src/annotate.mk
include src/export.mk
