# Exports to other tools.

libstackprof_a_SOURCES += \
  src/input/pprof.c src/input/pprof.h \
  src/input/pprof_code.c \
  src/input/pprof_reader.c src/input/pprof_reader.h \
  src/input/pprof_samples.c \
  src/input/pprof_stream.c src/input/pprof_stream.h \
  src/output/flamegraph.c src/output/flamegraph.h \
  src/output/arc_stacks.c src/output/arc_stacks.h \
  src/output/experiment.c src/output/experiment.h \
  src/output/program.c src/output/program.h \
  src/output/gprofng.c src/output/gprofng.h \
  src/output/layout.c src/output/layout.h \
  src/output/llvm_profile.c src/output/llvm_profile.h \
  src/output/pprof.c src/output/pprof.h \
  src/output/symbol_order.c src/output/symbol_order.h \
  src/profile/pprof_schema.h \
  src/util/protobuf.c src/util/protobuf.h

# The flame graph's page is put together, and turned into the bytes of a C
# array, by POSIX tools alone.
page_dir = $(top_srcdir)/src/output/page
page_scripts = $(page_dir)/model.js $(page_dir)/legend.js \
  $(page_dir)/graph.js $(page_dir)/controls.js

flamegraph_page.inc: $(page_dir)/page.html $(page_dir)/page.css $(page_scripts)
	$(AM_V_GEN)cat $(page_scripts) >$@.js \
	  && sed -e '/^<style>$$/r $(page_dir)/page.css' -e '/^<script>$$/r $@.js' \
	    $(page_dir)/page.html >$@.html \
	  && od -A n -v -t u1 $@.html >$@.od \
	  && sed 's/ *\([0-9][0-9]*\)/\1,/g' $@.od >$@.new \
	  && rm $@.js $@.html $@.od && mv $@.new $@

src/output/flamegraph.$(OBJEXT): flamegraph_page.inc
BUILT_SOURCES += flamegraph_page.inc
CLEANFILES += flamegraph_page.inc
EXTRA_DIST += src/output/page/page.html src/output/page/page.css \
  src/output/page/model.js src/output/page/legend.js \
  src/output/page/graph.js src/output/page/controls.js
