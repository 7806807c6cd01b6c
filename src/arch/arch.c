/* Choosing a CPU description.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "arch/arch.h"

const struct arch *
arch_host (void)
{
#if defined __x86_64__ && defined __LP64__
  return &arch_x86_64;
#elif defined __aarch64__ && defined __AARCH64EL__
  return &arch_aarch64;
#else
  return NULL;
#endif
}

const struct arch *
arch_find (unsigned machine, unsigned word_size)
{
  static const struct arch *const known[]
      = { &arch_x86_64, &arch_i386, &arch_aarch64 };
  for (size_t i = 0; i < COUNT_OF (known); i++)
    if (known[i]->machine == machine
	&& (word_size == 0 || known[i]->word_size == word_size))
      return known[i];
  return NULL;
}
