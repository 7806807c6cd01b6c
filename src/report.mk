# The profile model, gmon files, saved profiles and reports.

libstackprof_a_SOURCES += \
  src/profile/flat.c \
  src/profile/flat.h \
  src/profile/profile.c \
  src/profile/profile.h \
  src/profile/rank.c \
  src/profile/rank.h \
  src/profile/tree.c \
  src/output/symspec.c \
  src/output/symspec.h \
  src/output/gmon/encode.c \
  src/output/gmon/encode.h \
  src/output/gmon/exe.c \
  src/output/gmon/exe.h \
  src/output/gmon/folder.c \
  src/output/gmon/folder.h \
  src/output/gmon/metadata.c \
  src/output/gmon/metadata.h \
  src/input/input.c \
  src/input/input.h \
  src/output/report/report.c \
  src/output/report/report.h
