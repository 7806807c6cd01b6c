/* The runtimes that make code as they run.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef RUNTIME_RUNTIMES_H
#define RUNTIME_RUNTIMES_H 1

enum runtime
{
  /* Code from a compiler that ran ahead of time.  */
  RUNTIME_NATIVE,
  /* Those that --jit has name their compiled code.  */
  RUNTIME_JAVA,
  RUNTIME_NODE,
  RUNTIME_DOTNET,
  RUNTIME_JULIA,
  RUNTIME_RUBY,
  RUNTIME_ERLANG,
  /* And the rest.  */
  RUNTIME_LUAJIT,
  RUNTIME_PYTHON,
  RUNTIME_OTHER_JIT,
  RUNTIMES
};

/* Return the runtime that the file at PATH is the heart of, or RUNTIME_NATIVE.  */
extern enum runtime runtimes_of_file (const char *path);

#endif
