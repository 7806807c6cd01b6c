# Copyright (C) 2026 The eu-stackprof authors.
# SPDX-License-Identifier: GPL-3.0-or-later

SUBDIRS = . po
ACLOCAL_AMFLAGS = -I m4
ARFLAGS = cr

AM_CPPFLAGS = -I$(top_srcdir)/src -DLOCALEDIR='"$(localedir)"'
AM_CFLAGS = $(CHECKED_CFLAGS)
LDADD = libstackprof.a $(LIBINTL)

dist_man_MANS = doc/eu-stackprof.1
dist_doc_DATA = doc/architecture.md doc/flamegraph.png doc/formats.md doc/guide.md doc/recipes.md doc/troubleshooting.md \
  doc/performance.md
EXTRA_DIST = README.md setup
CLEANFILES =
BUILT_SOURCES =

include src/local.mk
include data/local.mk
include tests/local.mk
include bench/local.mk
