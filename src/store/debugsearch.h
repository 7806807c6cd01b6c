/* Looking on disk for the debug files of a build.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef STORE_DEBUGSEARCH_H
#define STORE_DEBUGSEARCH_H 1

#include "store/binaries.h"

/* Return PATH, which may be NULL, if the file there has this BUILD_ID; else free it and
   return NULL.  */
extern char *debugsearch_check (char *path, const char *build_id);

/* Return the path of the file with this BUILD_ID in the .build-id folders of
   BINARIES, or NULL.  SUFFIX is ".debug" for a debug file and "" for the
   binary itself.  The caller frees the result.  */
extern char *debugsearch_by_id (const struct binaries *binaries,
				const char *build_id, const char *suffix);

/* The supplementary file, to which dwz moved the DWARF that several share.  */
struct debugsearch_link
{
  /* It lasts as long as the ELF file that has the link.  */
  const char *path;
  /* In hex: its build-id, or the checksum in its .debug_sup.  */
  char *id;
};

/* Fill *LINK from the .gnu_debugaltlink or .debug_sup of FILE, and return whether
   it has one.  Either way the caller frees the ID.  */
extern bool debugsearch_read_link (const struct elffile *file,
				   struct debugsearch_link *link);

/* Return the path in ROOT of the debug file of BINARY, which is at PATH there, or
   NULL.  The caller frees it.  */
extern char *debugsearch_separate (struct binary *binary,
				   const struct root *root, const char *path);

/* The same for the file that LINK names, in the one at OWNER_PATH there.  */
extern char *debugsearch_shared (const struct binaries *binaries,
				 const struct root *root,
				 const char *owner_path,
				 const struct debugsearch_link *link);

/* Open FILE on FD, which is taken over and may be -1, if it has ID for its build-id or, being
   a supplementary file, for its checksum.  Without an ID any file will do.  */
extern bool debugsearch_open (struct elffile *file, int fd, const char *id);

#endif
