/* Hashes of byte strings and files.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "util/hash.h"

#include <sys/random.h>

/* Inlined, to spare every run the loading of one more library.  The
   hints would demand what gcc -Og cannot do.  */
#define XXH_INLINE_ALL 1
#define XXH_NO_INLINE_HINTS 1
#include <xxhash.h>

#include "util/alloc.h"
#include "util/clock.h"
#include "util/file.h"

#define CHUNK_SIZE 65536

uint64_t
hash_bytes (const void *bytes, size_t size, uint64_t seed)
{
  return XXH3_64bits_withSeed (bytes, size, seed);
}

bool
hash_file (int fd, uint64_t size, unsigned char digest[HASH_FILE_SIZE])
{
  XXH3_state_t state;
  XXH3_INITSTATE (&state);
  XXH3_128bits_reset (&state);

  AUTO_FREE unsigned char *chunk = xmalloc (CHUNK_SIZE);
  bool ok = true;
  for (uint64_t offset = 0; ok && offset < size; offset += CHUNK_SIZE)
    {
      size_t length = (size_t) MIN (size - offset, CHUNK_SIZE);
      ok = file_read_at (fd, chunk, length, offset);
      if (ok)
	XXH3_128bits_update (&state, chunk, length);
    }

  XXH128_canonical_t canonical;
  XXH128_canonicalFromHash (&canonical, XXH3_128bits_digest (&state));
  memcpy (digest, canonical.digest, HASH_FILE_SIZE);
  return ok;
}

uint64_t
hash_random (void)
{
  uint64_t random;
  if (getrandom (&random, sizeof random, GRND_NONBLOCK) != sizeof random)
    random = clock_ns (CLOCK_REALTIME) ^ (uint64_t) getpid () << 40;
  return random;
}
