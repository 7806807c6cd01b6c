/* Deleting the files that --jit has had a runtime write.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef RUNTIME_LEFTOVERS_H
#define RUNTIME_LEFTOVERS_H 1

#include "runtime/runtimes.h"
#include "util/system.h"

/* Delete the jitdump at PATH, if that is still the file with STATUS.  Whoever has it open goes on with it.  */
extern void leftovers_remove_dump (const char *path,
				   const struct stat *status);

/* Delete what else RUNTIME has put beside that, in the process that calls itself PID.  */
extern void leftovers_remove_rest (const char *path, enum runtime runtime,
				   uint32_t pid);

#endif
