# Annotated source and assembly.

libstackprof_a_SOURCES += \
  src/output/annotate/annotate.c \
  src/output/annotate/annotate.h
