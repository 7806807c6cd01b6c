/* From the options that were given to the outputs that a run has.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef CLI_PLAN_H
#define CLI_PLAN_H 1

#include "output/destination.h"

/* Choose the format at INDEX in the table, and return its destination.  Until
   the options end, each has that index, and those not chosen have no
   format.  */
extern struct destination *plan_choose (struct plan *plan, size_t index);

/* Return a destination that SERVES an option, adding one if none has been chosen.  */
extern struct destination *plan_imply (struct plan *plan,
				       enum output_serves serves);

/* The options have ended: add the outputs that they imply, and sum their needs.  Wrong usage ends the
   program.  */
extern void plan_finish (struct plan *plan);

#endif
