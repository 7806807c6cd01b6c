/* The code objects that have been fetched, and their locations.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef RUNTIME_CPYTHON_CODE_H
#define RUNTIME_CPYTHON_CODE_H 1

#include "event/fetch.h"
#include "profile/profile.h"
#include "util/cursor.h"

/* All zeros is none.  Release them with cpython_codes_clear.  */
struct cpython_codes
{
  /* From a key to its code; and from a key plus an offset to a location.  */
  struct map by_key;
  struct map locations;
  size_t size;
};

extern void cpython_codes_clear (struct cpython_codes *codes);

/* Add the FETCH_CODE in RECORD, unless it is damaged.  When there are too many, all the others
   are forgotten.  */
extern void cpython_codes_add (struct cpython_codes *codes,
			       struct cursor record);

static inline bool
cpython_codes_have (const struct cpython_codes *codes, uint64_t key)
{
  return map_get (&codes->by_key, key) != 0;
}

/* Return the location in PROFILE of FRAME, whose code CODES have.  Return PROFILE_NONE for one that
   the interpreter has put in for its own ends.  */
extern uint32_t cpython_codes_locate (struct cpython_codes *codes,
				      struct profile *profile,
				      const struct fetch_frame *frame);

#endif
