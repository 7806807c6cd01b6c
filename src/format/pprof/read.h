/* Reading pprof files.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef FORMAT_PPROF_READ_H
#define FORMAT_PPROF_READ_H 1

#include "profile/profile.h"
#include "util/failure.h"

/* Return whether a file that starts with these SIZE BYTES, and is no gmon file,
   looks like a pprof file.  */
extern bool pprof_is_likely (const unsigned char *bytes, size_t size);

/* Fill the empty PROFILE from the SIZE BYTES of the file called NAME.  Its
   objects get no binaries.  */
extern bool pprof_read (const unsigned char *bytes, size_t size,
			const char *name, struct profile *profile,
			struct failure *why);

#endif
