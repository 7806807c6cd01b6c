# The program.  All but main goes into an archive that the tests link too.

bin_PROGRAMS = eu-stackprof
eu_stackprof_SOURCES = src/cli/main.c

noinst_LIBRARIES = libstackprof.a
libstackprof_a_SOURCES = \
  src/analysis/arc_stacks.c src/analysis/arc_stacks.h \
  src/analysis/callers.c src/analysis/callers.h \
  src/analysis/calltree.c src/analysis/calltree.h \
  src/analysis/charges.c src/analysis/charges.h \
  src/analysis/difference.c src/analysis/difference.h \
  src/analysis/favourites.c src/analysis/favourites.h \
  src/analysis/flat.c src/analysis/flat.h \
  src/analysis/graph.c src/analysis/graph.h \
  src/analysis/groups.c src/analysis/groups.h \
  src/analysis/hottest.c src/analysis/hottest.h \
  src/analysis/leaders.c src/analysis/leaders.h \
  src/analysis/outline.c src/analysis/outline.h \
  src/analysis/paths.c src/analysis/paths.h \
  src/analysis/propagate.c src/analysis/propagate.h \
  src/analysis/ranking.c src/analysis/ranking.h \
  src/analysis/self.c src/analysis/self.h \
  src/analysis/spread.c src/analysis/spread.h \
  src/analysis/startup.c src/analysis/startup.h \
  src/analysis/threads.c src/analysis/threads.h \
  src/annotate/annotate.c \
  src/annotate/choice.c src/annotate/choice.h \
  src/annotate/headers.c src/annotate/headers.h \
  src/annotate/hotlines.c src/annotate/hotlines.h \
  src/annotate/listing.c src/annotate/listing.h \
  src/annotate/loops.c src/annotate/loops.h \
  src/annotate/opening.c src/annotate/opening.h \
  src/annotate/page.c src/annotate/page.h \
  src/annotate/print_assembly.c src/annotate/print_assembly.h \
  src/annotate/print_source.c src/annotate/print_source.h \
  src/annotate/quote.c src/annotate/quote.h \
  src/annotate/source.c src/annotate/source.h \
  src/annotate/subject.c src/annotate/subject.h \
  src/arch/aarch64.c \
  src/arch/aarch64_effect.c \
  src/arch/arch.c src/arch/arch.h \
  src/arch/capstone.c src/arch/capstone.h \
  src/arch/effect.h \
  src/arch/effects.c src/arch/effects.h \
  src/arch/mnemonic.c src/arch/mnemonic.h \
  src/arch/syscalls.c src/arch/syscalls.h \
  src/arch/x86.c \
  src/arch/x86_decode.c src/arch/x86_decode.h \
  src/arch/x86_effect.c \
  src/arch/x86_frame.c src/arch/x86_frame.h \
  src/bpf/fetcher.c src/bpf/fetcher.h \
  src/bpf/gate.c src/bpf/gate.h \
  src/bpf/loader.c src/bpf/loader.h \
  src/bpf/obstacle.c src/bpf/obstacle.h \
  src/cfi/cfi.c src/cfi/cfi.h \
  src/cfi/fde.c src/cfi/fde.h \
  src/cfi/row.c src/cfi/row.h \
  src/cli/answer.c src/cli/answer.h \
  src/cli/argument.c src/cli/argument.h \
  src/cli/digest.c src/cli/digest.h \
  src/cli/live.c src/cli/live.h \
  src/cli/next.c src/cli/next.h \
  src/cli/notices.c src/cli/notices.h \
  src/cli/options.c src/cli/options.h \
  src/cli/options_output.c src/cli/options_output.h \
  src/cli/outputs.c src/cli/outputs.h \
  src/cli/overlap.c src/cli/overlap.h \
  src/cli/plan.c src/cli/plan.h \
  src/cli/recount.c src/cli/recount.h \
  src/cli/results.c src/cli/results.h \
  src/cli/selection.c src/cli/selection.h \
  src/cli/signals.c src/cli/signals.h \
  src/cli/tables.c src/cli/tables.h \
  src/cli/watch.c src/cli/watch.h \
  src/collect/account.c src/collect/account.h \
  src/collect/cause.c src/collect/cause.h \
  src/collect/charge.c src/collect/charge.h \
  src/collect/collect.c src/collect/collect.h \
  src/collect/deal.c src/collect/deal.h \
  src/collect/deep.c src/collect/deep.h \
  src/collect/fetched.c src/collect/fetched.h \
  src/collect/interim.c src/collect/interim.h \
  src/collect/jit.c src/collect/jit.h \
  src/collect/ledger.c src/collect/ledger.h \
  src/collect/locate.c src/collect/locate.h \
  src/collect/preview.c src/collect/preview.h \
  src/collect/python.c src/collect/python.h \
  src/collect/sample.c src/collect/sample.h \
  src/collect/state.h \
  src/collect/timeline.c src/collect/timeline.h \
  src/collect/timeline_state.h \
  src/collect/timesheet.c src/collect/timesheet.h \
  src/collect/trace.c src/collect/trace.h \
  src/elf/demangle.c src/elf/demangle.h \
  src/elf/dwarfcheck.c src/elf/dwarfcheck.h \
  src/elf/dwarffile.c src/elf/dwarffile.h \
  src/elf/elffile.c src/elf/elffile.h \
  src/elf/exports.c src/elf/exports.h \
  src/elf/flow.c src/elf/flow.h \
  src/elf/golang.c src/elf/golang.h \
  src/elf/gomodule.c src/elf/gomodule.h \
  src/elf/image.c src/elf/image.h \
  src/elf/linerows.c src/elf/linerows.h \
  src/elf/linetable.c src/elf/linetable.h \
  src/elf/loaded.c src/elf/loaded.h \
  src/elf/mangling.c src/elf/mangling.h \
  src/elf/plt.c src/elf/plt.h \
  src/elf/relocate.c src/elf/relocate.h \
  src/elf/schemes.c src/elf/schemes.h \
  src/elf/spans.c src/elf/spans.h \
  src/elf/splitfile.c src/elf/splitfile.h \
  src/elf/splitunit.c src/elf/splitunit.h \
  src/elf/srclines.c src/elf/srclines.h \
  src/elf/symtab.c src/elf/symtab.h \
  src/elf/unitcopy.c src/elf/unitcopy.h \
  src/event/abi.h \
  src/event/decode.c src/event/decode.h \
  src/event/event.h \
  src/event/order.c src/event/order.h \
  src/format/firefox.c \
  src/format/folded.c \
  src/format/foreign.c src/format/foreign.h \
  src/format/gmon/counts.c src/format/gmon/counts.h \
  src/format/gmon/coverage.c src/format/gmon/coverage.h \
  src/format/gmon/elfutils.c src/format/gmon/elfutils.h \
  src/format/gmon/encode.c src/format/gmon/encode.h \
  src/format/gmon/exe.c src/format/gmon/exe.h \
  src/format/gmon/folder.c \
  src/format/gmon/metadata.c src/format/gmon/metadata.h \
  src/format/gmon/name.c src/format/gmon/name.h \
  src/format/gmon/read.c src/format/gmon/read.h \
  src/format/gmon/records.c src/format/gmon/records.h \
  src/format/gmon/sidecar.c src/format/gmon/sidecar.h \
  src/format/gmon/syms.c src/format/gmon/syms.h \
  src/format/gprofng/experiment.c src/format/gprofng/experiment.h \
  src/format/gprofng/gprofng.c \
  src/format/llvm_profile.c \
  src/format/load.c src/format/load.h \
  src/format/pprof/code.c \
  src/format/pprof/moments.c \
  src/format/pprof/prune.c \
  src/format/pprof/read.c src/format/pprof/read.h \
  src/format/pprof/reader.c src/format/pprof/reader.h \
  src/format/pprof/samples.c \
  src/format/pprof/schema.h \
  src/format/pprof/stream.c src/format/pprof/stream.h \
  src/format/pprof/write.c \
  src/format/symbol_order.c \
  src/input/locate.c src/input/locate.h \
  src/input/repeats.c src/input/repeats.h \
  src/input/sum.c src/input/sum.h \
  src/output/destination.c src/output/destination.h \
  src/output/filterspec.c src/output/filterspec.h \
  src/output/json.c src/output/json.h \
  src/output/labels.c src/output/labels.h \
  src/output/layout.c src/output/layout.h \
  src/output/near.c src/output/near.h \
  src/output/output.h \
  src/output/program.c src/output/program.h \
  src/output/sheet.c src/output/sheet.h \
  src/output/symspec.c src/output/symspec.h \
  src/output/taskspec.c src/output/taskspec.h \
  src/page/flamegraph.c \
  src/page/tracks.c src/page/tracks.h \
  src/perf/attr.c src/perf/attr.h \
  src/perf/control.c \
  src/perf/explain.c src/perf/explain.h \
  src/perf/launch.c src/perf/launch.h \
  src/perf/libpfm.c src/perf/libpfm.h \
  src/perf/priority.c src/perf/priority.h \
  src/perf/probe.c src/perf/probe.h \
  src/perf/procfs.c src/perf/procfs.h \
  src/perf/request.h \
  src/perf/runqueue.c src/perf/runqueue.h \
  src/perf/sampler.c src/perf/sampler.h \
  src/perf/spec.c src/perf/spec.h \
  src/perf/tracepoint.c src/perf/tracepoint.h \
  src/perf/unclone.c src/perf/unclone.h \
  src/profile/carry.c src/profile/carry.h \
  src/profile/copy.c src/profile/copy.h \
  src/profile/elide.c src/profile/elide.h \
  src/profile/figure.h \
  src/profile/filter.c src/profile/filter.h \
  src/profile/metric.c src/profile/metric.h \
  src/profile/moment.c src/profile/moment.h \
  src/profile/profile.c src/profile/profile.h \
  src/profile/python.c src/profile/python.h \
  src/profile/rank.c src/profile/rank.h \
  src/profile/select.c src/profile/select.h \
  src/profile/series.c src/profile/series.h \
  src/profile/split.c src/profile/split.h \
  src/profile/stacks.c \
  src/profile/state.c src/profile/state.h \
  src/profile/times.c src/profile/times.h \
  src/profile/unwind_end.h \
  src/profile/window.c src/profile/window.h \
  src/record/diagnose.c src/record/diagnose.h \
  src/record/diagnose_frames.c src/record/diagnose_frames.h \
  src/record/diagnose_wall.c src/record/diagnose_wall.h \
  src/record/findings.c src/record/findings.h \
  src/record/metrics.c src/record/metrics.h \
  src/record/prober.c src/record/prober.h \
  src/record/recent.c src/record/recent.h \
  src/record/recorder.c src/record/recorder.h \
  src/record/run.h \
  src/record/setup.c src/record/setup.h \
  src/record/spell.c src/record/spell.h \
  src/record/state.h \
  src/record/tally.c src/record/tally.h \
  src/record/target.c src/record/target.h \
  src/report/code.c src/report/code.h \
  src/report/compare.c src/report/compare.h \
  src/report/pairing.c src/report/pairing.h \
  src/report/print_flat.c src/report/print_flat.h \
  src/report/print_graph.c src/report/print_graph.h \
  src/report/print_lines.c src/report/print_lines.h \
  src/report/print_objects.c src/report/print_objects.h \
  src/report/print_tasks.c src/report/print_tasks.h \
  src/report/print_tree.c src/report/print_tree.h \
  src/report/pruning.c src/report/pruning.h \
  src/report/ranks.c src/report/ranks.h \
  src/report/report.c \
  src/report/roster.c src/report/roster.h \
  src/report/section.c src/report/section.h \
  src/report/table.c src/report/table.h \
  src/report/view.c src/report/view.h \
  src/runtime/cpython.c src/runtime/cpython.h \
  src/runtime/cpython_code.c src/runtime/cpython_code.h \
  src/runtime/cpython_join.c src/runtime/cpython_join.h \
  src/runtime/cpython_lines.c src/runtime/cpython_lines.h \
  src/runtime/cpython_probe.c src/runtime/cpython_probe.h \
  src/runtime/cpython_trampolines.c src/runtime/cpython_trampolines.h \
  src/runtime/cpython_versions.c src/runtime/cpython_versions.h \
  src/runtime/hotspot.c src/runtime/hotspot.h \
  src/runtime/jitcode.c src/runtime/jitcode.h \
  src/runtime/jitdump.c src/runtime/jitdump.h \
  src/runtime/leftovers.c src/runtime/leftovers.h \
  src/runtime/perfmap.c src/runtime/perfmap.h \
  src/runtime/prepare.c src/runtime/prepare.h \
  src/runtime/runtimes.c src/runtime/runtimes.h \
  src/store/access.c src/store/access.h \
  src/store/binaries.c src/store/binaries.h \
  src/store/binary.c src/store/binary.h \
  src/store/debugfile.c src/store/debugfile.h \
  src/store/debuginfod.c src/store/debuginfod.h \
  src/store/debugsearch.c src/store/debugsearch.h \
  src/store/disasm.c src/store/disasm.h \
  src/store/dwo.c src/store/dwo.h \
  src/store/extent.c src/store/extent.h \
  src/store/inode.c src/store/inode.h \
  src/store/kallsyms.c src/store/kallsyms.h \
  src/store/lines.c src/store/lines.h \
  src/store/pool.c src/store/pool.h \
  src/store/root.c src/store/root.h \
  src/store/symbols.c src/store/symbols.h \
  src/store/vmlinux.c src/store/vmlinux.h \
  src/store/zip.c src/store/zip.h \
  src/symbolize/mirror.c src/symbolize/mirror.h \
  src/symbolize/symbolize.c src/symbolize/symbolize.h \
  src/top/board.c src/top/board.h \
  src/top/capture.c src/top/capture.h \
  src/top/draw.c src/top/draw.h \
  src/top/pane.c src/top/pane.h \
  src/top/state.h \
  src/top/terminal.c src/top/terminal.h \
  src/top/top.c src/top/top.h \
  src/track/maps.c src/track/maps.h \
  src/track/moved.c src/track/moved.h \
  src/track/tracker.c src/track/tracker.h \
  src/unwind/callee.c src/unwind/callee.h \
  src/unwind/callsite.c src/unwind/callsite.h \
  src/unwind/chain.c src/unwind/chain.h \
  src/unwind/derive/blocks.c src/unwind/derive/blocks.h \
  src/unwind/derive/code.c src/unwind/derive/code.h \
  src/unwind/derive/derive.c src/unwind/derive/derive.h \
  src/unwind/derive/entries.c src/unwind/derive/entries.h \
  src/unwind/derive/machine.c src/unwind/derive/machine.h \
  src/unwind/derive/paths.c src/unwind/derive/paths.h \
  src/unwind/derive/survey.c src/unwind/derive/survey.h \
  src/unwind/fiber.c src/unwind/fiber.h \
  src/unwind/goroutine.c src/unwind/goroutine.h \
  src/unwind/guess.c src/unwind/guess.h \
  src/unwind/hint.h \
  src/unwind/recover.c src/unwind/recover.h \
  src/unwind/rule.c src/unwind/rule.h \
  src/unwind/rulecache.c src/unwind/rulecache.h \
  src/unwind/scout.c src/unwind/scout.h \
  src/unwind/sigframe.c src/unwind/sigframe.h \
  src/unwind/state.h \
  src/unwind/step.c src/unwind/step.h \
  src/unwind/uncopied.c src/unwind/uncopied.h \
  src/unwind/unwind.c src/unwind/unwind.h \
  src/unwind/walk.c src/unwind/walk.h \
  src/util/alloc.c src/util/alloc.h \
  src/util/atomic_file.c src/util/atomic_file.h \
  src/util/buffer.c src/util/buffer.h \
  src/util/clock.h \
  src/util/cursor.c src/util/cursor.h \
  src/util/deadline.c src/util/deadline.h \
  src/util/failure.c src/util/failure.h \
  src/util/file.c src/util/file.h \
  src/util/gzip.c src/util/gzip.h \
  src/util/hash.c src/util/hash.h \
  src/util/intern.c src/util/intern.h \
  src/util/log.c src/util/log.h \
  src/util/map.c src/util/map.h \
  src/util/procmaps.c src/util/procmaps.h \
  src/util/progress.c src/util/progress.h \
  src/util/protobuf.c src/util/protobuf.h \
  src/util/sort.c src/util/sort.h \
  src/util/system.h \
  src/util/text.c src/util/text.h \
  src/util/text_safe.c src/util/text_safe.h \
  src/util/vector.h

# Turn the file $$bytes into the target, the contents of a C array, by POSIX tools alone.
embed = od -A n -v -t u1 $$bytes >$@.od && sed 's/ *\([0-9][0-9]*\)/\1,/g' $@.od >$@.new \
  && rm $$bytes $@.od && mv $@.new $@

# Loops need the types that come with -g.
bpf_sources = src/bpf/fetch.bpf.c src/bpf/maps.h src/event/fetch.h \
  src/runtime/cpython_layout.h src/runtime/cpython_walk.h
EXTRA_DIST += $(bpf_sources)
if HAVE_BPF
fetch.bpf.inc: $(bpf_sources)
	$(AM_V_GEN)$(BPF_CC) $(BPF_CFLAGS) -O2 -g -Wall -Wextra $(WERROR) -I$(top_srcdir)/src \
	    -fdebug-prefix-map=$(top_srcdir)=. -fdebug-compilation-dir=. \
	    -c $(top_srcdir)/src/bpf/fetch.bpf.c -o $@.o \
	  && bytes=$@.o && $(embed)

src/bpf/loader.$(OBJEXT): fetch.bpf.inc
BUILT_SOURCES += fetch.bpf.inc
CLEANFILES += fetch.bpf.inc
endif

# The flame graph's page is put together in one file.
page_dir = $(top_srcdir)/src/page
page_scripts = \
  $(page_dir)/tools.js $(page_dir)/data.js $(page_dir)/moments.js $(page_dir)/run.js \
  $(page_dir)/stacks.js $(page_dir)/frame.js $(page_dir)/functions.js \
  $(page_dir)/threads.js $(page_dir)/state.js $(page_dir)/model.js \
  $(page_dir)/words.js $(page_dir)/comparison.js $(page_dir)/colours.js \
  $(page_dir)/search.js $(page_dir)/matches.js $(page_dir)/tip.js $(page_dir)/list.js \
  $(page_dir)/graph.js $(page_dir)/cursor.js $(page_dir)/table.js \
  $(page_dir)/chart.js $(page_dir)/tracks.js $(page_dir)/timeline.js \
  $(page_dir)/summary.js $(page_dir)/page.js

flamegraph_page.inc: $(page_dir)/page.html $(page_dir)/page.css $(page_scripts)
	$(AM_V_GEN)cat $(page_scripts) >$@.js \
	  && sed -e '/^<style>$$/r $(page_dir)/page.css' -e '/^<script>$$/r $@.js' \
	    $(page_dir)/page.html >$@.html \
	  && bytes=$@.html && $(embed) && rm $@.js

src/page/flamegraph.$(OBJEXT): flamegraph_page.inc
BUILT_SOURCES += flamegraph_page.inc
CLEANFILES += flamegraph_page.inc
EXTRA_DIST += $(page_dir)/page.html $(page_dir)/page.css $(page_scripts)

# The system calls that the kernel's headers know: ours, and on x86 those of i386.
syscall_macros = $(CC) $(CPPFLAGS) -E -dM -x c -
syscalls.inc:
	$(AM_V_GEN){ echo '#include <sys/syscall.h>' | $(syscall_macros) \
	    | sed -n -e '/__NR_syscalls /d' \
	      -e 's/^#define __NR_\([a-z0-9_]*\) .*/{ false, __NR_\1, "\1" },/p'; \
	  echo '#include <asm/unistd_32.h>' | $(syscall_macros) 2>/dev/null \
	    | sed -n 's/^#define __NR_\([a-z0-9_]*\) \([0-9]*\)$$/{ true, \2, "\1" },/p'; \
	} | LC_ALL=C sort >$@.new && test -s $@.new && mv $@.new $@

src/arch/syscalls.$(OBJEXT): syscalls.inc
BUILT_SOURCES += syscalls.inc
CLEANFILES += syscalls.inc
