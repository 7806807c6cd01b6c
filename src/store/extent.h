/* Dividing code that has neither symbols nor CFI into functions.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef STORE_EXTENT_H
#define STORE_EXTENT_H 1

#include "cfi/fde.h"
#include "store/binary.h"

/* Fill *RANGE with the code around VADDR that its instructions show to be of one
   function, which may have other parts.  Return false if they cannot be read.  */
extern bool extent_find (struct binary *binary, uint64_t vaddr,
			 struct fde_range *range);

#endif
