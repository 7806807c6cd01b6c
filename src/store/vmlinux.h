/* Finding vmlinux and the files of modules.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef STORE_VMLINUX_H
#define STORE_VMLINUX_H 1

#include "profile/profile.h"
#include "store/binaries.h"

/* Set BINARIES and FOLDER, which are borrowed, and leave the rest zero.
   Release it with vmlinux_search_end.  */
struct vmlinux_search
{
  struct binaries *binaries;
  /* Where to look before the usual places, or NULL.  */
  const char *folder;

  /* The files that may be kernels or modules, in the places walked so far.  */
  VECTOR (char *) paths;
  size_t walked;
};

/* The files of the kernel or of one module.  They have the same addresses,
   are often one file, and belong to the table of binaries.  */
struct vmlinux
{
  /* With the code, and with DWARF.  Both are set, if need be to a file that
     lacks that.  */
  struct binary *code;
  struct binary *debug;
};

/* Find the files with the build-id of OBJECT, an OBJECT_KERNEL.  */
extern bool vmlinux_find (struct vmlinux_search *search,
			  const struct object *object, struct vmlinux *found,
			  struct failure *why);

extern void vmlinux_search_end (struct vmlinux_search *search);

#endif
