/* Preloaded, this plays a disk that is slow.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

/* The first rename takes SLOW_RENAME_MS.  */
int
renameat (int oldfd, const char *old, int newfd, const char *new)
{
  const char *delay = getenv ("SLOW_RENAME_MS");
  if (delay != NULL)
    usleep ((useconds_t) (1000 * strtol (delay, NULL, 10)));
  unsetenv ("SLOW_RENAME_MS");
  return (int) syscall (SYS_renameat2, oldfd, old, newfd, new, 0);
}

/* The first fsync takes a minute, and the file "writer" gets the caller's pid.  */
int
fsync (int fd)
{
  int note = open ("writer", O_WRONLY | O_CREAT | O_EXCL, 0600);
  if (note >= 0 && dprintf (note, "%d\n", getpid ()) > 0)
    sleep (60);
  return fd < 0;
}
