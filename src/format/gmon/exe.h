/* The .exe file that goes with a gmon file.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef FORMAT_GMON_EXE_H
#define FORMAT_GMON_EXE_H 1

#include "store/binary.h"
#include "util/atomic_file.h"

/* Return whether NAME in FOLDER should be made for BINARY although it may not
   be overwritten: it is absent, or is a link to some other build.  */
extern bool gmon_exe_is_needed (const struct folder *folder, const char *name,
				const struct binary *binary);

/* Make a finished FILE for NAME: a link to LIVE_PATH or, if that is NULL, a
   copy of BINARY.  If the file is gone, warn and leave FILE empty.  */
extern bool gmon_exe_prepare (struct atomic_file *file,
			      const struct folder *folder, const char *name,
			      struct binary *binary, const char *live_path,
			      struct failure *why);

#endif
