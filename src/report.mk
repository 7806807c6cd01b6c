# The profile model, gmon files, saved profiles and reports.

libstackprof_a_SOURCES += \
  src/input/counts.c \
  src/input/counts.h \
  src/input/gmon.c \
  src/input/gmon.h \
  src/input/input.c \
  src/input/input.h \
  src/input/locate.c \
  src/input/locate.h \
  src/input/records.c \
  src/input/records.h \
  src/input/sidecar.c \
  src/input/sidecar.h \
  src/input/sum.c \
  src/input/sum.h \
  src/output/gmon/encode.c \
  src/output/gmon/encode.h \
  src/output/gmon/exe.c \
  src/output/gmon/exe.h \
  src/output/gmon/folder.c \
  src/output/gmon/folder.h \
  src/output/gmon/metadata.c \
  src/output/gmon/metadata.h \
  src/output/report/report.c \
  src/output/report/report.h \
  src/output/symspec.c \
  src/output/symspec.h \
  src/profile/copy.c \
  src/profile/copy.h \
  src/profile/flat.c \
  src/profile/flat.h \
  src/profile/gmon_name.c \
  src/profile/gmon_name.h \
  src/profile/profile.c \
  src/profile/profile.h \
  src/profile/rank.c \
  src/profile/rank.h \
  src/profile/split.c \
  src/profile/split.h \
  src/profile/tree.c
