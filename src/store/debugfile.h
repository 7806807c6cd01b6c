/* The debug files of a binary: from our disk, another root, or a server.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef STORE_DEBUGFILE_H
#define STORE_DEBUGFILE_H 1

#include "store/debugsearch.h"

/* Note that a process with ROOT, which is NULL for ours, has mapped BINARY from PATH.
   Its debug files under another root are opened now, since they may go with the
   process.  */
extern void debugfile_visit (struct binary *binary, struct root *root,
			     const char *path);

/* Return the path of the debug file of BINARY, or NULL.  It is looked for by
   build-id, then by .gnu_debuglink, then under the roots that were visited,
   then, with MAY_DOWNLOAD, through debuginfod, and must be of the same build.
   BINARY owns the path, which may be one in such a root.  */
extern const char *debugfile_path (struct binary *binary, bool may_download);

/* Open that file, downloading it if the table allows.  Warn once if it is damaged.  */
extern bool debugfile_open (struct binary *binary, struct elffile *file);

/* Open the file that LINK names, in the one at OWNER_PATH.  */
extern bool debugfile_open_shared (struct binaries *binaries,
				   const char *owner_path,
				   const struct debugsearch_link *link,
				   struct elffile *file);

#endif
