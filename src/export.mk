# Exports to other tools.

libstackprof_a_SOURCES += \
  src/input/pprof.c src/input/pprof.h \
  src/input/pprof_code.c \
  src/input/pprof_reader.c src/input/pprof_reader.h \
  src/input/pprof_samples.c \
  src/input/pprof_stream.c src/input/pprof_stream.h \
  src/output/flamegraph.c src/output/flamegraph.h \
  src/output/gprofng.c src/output/gprofng.h \
  src/output/layout.c src/output/layout.h \
  src/output/llvm_profile.c src/output/llvm_profile.h \
  src/output/pprof.c src/output/pprof.h \
  src/output/symbol_order.c src/output/symbol_order.h \
  src/profile/pprof_schema.h \
  src/util/protobuf.c src/util/protobuf.h
