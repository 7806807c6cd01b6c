dnl Copyright (C) 2026 The eu-stackprof authors.
dnl SPDX-License-Identifier: GPL-3.0-or-later

AC_PREREQ([2.69])
AC_INIT([eu-stackprof], [0.1])
AC_CONFIG_SRCDIR([src/cli/main.c])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_MACRO_DIRS([m4])
AC_CONFIG_HEADERS([config.h])
AM_INIT_AUTOMAKE([1.15 foreign subdir-objects tar-ustar -Wall -Wno-portability])
AM_SILENT_RULES([yes])

AC_USE_SYSTEM_EXTENSIONS
AC_SYS_LARGEFILE
AC_PROG_CC
AM_PROG_AR
AC_PROG_RANLIB
AM_GNU_GETTEXT([external])
AM_GNU_GETTEXT_VERSION([0.19.8])

dnl NEED(HEADER, LIBRARY, FUNCTION, DEBIAN PACKAGE, FEDORA PACKAGE)
dnl All that is missing is named at once.  Without LIBRARY, nothing is linked.
missing_debian=
missing_fedora=
AC_DEFUN([NEED], [
  found=yes
  AC_CHECK_HEADER([$1], [], [found=no])
  m4_ifval([$2], [AC_SEARCH_LIBS([$3], [$2], [], [found=no])])
  AS_IF([test $found = no], [
    missing_debian="$missing_debian $4"
    missing_fedora="$missing_fedora $5"])])

NEED([zlib.h], [z], [crc32], [zlib1g-dev], [zlib-devel])
NEED([libdeflate.h], [deflate], [libdeflate_zlib_decompress_ex], [libdeflate-dev], [libdeflate-devel])
NEED([lzma.h], [lzma], [lzma_code], [liblzma-dev], [xz-devel])
NEED([zstd.h], [zstd], [ZSTD_decompress], [libzstd-dev], [libzstd-devel])
NEED([gelf.h], [elf], [elf_compress], [libelf-dev], [elfutils-libelf-devel])
NEED([elfutils/libdwfl.h], [dw], [dwfl_frame_reg], [libdw-dev], [elfutils-devel])
NEED([perfmon/pfmlib.h], [], [], [libpfm4-dev], [libpfm-devel])
dnl That function came with JSON_C_TO_STRING_NOSLASHESCAPE, in 0.13.
NEED([json-c/json.h], [json-c], [json_object_equal], [libjson-c-dev], [json-c-devel])
NEED([curses.h], [], [], [libncurses-dev], [ncurses-devel])
NEED([xxhash.h], [], [], [libxxhash-dev], [xxhash-devel])
AC_SEARCH_LIBS([dlopen], [dl])
AC_SEARCH_LIBS([pthread_atfork], [pthread])
AC_SEARCH_LIBS([openpty], [util])
AC_SEARCH_LIBS([sqrt], [m])
AC_SEARCH_LIBS([timer_create], [rt])
AS_IF([test -n "$missing_debian"], [AC_MSG_ERROR([some libraries are missing, or elfutils is older than 0.188, or json-c than 0.13.
  On Debian: apt-get install$missing_debian
  On Fedora: dnf install$missing_fedora])])

AC_CHECK_MEMBERS([struct perf_event_attr.build_id], [], [], [#include <linux/perf_event.h>])

demangler=no
AC_SEARCH_LIBS([rust_demangle_callback], [iberty],
  [AC_CHECK_HEADERS([libiberty/demangle.h demangle.h], [demangler=yes; break], [],
		    [#define HAVE_DECL_BASENAME 1])])
AS_IF([test $demangler = no],
  [AC_MSG_WARN([C++ and Rust names will stay mangled; install libiberty-dev (Fedora: binutils-devel)])])

AC_CHECK_HEADERS([capstone/capstone.h], [],
  [AC_MSG_WARN([there will be no disassembly, and fewer stacks through code without CFI; install libcapstone-dev (Fedora: capstone-devel)])])

dnl The BPF program takes the kernel's headers from where $CC finds them.
AC_ARG_WITH([bpf], [AS_HELP_STRING([--with-bpf],
  [read Python frames and deep stacks, with libbpf and clang @<:@default: if found@:>@])])
AC_ARG_VAR([BPF_CC], [the clang that compiles the BPF program])
have_bpf=no
AS_IF([test "$with_bpf" != no], [
  AC_CHECK_PROGS([BPF_CC], [clang], [false])
  AC_CHECK_DECL([__x86_64__], [bpf_arch=x86], [AC_CHECK_DECL([__AARCH64EL__], [bpf_arch=arm64])])
  bpf_includes=$($CC $CPPFLAGS -v -E -x c /dev/null 2>&1 |
    sed -n '/^#include <...>/,/^End/ s/^ \(.*\)/-idirafter \1/p' | tr '\n' ' ')
  AC_SUBST([BPF_CFLAGS], ["-target bpfel -D__TARGET_ARCH_$bpf_arch -nostdlibinc $bpf_includes"])
  AC_MSG_CHECKING([whether the BPF program can be built])
  AS_IF([test -n "$bpf_arch" && $BPF_CC $BPF_CFLAGS -c -x c -o /dev/null - 2>&AS_MESSAGE_LOG_FD <<END
#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>
#include <bpf/libbpf_version.h>
char is_recent@<:@LIBBPF_MAJOR_VERSION == 1 ? sizeof bpf_loop : -1@:>@;
END
], [have_bpf=yes])
  AC_MSG_RESULT([$have_bpf])
  bpf_cure="on x86-64 or aarch64, install clang and version 1 of libbpf-dev (Fedora: libbpf-devel)"
  AS_IF([test $have_bpf = yes], [AC_DEFINE([HAVE_BPF], [1], [Define if the BPF program is built.])],
    [test "$with_bpf" = yes], [AC_MSG_ERROR([the BPF program cannot be built; $bpf_cure])],
    [AC_MSG_WARN([samples will lack Python frames and stacks past 64 KiB; $bpf_cure])])])
AM_CONDITIONAL([HAVE_BPF], [test $have_bpf = yes])

AC_CHECK_LIB([cmocka], [_cmocka_run_group_tests], [have_cmocka=yes], [have_cmocka=no])
AM_CONDITIONAL([HAVE_CMOCKA], [test $have_cmocka = yes])
AS_IF([test $have_cmocka = no],
  [AC_MSG_NOTICE([make check will leave out the unit tests; install libcmocka-dev (Fedora: libcmocka-devel)])])

AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [make compiler warnings fatal])])
AC_ARG_ENABLE([sanitizers], [AS_HELP_STRING([--enable-sanitizers], [build with ASan and UBSan])])

CHECKED_CFLAGS=
saved_CFLAGS=$CFLAGS
for flag in -std=gnu11 -Wall -Wextra -Wshadow -Wformat=2 -Wmissing-prototypes \
  -Wstrict-prototypes -Wold-style-definition -Wwrite-strings -Wvla -Wundef \
  -Wlogical-op -Wduplicated-cond -Wnull-dereference -Wimplicit-fallthrough=5 \
  -Wtrampolines -Wuse-after-free=3 -Wstack-usage=262144 -Wconversion \
  -Wno-sign-conversion -Wcast-align=strict; do
  AC_MSG_CHECKING([whether $CC accepts $flag])
  CFLAGS="$saved_CFLAGS -Werror $flag"
  AC_COMPILE_IFELSE([AC_LANG_SOURCE([extern int probe;])],
    [CHECKED_CFLAGS="$CHECKED_CFLAGS $flag"; AC_MSG_RESULT([yes])], [AC_MSG_RESULT([no])])
done

dnl Fortifying needs optimisation, and must not fight a distribution's level.
AC_MSG_CHECKING([whether to fortify])
CFLAGS="$saved_CFLAGS -Werror"
AC_COMPILE_IFELSE([AC_LANG_SOURCE([[
#ifdef _FORTIFY_SOURCE
#error chosen already
#endif
#define _FORTIFY_SOURCE 3
#include <string.h>]])], [fortify=yes], [fortify=no])
AC_MSG_RESULT([$fortify])
CFLAGS=$saved_CFLAGS

AM_CONDITIONAL([SANITIZERS], [test "$enable_sanitizers" = yes])
AS_IF([test "$enable_sanitizers" = yes],
  [CHECKED_CFLAGS="$CHECKED_CFLAGS -fsanitize=address,undefined -fno-sanitize-recover=all"],
  [test $fortify = yes], [CHECKED_CFLAGS="$CHECKED_CFLAGS -D_FORTIFY_SOURCE=3"])
AS_IF([test "$enable_werror" = yes], [WERROR=-Werror])
AC_SUBST([WERROR])
CHECKED_CFLAGS="$CHECKED_CFLAGS $WERROR"
AC_SUBST([CHECKED_CFLAGS])

AC_CONFIG_FILES([Makefile po/Makefile.in])
AC_OUTPUT
