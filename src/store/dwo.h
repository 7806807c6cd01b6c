/* Where the split DWARF of a binary is looked for.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef STORE_DWO_H
#define STORE_DWO_H 1

#include "elf/srclines.h"

/* These serve a struct srclines_owner whose CONTEXT is a struct binary.  */

extern void dwo_list (void *context, const char *folder, const char *name,
		      struct srclines_paths *paths);

/* PATH is taken as a process that mapped the binary saw it.  For a file from under
   another root, ours stands in only within the debug folders and beside the file as
   we see it.  */
extern int dwo_open (void *context, const char *path);

#endif
