/* Loads a.so and then b.so, at one address, for 0.25 and 0.75 of its argument.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

/* With -DPLUGIN=NAME this is a plugin, whose one function has that name.  */

#ifdef PLUGIN
# include "burn.h"

void
PLUGIN (double seconds)
{
  burn (seconds);
}
#else
# include <dlfcn.h>
# include <stdio.h>
# include <stdlib.h>

static void
use (const char *path, const char *name, double seconds)
{
  void *handle = dlopen (path, RTLD_NOW);
  void (*function) (double) = dlsym (handle, name);
  printf ("%p\n", (void *) function);
  fflush (stdout);
  function (seconds);
  dlclose (handle);
}

int
main (int argc, char **argv)
{
  double seconds = argc > 1 ? strtod (argv[1], NULL) : 1;
  use ("./a.so", "plugin_a", 0.25 * seconds);
  use ("./b.so", "plugin_b", 0.75 * seconds);
  return 0;
}
#endif
