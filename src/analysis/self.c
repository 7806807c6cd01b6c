/* Self figures: where the samples fell.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "analysis/self.h"

#include "util/alloc.h"

struct figure *
self_figures (const struct profile *profile, enum self_key key)
{
  struct figure *figures
      = xcalloc (key == SELF_BY_LOCATION ? profile->locations.count
		 : key == SELF_BY_OBJECT ? profile->objects.count
					 : profile->functions.count,
		 sizeof *figures);
  VECTOR_FOREACH (total, &profile->totals)
    {
      uint32_t leaf = profile_leaf (profile, total);
      const struct location *at = &profile->locations.items[leaf];
      uint32_t index = key == SELF_BY_LOCATION ? leaf
		       : key == SELF_BY_OBJECT ? at->object
		       : key == SELF_BY_FUNCTION
			   ? profile_real_function (profile, leaf)
			   : profile_frames (profile, at)->function;
      figure_add (&figures[index], total->figure);
    }
  return figures;
}
