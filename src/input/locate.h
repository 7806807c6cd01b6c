/* Finding the binaries that saved profiles are about.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef INPUT_LOCATE_H
#define INPUT_LOCATE_H 1

#include "input/sum.h"

/* Return the program of the plain gmon file at PATH: that of -x, else the one at
   EXE if there is one, else a.out.  Where -x may be meant for another profile, EXE
   comes first.  */
extern struct binary *locate_program (struct sum *sum, const char *path,
				      const char *exe, struct failure *why);

/* Give OBJECT, which has a build-id, its binary if a file of that very build is
   to be had: from -x, at EXE unless that is NULL, at its own path, among the
   debug files or, with MAY_DOWNLOAD, from a server.  */
extern void locate_object (struct sum *sum, uint32_t object, const char *exe,
			   bool may_download);

/* When all inputs are in, look for the remaining binaries, and warn of code that
   can get no names.  Fail if the wrong build was offered.  */
extern bool locate_finish (struct sum *sum, struct failure *why);

/* Find the binaries of PART, which was read from PATH, if another tool wrote that.
   Only they can turn its addresses into those of the link, as a sum needs them.  */
extern void locate_foreign (struct sum *sum, const char *path,
			    struct profile *part);

#endif
