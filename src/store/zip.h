/* Finding a file that is stored whole in a zip archive.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef STORE_ZIP_H
#define STORE_ZIP_H 1

#include "util/system.h"

/* What comes between the path of an archive and the name of a member, as on
   Android.  */
#define ZIP_SEPARATOR "!/"

struct zip_member
{
  /* Where its contents lie in the archive.  */
  uint64_t offset;
  uint64_t size;
  /* For the caller to free.  */
  char *name;
};

/* Return whether FD, which has SIZE bytes, ends as a zip archive does.  */
extern bool zip_is_archive (int fd, uint64_t size);

/* Fill *MEMBER for the file, neither compressed nor encrypted, whose contents
   include OFFSET in FD, which has SIZE bytes.  Return false if there is none,
   or if FD is no zip archive.  */
extern bool zip_find (int fd, uint64_t size, uint64_t offset,
		      struct zip_member *member);

/* Return a descriptor of a copy of such a file, given its PATH with the separator,
   or -1.  PATH may be NULL.  */
extern int zip_open (const char *path);

#endif
