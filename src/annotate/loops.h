/* Finding the loops in machine code.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef ANNOTATE_LOOPS_H
#define ANNOTATE_LOOPS_H 1

#include "annotate/listing.h"

/* Fill in what the rows of PART, which belongs to SUBJECT, say of loops.  A
   loop is a cycle of direct jumps within the part; a jump backwards is not
   enough, since compilers put rare paths at the end and jump back from them.  */
extern void loops_mark (struct subject *subject, struct part *part);

#endif
