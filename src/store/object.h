/* A binary as an object of a profile.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef STORE_OBJECT_H
#define STORE_OBJECT_H 1

#include "profile/profile.h"
#include "store/binary.h"

/* Return the object of PROFILE for BINARY, which is in use, adding it if need
   be.  An object that had no binary gets this one.  */
extern uint32_t object_of_binary (struct profile *profile,
				  struct binary *binary);

#endif
