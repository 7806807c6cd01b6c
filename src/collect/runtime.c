/* Which language runtime some code belongs to.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "collect/runtime.h"

#include <fnmatch.h>

#include "util/text.h"

enum runtime
runtime_of_binary (const struct binary *binary)
{
  static const struct
  {
    const char *pattern;
    enum runtime runtime;
  } files[] = {
    { "libjvm.so*", RUNTIME_JAVA },  { "node", RUNTIME_NODE },
    { "libnode.so*", RUNTIME_NODE }, { "ruby*", RUNTIME_RUBY },
    { "libruby*", RUNTIME_RUBY },    { "*luajit*", RUNTIME_LUAJIT },
  };
  for (size_t i = 0; i < COUNT_OF (files); i++)
    if (fnmatch (files[i].pattern, text_base_name (binary->path), 0) == 0)
      return files[i].runtime;
  return RUNTIME_NATIVE;
}

enum runtime
runtime_of_process (const struct process *process)
{
  for (const struct mapping *at = NULL;
       (at = maps_next (&process->maps, at)) != NULL;)
    if (at->binary != NULL && runtime_of_binary (at->binary) != RUNTIME_NATIVE)
      return runtime_of_binary (at->binary);
  return RUNTIME_OTHER_JIT;
}
