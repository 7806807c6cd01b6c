/* Preloaded, this plays a kernel that counts as lost what its timer skipped.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <stdint.h>
#include <sys/syscall.h>
#include <unistd.h>

/* An event's totals are its count, its two times and its losses.  */
ssize_t
read (int fd, void *buf, size_t nbytes)
{
  uint64_t *totals = buf;
  ssize_t got = syscall (SYS_read, fd, buf, nbytes);
  if (nbytes == 4 * sizeof *totals && got == (ssize_t) nbytes
      && totals[2] != 0)
    totals[3] += 1000;
  return got;
}
