/* Recognising the code of a file in memory that the file does not back.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef TRACK_MOVED_H
#define TRACK_MOVED_H 1

#include "store/binaries.h"
#include "track/maps.h"

/* Servers replace their text with a copy in huge pages.  Where MAPS lacks a
   file, and process PID now has the very bytes that its program or a library
   beside them would have there, give those pages that binary.  Return whether
   some pages in such a place differ, as they do while the copy is made.  */
extern bool moved_restore (struct binaries *binaries, uint32_t pid,
			   struct maps *maps);

#endif
