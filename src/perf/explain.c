/* Saying why perf_event_open failed, and what to do.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "perf/explain.h"

#include "util/alloc.h"
#include "util/file.h"

static bool
is_ours (uint32_t pid)
{
  char path[32];
  struct stat status;
  snprintf (path, sizeof path, "/proc/%" PRIu32 "/status", pid);
  return stat (path, &status) != 0 || status.st_uid == getuid ();
}

bool
explain_process (uint32_t pid, bool exists, struct failure *why)
{
  return fail (
      why, 0,
      exists ? _ ("no permission to sample process %" PRIu32
		  ", which is another user's or is protected; run with sudo")
	     : _ ("no process %" PRIu32
		  " is running; look up the pid with pgrep or ps"),
      pid);
}

static void
explain_refusal (const struct spec *spec, uint32_t pid, struct failure *why)
{
  long level = file_read_number ("/proc/sys/kernel/perf_event_paranoid", 2);
  long needed = pid == 0 ? 0 : !spec->attr.exclude_kernel ? 1 : 2;
  AUTO_FREE char *in_kernel = xasprintf (
      _ ("sample the kernel, where '%s' happens"), spec->given ?: spec->name);
  const char *what = needed == 0	  ? _ ("sample whole CPUs")
		     : spec->needs_kernel ? in_kernel
		     : needed == 1	  ? _ ("sample the kernel")
					  : _ ("sample a process");

  if (pid != 0 && geteuid () != 0 && !is_ours (pid))
    explain_process (pid, true, why);
  else if (geteuid () != 0 && level > needed)
    failure_set (why, 0,
		 _ ("no permission to %s: kernel.perf_event_paranoid is %ld "
		    "and must be at most %ld; run with sudo, or set it with "
		    "'sudo sysctl kernel.perf_event_paranoid=%ld'"),
		 what, level, needed, needed);
  else if (geteuid () != 0 && level > 1 && spec->attr.precise_ip != 0)
    failure_set (
	why, 0,
	_ ("no permission to sample the kernel, which this CPU cannot "
	   "leave out of a precise event; run with sudo, or leave out "
	   ":precise"));
  else
    failure_set (
	why, 0,
	_ ("no permission to %s, with kernel.perf_event_paranoid at %ld; a "
	   "container needs the capability PERFMON or SYS_ADMIN and a seccomp "
	   "filter that allows perf_event_open"),
	what, level);
}

bool
explain_open (const struct sampler_request *request, const struct spec *spec,
	      uint32_t pid, size_t descriptors, int error, struct failure *why)
{
  const char *name = spec->name;
  if (error == EACCES || error == EPERM)
    explain_refusal (spec, pid, why);
  else if (request->cgroup >= 0
	   && (error == EBADF || (error == ENOENT && spec->is_time)))
    failure_set (
	why, 0,
	_ ("the kernel cannot sample that cgroup; name a folder of the "
	   "hierarchy that has the perf_event controller, and enable some "
	   "controller in its parent's cgroup.subtree_control"));
  else if (error == ENOSYS
	   || (spec->decoded[0] == '\0'
	       && (error == ENOENT || error == ENODEV || error == EOPNOTSUPP
		   || error == EINVAL)))
    failure_set (
	why, 0,
	_ ("this kernel or sandbox has no perf_event_open that can "
	   "sample; use Linux 4.18 or later with CONFIG_PERF_EVENTS"));
  else if (error == ENOENT || error == ENODEV)
    failure_set (
	why, 0,
	_ ("this machine cannot count '%s', as is usual for hardware events "
	   "in a virtual machine; leave out -e to sample cpu-clock"),
	name);
  else if (error == EOPNOTSUPP || error == EINVAL)
    failure_set (why, 0,
		 _ ("the kernel cannot sample '%s' in this way; leave out the "
		    "event's modifiers, or leave out -e to sample cpu-clock"),
		 name);
  else if (error == EMFILE || error == ENFILE)
    failure_set (why, 0,
		 _ ("too few file descriptors for an event on each thread and "
		    "CPU; raise 'ulimit -n' to at least %zu"),
		 descriptors);
  else if (error == ESRCH)
    explain_process (pid, false, why);
  else
    {
      failure_set (why, error, _ ("cannot sample '%s'"), name);
      failure_advise (why, spec->decoded[0] == '\0'
			       ? _ ("stop other profilers")
			       : _ ("stop other profilers, or leave out -e to "
				    "sample cpu-clock"));
    }
  return false;
}
