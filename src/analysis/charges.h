/* What each address in some functions costs: by itself, and in its calls.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef ANALYSIS_CHARGES_H
#define ANALYSIS_CHARGES_H 1

#include "profile/profile.h"

/* The samples at a location, or those below one node of the call tree.  */
struct charge
{
  /* The function in the high half.  The low half is zero for a location's own
     samples, and else the node.  */
  uint64_t key;
  /* As in struct call_node.  */
  uint32_t end;
  uint32_t location;
  struct figure figure;
};

struct charges
{
  VECTOR (struct charge);
};

/* A sum of charges, which must be added in the order of their keys.  */
struct tally
{
  struct figure self;
  struct figure calls;
  uint32_t counted_until;
};

/* Return the charges of each function of the selection PROFILE that is WANTED,
   in the order of their keys.  Free the items to release them.  */
extern struct charges charges_make (const struct profile *profile,
				    const bool *wanted);

extern void charges_add (struct tally *tally, const struct charge *charge);

static inline bool
charges_is_call (const struct charge *charge)
{
  return (uint32_t) charge->key != 0;
}

#endif
