/* A library to preload, which makes the kernel look like Linux 4.18.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <dlfcn.h>
#include <errno.h>
#include <linux/perf_event.h>
#include <stdarg.h>
#include <sys/syscall.h>

/* The bit of PERF_FORMAT_LOST.  */
#define FORMAT_LOST 16

long
syscall (long number, ...)
{
  long words[6];
  va_list arguments;
  va_start (arguments, number);
  for (int i = 0; i < 6; i++)
    words[i] = va_arg (arguments, long);
  va_end (arguments);

  const struct perf_event_attr *attr = (const void *) words[0];
  if (number == SYS_pidfd_open
      || (number == SYS_perf_event_open
	  && (attr->build_id || (attr->read_format & FORMAT_LOST) != 0)))
    {
      errno = number == SYS_pidfd_open ? ENOSYS : EINVAL;
      return -1;
    }
  long (*real) (long, ...) = dlsym (RTLD_NEXT, "syscall");
  return real (number, words[0], words[1], words[2], words[3], words[4],
	       words[5]);
}
