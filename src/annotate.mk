# Annotated source and assembly.

libstackprof_a_SOURCES += \
  src/binary/disasm.c src/binary/disasm.h \
  src/binary/disasm_x86.c src/binary/disasm_x86.h \
  src/binary/mnemonic.c src/binary/mnemonic.h \
  src/output/annotate/annotate.c src/output/annotate/annotate.h
