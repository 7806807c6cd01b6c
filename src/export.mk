# Exports to other tools.

libstackprof_a_SOURCES += \
  src/input/pprof.c \
  src/input/pprof.h \
  src/output/flamegraph.c \
  src/output/flamegraph.h \
  src/output/pprof.c \
  src/output/pprof.h \
  src/output/gprofng.c \
  src/output/gprofng.h \
  src/output/symbol_order.c \
  src/output/symbol_order.h \
  src/output/llvm_profile.c \
  src/output/llvm_profile.h
