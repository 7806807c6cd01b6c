/* The runtimes that make code as they run.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "runtime/runtimes.h"

#include <fnmatch.h>

#include "util/system.h"

enum runtime
runtimes_of_file (const char *path)
{
  static const struct
  {
    const char *pattern;
    enum runtime runtime;
  } files[] = {
    { "libjvm.so*", RUNTIME_JAVA },  { "node?(js)*([-.0-9v])", RUNTIME_NODE },
    { "libnode.so*", RUNTIME_NODE }, { "libcoreclr.so", RUNTIME_DOTNET },
    { "libjulia*", RUNTIME_JULIA },  { "ruby*", RUNTIME_RUBY },
    { "libruby*", RUNTIME_RUBY },    { "beam.*", RUNTIME_ERLANG },
    { "*luajit*", RUNTIME_LUAJIT },
  };
  for (size_t i = 0; i < COUNT_OF (files); i++)
    if (fnmatch (files[i].pattern, basename (path), FNM_EXTMATCH) == 0)
      return files[i].runtime;
  return RUNTIME_NATIVE;
}
