/* A library to preload, which plays a CPU's counters with software events.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

/* Each hardware event is a page fault, or with PMU_CLOCK a nanosecond.  Other
   variables choose the machine:

   PMU_SMALL_CPU  That CPU's own PMU has the type 10.  It takes generic events if
		  they name it, and no others.
   PMU_SHARED	  The counter is ours for one part in so many of the time.
   PMU_IBS	  Precise events take no exclude bits.  If it is "filter", those for
		  modes are taken with bit 0 of config2.
   PMU_LOG	  That file gets a line for each event that is opened.  */

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <linux/perf_event.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#define SMALL_TYPE 10

static bool is_counter[1024];

static long
setting (const char *name, long otherwise)
{
  const char *text = getenv (name);
  return text != NULL ? strtol (text, NULL, 10) : otherwise;
}

static int
refusal (const struct perf_event_attr *attr, int cpu)
{
  const char *ibs = getenv ("PMU_IBS");
  bool by_mode
      = attr->exclude_user || attr->exclude_kernel || attr->exclude_hv;
  if (ibs != NULL && attr->precise_ip != 0
      && (attr->exclude_guest || attr->exclude_host || attr->exclude_idle
	  || (by_mode
	      && !(strcmp (ibs, "filter") == 0 && attr->config2 == 1))))
    return EINVAL;
  bool names_small_pmu
      = attr->type == PERF_TYPE_HARDWARE && attr->config >> 32 == SMALL_TYPE;
  return names_small_pmu != (cpu == setting ("PMU_SMALL_CPU", -2)) ? ENOENT
								   : 0;
}

static void
note (const struct perf_event_attr *attr, int pid)
{
  const char *path = getenv ("PMU_LOG");
  if (path == NULL)
    return;
  int fd = open (path, O_WRONLY | O_CREAT | O_APPEND, 0666);
  dprintf (fd, "%s%s%s%s\n",
	   pid <= 0	   ? "own"
	   : attr->inherit ? "inherited"
			   : "pinned",
	   (attr->sample_type & PERF_SAMPLE_READ) != 0 ? " read" : "",
	   attr->build_id ? " build-id" : "",
	   attr->exclude_kernel ? " user" : "");
  close (fd);
}

long
syscall (long sysno, ...)
{
  long words[6];
  va_list arguments;
  va_start (arguments, sysno);
  for (int i = 0; i < 6; i++)
    words[i] = va_arg (arguments, long);
  va_end (arguments);
  long (*real) (long, ...) = dlsym (RTLD_NEXT, "syscall");
  if (sysno != SYS_perf_event_open)
    return real (sysno, words[0], words[1], words[2], words[3], words[4],
		 words[5]);

  struct perf_event_attr attr = *(const struct perf_event_attr *) words[0];
  bool is_hardware = attr.type != PERF_TYPE_SOFTWARE;
  if (is_hardware)
    {
      errno = refusal (&attr, (int) words[2]);
      if (errno != 0)
	return -1;
      attr.type = PERF_TYPE_SOFTWARE;
      attr.config = getenv ("PMU_CLOCK") != NULL ? PERF_COUNT_SW_CPU_CLOCK
						 : PERF_COUNT_SW_PAGE_FAULTS;
      attr.precise_ip = 0;
      attr.sample_period *= (uint64_t) setting ("PMU_SHARED", 1);
    }
  long fd = real (sysno, &attr, words[1], words[2], words[3], words[4]);
  if (fd >= 0 && fd < (long) sizeof is_counter)
    {
      is_counter[fd] = is_hardware;
      note (&attr, (int) words[1]);
    }
  return fd;
}

/* An event's totals are its count, its times enabled and running, and its losses.  */
ssize_t
read (int fd, void *buf, size_t nbytes)
{
  uint64_t *totals = buf;
  ssize_t got = syscall (SYS_read, fd, buf, nbytes);
  if (got == 4 * sizeof *totals && nbytes == 4 * sizeof *totals
      && fd < (int) sizeof is_counter && is_counter[fd])
    {
      totals[0] /= (uint64_t) setting ("PMU_SHARED", 1);
      totals[2] /= (uint64_t) setting ("PMU_SHARED", 1);
    }
  return got;
}
