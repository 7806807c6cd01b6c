/* The program that an output is about.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef OUTPUT_PROGRAM_H
#define OUTPUT_PROGRAM_H 1

#include "output/output.h"

/* Return the object that is the main program, or PROFILE_NONE: of those that
   ran as one, that with the most weight.  */
extern uint32_t program_main (const struct profile *profile);

/* Set *OBJECT to the file of -x or else the main program, which must have
   samples.  */
extern bool program_choose (const struct output_job *job, uint32_t *object,
			    struct failure *why);

/* Refuse a file of -x that cannot be read.  */
extern bool program_check (const struct output_job *job, struct failure *why);

/* Return whether NAME can stand as a word in a file for compilers and linkers,
   whose formats have no quoting.  */
extern bool program_is_symbol (const char *name);

#endif
