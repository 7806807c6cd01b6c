/* Stopping a parser that has no limit of its own.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef UTIL_DEADLINE_H
#define UTIL_DEADLINE_H 1

#include "util/system.h"

/* Return what PARSE makes of a copy of TEXT, or NULL if that takes more than
   MILLISECONDS of CPU time, which are under 1000.  PARSE must give up at the end of
   its string, and return NULL or what the caller frees.  */
extern char *deadline_parse (char *(*parse) (char *text), const char *text,
			     unsigned milliseconds);

#endif
