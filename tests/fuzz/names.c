/* Fuzz the demangling of a linkage name, by each scheme.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "elf/demangle.h"
#include "util/alloc.h"

int LLVMFuzzerTestOneInput (const uint8_t *data, size_t size);

int
LLVMFuzzerTestOneInput (const uint8_t *data, size_t size)
{
  AUTO_FREE char *name = xstrndup ((const char *) data, size);
  for (enum demangle_scheme scheme = DEMANGLE_EVIDENT;
       scheme <= DEMANGLE_OCAML; scheme++)
    {
      AUTO_FREE char *shown = demangle_as (scheme, name);
      free (demangle_in_full (name, shown));
    }
  return 0;
}
