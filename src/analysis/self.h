/* Self figures: where the samples fell.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef ANALYSIS_SELF_H
#define ANALYSIS_SELF_H 1

#include "profile/profile.h"

enum self_key
{
  SELF_BY_LOCATION,
  SELF_BY_OBJECT,
  /* By the real function, or by the innermost that is inlined.  These need
     names.  */
  SELF_BY_FUNCTION,
  SELF_BY_INLINED
};

/* Return the figure of each location, object or function of the selection
   PROFILE.  The caller frees the array.  */
extern struct figure *self_figures (const struct profile *profile,
				    enum self_key key);

#endif
