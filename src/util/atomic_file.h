/* Output files that appear whole or not at all.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef UTIL_ATOMIC_FILE_H
#define UTIL_ATOMIC_FILE_H 1

#include "util/failure.h"

/* An open folder to make files in.  Symbolic links inside it are replaced,
   never followed.  */
struct folder
{
  int fd;
  /* For messages.  */
  char *path;
  /* Without links, or NULL.  */
  char *real_path;
  /* Whether a file must reach the disk before it gets its name.  */
  bool durable;
  /* How many folders had to be made for it.  */
  unsigned made;
};

/* Open PATH, first making it and its parents if CREATE, and check that
   files can be made there.  After success, release it with folder_close.  */
extern bool folder_open (struct folder *folder, const char *path, bool create,
			 struct failure *why);
extern void folder_close (struct folder *folder);

/* Remove what opening FOLDER made, as far as that is still empty.  */
extern void folder_unmake (const struct folder *folder);

/* Like folder_open, for the existing folder that PATH is to lie in.  */
extern bool folder_open_parent (struct folder *folder, const char *path,
				struct failure *why);

/* Make FOLDER anew if it has been removed, as by "make clean".  */
extern void folder_revive (const struct folder *folder);

/* Fail with a message that NAME in FOLDER could not be written because of
   ERROR, and with the cure.  */
extern bool folder_fail (const struct folder *folder, const char *name,
			 int error, struct failure *why);

struct hidden_name
{
  char text[32];
};

/* Return a new name for something that is not ready to be seen.  */
extern struct hidden_name atomic_file_hidden_name (void);

/* A file on its way into a folder, which it borrows.  All zeros is no file.
   It is begun, finished, and then replaces or claims the NAME that it is meant
   to get.  Discarding it may come at any point and is always safe.  */
struct atomic_file
{
  const struct folder *folder;
  /* Open from atomic_file_begin until atomic_file_finish, and its buffer.  */
  FILE *stream;
  char *room;
  /* Empty while it has none.  */
  struct hidden_name temporary;
  /* Its inode; zero for a link, or a file that is to be private in any case.  */
  ino_t inode;
};

extern bool atomic_file_begin (struct atomic_file *file,
			       const struct folder *folder, const char *name,
			       mode_t mode, struct failure *why);

/* Close the stream, failing if any write to it did.  */
extern bool atomic_file_finish (struct atomic_file *file, const char *name,
				struct failure *why);

/* Make a finished file that is a symbolic link to TARGET.  */
extern bool atomic_file_link (struct atomic_file *file,
			      const struct folder *folder, const char *name,
			      const char *target, struct failure *why);

/* Let the same people at FD as at the file or folder NAME in FOLDER, which it
   will replace, as far as we may, and never more of them.  */
extern void atomic_file_copy_access (int folder, const char *name, int fd);

/* Give the file its NAME, in place of whatever has that now.  It takes a
   regular file's mode, owner and ACL.  */
extern bool atomic_file_replace (struct atomic_file *file, const char *name,
				 struct failure *why);

/* Give the file its NAME only if that is free, even against writers on
   other hosts.  If it is not, WHY's error is EEXIST and the file stays.  */
extern bool atomic_file_claim (struct atomic_file *file, const char *name,
			       struct failure *why);

/* Take NAME, which atomic_file_claim gave it, back from the file.  */
extern void atomic_file_retract (struct atomic_file *file, const char *name);

extern void atomic_file_discard (struct atomic_file *file);

#endif
