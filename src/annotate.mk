# Annotated source and assembly.

libstackprof_a_SOURCES += \
  src/binary/disasm.c src/binary/disasm.h \
  src/binary/disasm_x86.c src/binary/disasm_x86.h \
  src/binary/mnemonic.c src/binary/mnemonic.h \
  src/binary/relocate.c src/binary/relocate.h \
  src/binary/vmlinux.c src/binary/vmlinux.h \
  src/output/annotate/annotate.c src/output/annotate/annotate.h \
  src/output/annotate/choice.c src/output/annotate/choice.h \
  src/output/annotate/listing.c src/output/annotate/listing.h \
  src/output/annotate/loops.c src/output/annotate/loops.h \
  src/output/annotate/page.c src/output/annotate/page.h \
  src/output/annotate/print_assembly.c src/output/annotate/print_assembly.h \
  src/output/annotate/print_source.c src/output/annotate/print_source.h \
  src/output/annotate/source.c src/output/annotate/source.h \
  src/output/annotate/subject.c src/output/annotate/subject.h
