/* Hashes of byte strings and files.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef UTIL_HASH_H
#define UTIL_HASH_H 1

#include "util/system.h"

#define HASH_FILE_SIZE 16

extern uint64_t hash_bytes (const void *bytes, size_t size, uint64_t seed);

static inline uint64_t
hash_text (const char *text, uint64_t seed)
{
  return hash_bytes (text, strlen (text), seed);
}

/* Put the XXH3-128 digest of the first SIZE bytes of FD in DIGEST.  It names
   stored files, so the algorithm can never change.  Return false if they
   cannot be read.  */
extern bool hash_file (int fd, uint64_t size,
		       unsigned char digest[HASH_FILE_SIZE]);

/* Return a number that no other run, on any host, is likely to get.  */
extern uint64_t hash_random (void);

#endif
