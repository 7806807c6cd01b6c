/* Where the function around an address may start, if no symbol says.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef UNWIND_DERIVE_ENTRIES_H
#define UNWIND_DERIVE_ENTRIES_H 1

#include "unwind/derive/code.h"

enum entries_result
{
  /* The address of the code has a rule now.  */
  ENTRIES_FOUND,
  /* The entry may lead there, or does not.  */
  ENTRIES_UNPROVEN,
  ENTRIES_ELSEWHERE
};

/* Call ATTEMPT with the places at or before the address of CODE where a function may
   start, the likeliest first, until one is found.  Return whether it was.  */
extern bool entries_try (struct code *code,
			 enum entries_result (*attempt) (void *context,
							 uint64_t entry_vaddr),
			 void *context);

#endif
