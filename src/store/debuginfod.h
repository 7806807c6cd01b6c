/* Downloading files from the servers in DEBUGINFOD_URLS.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef STORE_DEBUGINFOD_H
#define STORE_DEBUGINFOD_H 1

#include "util/system.h"

/* All zeros asks no server.  Release it with debuginfod_close.  */
struct debuginfod
{
  /* Whether servers may be asked, which they never are while sampling.  */
  bool is_allowed;
  struct debuginfod_state *state;
};

enum debuginfod_kind
{
  DEBUGINFOD_DEBUGINFO,
  DEBUGINFOD_EXECUTABLE,
  DEBUGINFOD_SOURCE
};

/* Return whether a server may, and could, be asked now.  */
extern bool debuginfod_is_usable (const struct debuginfod *servers);

/* Return the path in the cache of the file of this KIND for BUILD_ID, or NULL.
   NAME is the absolute path of a source file; for the other kinds it is just
   for messages.  The caller frees the result.  After a server has stayed
   silent, or Ctrl-C has come, no more requests are made.  */
extern char *debuginfod_fetch (struct debuginfod *servers,
			       enum debuginfod_kind kind, const char *build_id,
			       const char *name);

extern void debuginfod_close (struct debuginfod *servers);

#endif
