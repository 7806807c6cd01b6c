/* Asking a running Java for the names of its code.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "runtime/hotspot.h"

#include <sys/socket.h>
#include <sys/un.h>

#include "util/alloc.h"
#include "util/file.h"

#define WAIT_SECONDS 5

void
hotspot_write_map (const struct perfmap *map)
{
  /* A version, a command and three arguments.  */
  static const char request[] = "1\0jcmd\0Compiler.perfmap\0\0";
  AUTO_FREE char *name = xasprintf (".java_pid%" PRIu32, map->pid);
  AUTO_CLOSE int handle
      = openat (map->folder, name, O_PATH | O_NOFOLLOW | O_CLOEXEC);
  struct stat status;
  if (handle < 0 || fstat (handle, &status) != 0 || !S_ISSOCK (status.st_mode)
      || status.st_uid != map->user)
    return;

  struct sockaddr_un address = { .sun_family = AF_UNIX };
  struct timeval wait = { .tv_sec = WAIT_SECONDS };
  char answer;
  snprintf (address.sun_path, sizeof address.sun_path, "/proc/self/fd/%d",
	    handle);
  AUTO_CLOSE int fd = socket (AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
  setsockopt (fd, SOL_SOCKET, SO_SNDTIMEO, &wait, sizeof wait);
  setsockopt (fd, SOL_SOCKET, SO_RCVTIMEO, &wait, sizeof wait);

  /* The answer starts when the work is done.  */
  if (connect (fd, (struct sockaddr *) &address, sizeof address) == 0
      && send (fd, request, sizeof request, MSG_NOSIGNAL) > 0)
    recv (fd, &answer, sizeof answer, 0);
}
