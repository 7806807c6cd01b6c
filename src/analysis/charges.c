/* What each address in some functions costs: by itself, and in its calls.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "analysis/charges.h"

#include "analysis/calltree.h"
#include "analysis/self.h"
#include "util/sort.h"

struct charges
charges_make (const struct profile *profile, const bool *wanted)
{
  struct charges charges = { 0 };
  struct figure *self = self_figures (profile, SELF_BY_LOCATION);
  for (uint32_t i = 0; i < profile->locations.count; i++)
    {
      uint32_t function = profile_real_function (profile, i);
      struct charge charge = { map_pair (function, 0), 0, i, self[i] };
      if (wanted[function] && (self[i].weight != 0 || self[i].samples != 0))
	VECTOR_PUSH (&charges, charge);
    }
  free (self);

  struct calltree tree = { 0 };
  if (!profile->is_flat)
    tree = calltree_make (profile,
			  (struct calltree_options){ .by_location = true });
  for (uint32_t i = 1; i < tree.count; i++)
    {
      const struct call_node *node = &tree.nodes[i];
      struct figure calls = { node->total.samples - node->self.samples,
			      node->total.weight - node->self.weight };
      if (node->depth == CALLTREE_ROOT_DEPTH || calls.weight == 0)
	continue;
      uint32_t function = profile_real_function (profile, node->label);
      struct charge charge
	  = { map_pair (function, i), node->end, node->label, calls };
      if (wanted[function])
	VECTOR_PUSH (&charges, charge);
    }
  free (tree.nodes);
  SORT_VECTOR (&charges);
  return charges;
}

void
charges_add (struct tally *tally, const struct charge *charge)
{
  if (!charges_is_call (charge))
    figure_add (&tally->self, charge->figure);
  else if (calltree_counts (&tally->counted_until, (uint32_t) charge->key,
			    charge->end))
    figure_add (&tally->calls, charge->figure);
}
