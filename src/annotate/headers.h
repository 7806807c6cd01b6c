/* Telling the headers of the system and its compilers from the user's source.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef ANNOTATE_HEADERS_H
#define ANNOTATE_HEADERS_H 1

#include "util/system.h"

/* Return whether PATH, which may be NULL, is such a header, or a file of Rust's own library.  */
extern bool headers_have (const char *path);

#endif
