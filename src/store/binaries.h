/* The table of all binaries, by identity.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef STORE_BINARIES_H
#define STORE_BINARIES_H 1

#include "store/access.h"
#include "store/binary.h"
#include "store/debuginfod.h"
#include "util/failure.h"
#include "util/map.h"

#define BINARIES_DEBUG_PATH "/usr/lib/debug"

struct binaries
{
  const struct access *access;
  /* The folders of separate debug files, with colons between; borrowed.  */
  const char *debug_path;
  struct debuginfod debuginfod;
  /* Whether DWARF is wanted again after locations have been named.  */
  bool keeps_dwarf;

  VECTOR (struct binary *) all;
  /* From hashes of the ways in which binaries are known.  */
  struct map aliases;
  /* Hashes of the mapped files that were found to be neither ELF nor zip.  */
  struct map foreign_files;
  struct pool pool;
  struct roots roots;
  size_t next_sweep;
  /* Each key is a hash of the last, so they lie far apart however poor the
     seed.  */
  uint64_t last_key;
  /* How many have been BINARY_MISSING from the start.  */
  uint64_t missed;
};

/* Return an empty table that reaches processes through ACCESS.  Release it,
   and all its binaries, with binaries_end, which accepts NULL.  */
extern struct binaries *binaries_begin (const struct access *access);
extern void binaries_end (struct binaries *binaries);

/* Unload BINARY after a use, so that memory goes with the largest binary and not with all of
   them; but not if its DWARF would have to be read again.  */
extern void binaries_release (struct binary *binary);

/* Return the binary of MAPPED, which is BINARY_MISSING unless a file of that
   very build was found.  Return NULL for code that is in no ELF file.  Set
   *START to where the binary starts in the mapped file, which may be an
   archive.  */
extern struct binary *binaries_map (struct binaries *binaries,
				    const struct mapped_file *mapped,
				    uint64_t *start);

/* Get BINARY ready for its first sample, which came through MAPPED.  Return
   false if its file has been lost since it was mapped.  */
extern bool binaries_use (struct binary *binary,
			  const struct mapped_file *mapped);

/* Return the binary, ready for use, of the ELF file FD, which the table takes
   over, or NULL if it has no code.  PATH is what to call it.  */
extern struct binary *binaries_add (struct binaries *binaries, int fd,
				    const char *path);

/* The same for the file at PATH.  */
extern struct binary *binaries_open (struct binaries *binaries,
				     const char *path, struct failure *why);

/* Return whether the table has grown enough to be swept.  */
extern bool binaries_want_sweep (const struct binaries *binaries);

/* Free every binary that is neither marked nor used, unload the others that
   are not marked, and clear the marks.  */
extern void binaries_sweep (struct binaries *binaries);

#endif
