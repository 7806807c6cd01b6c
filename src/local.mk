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
  src/binary/disasm/disasm.c src/binary/disasm/disasm.h \
  src/binary/disasm/mnemonic.c src/binary/disasm/mnemonic.h \
  src/binary/disasm/x86.c src/binary/disasm/x86.h \
  src/binary/dwarffile.c src/binary/dwarffile.h \
  src/binary/elffile.c src/binary/elffile.h \
  src/binary/fde.c src/binary/fde.h \
  src/binary/golang.c src/binary/golang.h \
  src/binary/image.c src/binary/image.h \
  src/binary/kernel/kallsyms.c src/binary/kernel/kallsyms.h \
  src/binary/kernel/relocate.c src/binary/kernel/relocate.h \
  src/binary/kernel/vmlinux.c src/binary/kernel/vmlinux.h \
  src/binary/lines.c src/binary/lines.h \
  src/binary/object.c src/binary/object.h \
  src/binary/perfmap.c src/binary/perfmap.h \
  src/binary/plt.c src/binary/plt.h \
  src/binary/pool.c src/binary/pool.h \
  src/binary/row.c src/binary/row.h \
  src/binary/symbols.c src/binary/symbols.h \
  src/binary/symtab.c src/binary/symtab.h \
  src/cli/argument.c src/cli/argument.h \
  src/cli/force.c src/cli/force.h \
  src/cli/options.c src/cli/options.h \
  src/cli/options_output.c src/cli/options_output.h \
  src/cli/overlap.c src/cli/overlap.h \
  src/cli/results.c src/cli/results.h \
  src/cli/session.c src/cli/session.h \
  src/cli/signals.c src/cli/signals.h \
  src/cli/snapshot.c src/cli/snapshot.h \
  src/cli/summary.c src/cli/summary.h \
  src/cli/summary_code.c src/cli/summary_code.h \
  src/cli/tables.c src/cli/tables.h \
  src/cli/target.c src/cli/target.h \
  src/collect/account.c src/collect/account.h \
  src/collect/collect.c src/collect/collect.h \
  src/collect/jit.c src/collect/jit.h \
  src/collect/runtime.c src/collect/runtime.h \
  src/collect/sample.c src/collect/sample.h \
  src/collect/trace.c src/collect/trace.h \
  src/event/abi.h \
  src/event/decode.c src/event/decode.h \
  src/event/event.h \
  src/event/order.c src/event/order.h \
  src/input/counts.c src/input/counts.h \
  src/input/dialect.c src/input/dialect.h \
  src/input/foreign.c src/input/foreign.h \
  src/input/gmon.c src/input/gmon.h \
  src/input/input.c src/input/input.h \
  src/input/load_base.c src/input/load_base.h \
  src/input/locate.c src/input/locate.h \
  src/input/pprof/code.c \
  src/input/pprof/pprof.c src/input/pprof/pprof.h \
  src/input/pprof/prune.c \
  src/input/pprof/reader.c src/input/pprof/reader.h \
  src/input/pprof/samples.c \
  src/input/pprof/stream.c src/input/pprof/stream.h \
  src/input/records.c src/input/records.h \
  src/input/repeats.c src/input/repeats.h \
  src/input/sidecar.c src/input/sidecar.h \
  src/input/sum.c src/input/sum.h \
  src/output/annotate/annotate.c src/output/annotate/annotate.h \
  src/output/annotate/choice.c src/output/annotate/choice.h \
  src/output/annotate/listing.c src/output/annotate/listing.h \
  src/output/annotate/loops.c src/output/annotate/loops.h \
  src/output/annotate/page.c src/output/annotate/page.h \
  src/output/annotate/print_assembly.c src/output/annotate/print_assembly.h \
  src/output/annotate/print_source.c src/output/annotate/print_source.h \
  src/output/annotate/source.c src/output/annotate/source.h \
  src/output/annotate/subject.c src/output/annotate/subject.h \
  src/output/calltree.c src/output/calltree.h \
  src/output/destination.c src/output/destination.h \
  src/output/flamegraph/flamegraph.c src/output/flamegraph/flamegraph.h \
  src/output/folded.c src/output/folded.h \
  src/output/gmon/coverage.c src/output/gmon/coverage.h \
  src/output/gmon/encode.c src/output/gmon/encode.h \
  src/output/gmon/exe.c src/output/gmon/exe.h \
  src/output/gmon/folder.c src/output/gmon/folder.h \
  src/output/gmon/metadata.c src/output/gmon/metadata.h \
  src/output/gmon/syms.c src/output/gmon/syms.h \
  src/output/gprofng/arc_stacks.c src/output/gprofng/arc_stacks.h \
  src/output/gprofng/experiment.c src/output/gprofng/experiment.h \
  src/output/gprofng/gprofng.c src/output/gprofng/gprofng.h \
  src/output/layout.c src/output/layout.h \
  src/output/llvm_profile.c src/output/llvm_profile.h \
  src/output/output.h \
  src/output/pprof.c src/output/pprof.h \
  src/output/program.c src/output/program.h \
  src/output/report/code.c src/output/report/code.h \
  src/output/report/compare.c src/output/report/compare.h \
  src/output/report/graph.c src/output/report/graph.h \
  src/output/report/print_flat.c src/output/report/print_flat.h \
  src/output/report/print_graph.c src/output/report/print_graph.h \
  src/output/report/propagate.c src/output/report/propagate.h \
  src/output/report/ranks.c src/output/report/ranks.h \
  src/output/report/report.c src/output/report/report.h \
  src/output/report/sheet.c src/output/report/sheet.h \
  src/output/report/view.c src/output/report/view.h \
  src/output/symbol_order.c src/output/symbol_order.h \
  src/output/symbolize.c src/output/symbolize.h \
  src/output/symspec.c src/output/symspec.h \
  src/output/table.c src/output/table.h \
  src/output/trace_names.c src/output/trace_names.h \
  src/perf/attr.c src/perf/attr.h \
  src/perf/brood.c src/perf/brood.h \
  src/perf/explain.c src/perf/explain.h \
  src/perf/launch.c src/perf/launch.h \
  src/perf/libpfm.c src/perf/libpfm.h \
  src/perf/priority.c src/perf/priority.h \
  src/perf/procfs.c src/perf/procfs.h \
  src/perf/request.h \
  src/perf/runqueue.c src/perf/runqueue.h \
  src/perf/sampler.c src/perf/sampler.h \
  src/perf/spec.c src/perf/spec.h \
  src/profile/copy.c src/profile/copy.h \
  src/profile/flat.c src/profile/flat.h \
  src/profile/gmon_name.c src/profile/gmon_name.h \
  src/profile/metric.c src/profile/metric.h \
  src/profile/pprof_schema.h \
  src/profile/profile.c src/profile/profile.h \
  src/profile/rank.c src/profile/rank.h \
  src/profile/scale.c src/profile/scale.h \
  src/profile/split.c src/profile/split.h \
  src/profile/tree.c \
  src/track/maps.c src/track/maps.h \
  src/track/tracker.c src/track/tracker.h \
  src/unwind/callsite.c src/unwind/callsite.h \
  src/unwind/framepointer.c src/unwind/framepointer.h \
  src/unwind/guess.c src/unwind/guess.h \
  src/unwind/hint.h \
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
  src/util/percent.h \
  src/util/protobuf.c src/util/protobuf.h \
  src/util/sort.c src/util/sort.h \
  src/util/text.c src/util/text.h \
  src/util/vector.c src/util/vector.h

# The flame graph's page is put together, and turned into the bytes of a C
# array, by POSIX tools alone.
page_dir = $(top_srcdir)/src/output/flamegraph
page_scripts = $(page_dir)/model.js $(page_dir)/legend.js \
  $(page_dir)/graph.js $(page_dir)/controls.js

flamegraph_page.inc: $(page_dir)/page.html $(page_dir)/page.css $(page_scripts)
	$(AM_V_GEN)cat $(page_scripts) >$@.js \
	  && sed -e '/^<style>$$/r $(page_dir)/page.css' -e '/^<script>$$/r $@.js' \
	    $(page_dir)/page.html >$@.html \
	  && od -A n -v -t u1 $@.html >$@.od \
	  && sed 's/ *\([0-9][0-9]*\)/\1,/g' $@.od >$@.new \
	  && rm $@.js $@.html $@.od && mv $@.new $@

src/output/flamegraph/flamegraph.$(OBJEXT): flamegraph_page.inc
BUILT_SOURCES += flamegraph_page.inc
CLEANFILES += flamegraph_page.inc
EXTRA_DIST += $(page_dir)/page.html $(page_dir)/page.css $(page_scripts)
