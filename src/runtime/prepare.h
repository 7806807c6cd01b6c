/* For --jit: the environment in which runtimes name their code.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef RUNTIME_PREPARE_H
#define RUNTIME_PREPARE_H 1

#include "runtime/runtimes.h"
#include "util/system.h"

/* Add that to our environment, for COMMAND to inherit, with Python's part only WITH_PYTHON.  What is set
   already stays.  Return a bit for each enum runtime whose files will be there only for that.  */
extern unsigned prepare_environment (char *const *command, bool with_python);

/* Return whether process PID, of RUNTIME, may have been told to write its files by its own arguments too.  */
extern bool prepare_is_overridden (enum runtime runtime, uint32_t pid);

#endif
