/* Which language runtime some code belongs to.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef COLLECT_RUNTIME_H
#define COLLECT_RUNTIME_H 1

#include "track/tracker.h"

enum runtime
{
  /* Code from a compiler that ran ahead of time.  */
  RUNTIME_NATIVE,
  RUNTIME_JAVA,
  RUNTIME_NODE,
  RUNTIME_RUBY,
  RUNTIME_LUAJIT,
  RUNTIME_OTHER_JIT,
  RUNTIMES
};

/* Return the runtime that BINARY is the heart of, or RUNTIME_NATIVE.  */
extern enum runtime runtime_of_binary (const struct binary *binary);

/* Return the runtime that made the code without a file in PROCESS.  */
extern enum runtime runtime_of_process (const struct process *process);

#endif
