/* The list of hot lines that annotation opens with.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef ANNOTATE_OPENING_H
#define ANNOTATE_OPENING_H 1

#include "annotate/choice.h"

/* Print the hottest lines of the functions that CHOICE, which has hot lines, asks for; or nothing if
   none is known.  Return whether any has its source.  */
extern bool opening_print (FILE *stream, const struct choice *choice,
			   enum annotate_mode mode);

#endif
