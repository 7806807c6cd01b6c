/* What is being profiled, and when it has ended.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "record/target.h"

#include <linux/magic.h>
#include <signal.h>
#include <sys/statfs.h>
#include <sys/syscall.h>

#include "perf/explain.h"
#include "util/alloc.h"
#include "util/file.h"

static void
watch_process (struct target *target, uint32_t pid)
{
  int fd = -1;
#ifdef SYS_pidfd_open
  fd = (int) syscall (SYS_pidfd_open, (pid_t) pid, 0);
#endif
  VECTOR_PUSH (&target->pids, pid);
  VECTOR_PUSH (&target->pidfds, fd);
}

static bool
add_process (struct target *target, uint32_t id, struct failure *why)
{
  /* Tools such as top -H show the ids of threads.  */
  uint32_t pid = procfs_process_of (id);
  if (pid == 0 || !procfs_process_is_alive (pid))
    return explain_process (
	id, pid == 0 && kill ((pid_t) id, 0) != 0 && errno == EPERM, why);
  VECTOR_FOREACH (known, &target->pids)
    if (*known == pid)
      return true;
  watch_process (target, pid);
  return true;
}

/* PATH may be as /proc/PID/cgroup and systemd show it, below the root.  */
static bool
open_cgroup (struct target *target, const char *path, struct failure *why)
{
  static const char *const roots[]
      = { "", "/sys/fs/cgroup/perf_event/", "/sys/fs/cgroup/unified/",
	  "/sys/fs/cgroup/" };
  for (size_t i = 0; i < COUNT_OF (roots) && target->cgroup < 0; i++)
    {
      struct statfs system;
      AUTO_FREE char *whole = xasprintf ("%s%s", roots[i], path);
      int fd = open (whole, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
      if (fd >= 0 && fstatfs (fd, &system) == 0
	  && (system.f_type == CGROUP2_SUPER_MAGIC
	      || system.f_type == CGROUP_SUPER_MAGIC))
	target->cgroup = fd;
      else
	file_close (fd);
    }
  return target->cgroup >= 0
	 || fail (why, 0,
		  _ ("there is no cgroup '%s'; systemd-cgls and "
		     "/proc/PID/cgroup show their paths"),
		  path);
}

static bool
add_time (const struct target *target, struct cpu_time *time)
{
  if (target->cgroup >= 0)
    return procfs_add_cgroup_time (target->cgroup, time);
  bool with_children
      = target->settings->short_tasks || target->settings->command != NULL;
  bool ok = target->pids.count != 0 || procfs_add_cpu_time (0, false, time);
  VECTOR_FOREACH (pid, &target->pids)
    ok &= procfs_add_cpu_time (*pid, with_children, time);
  return ok;
}

bool
target_begin (struct target *target, void (*prepare) (void *), void *context,
	      struct failure *why)
{
  const struct run_settings *settings = target->settings;
  if ((settings->command == NULL || settings->with_wall) && !procfs_is_ours ())
    return fail (why, 0,
		 _ ("/proc is missing, or is that of another PID namespace; "
		    "mount it, as 'unshare --mount-proc' does"));
  if (settings->command != NULL)
    {
      if (!launch_begin (&target->launch, settings->command, prepare, context,
			 why))
	return false;
      VECTOR_PUSH (&target->pids, (uint32_t) target->launch.pid);
      return true;
    }

  if (settings->cgroup != NULL && !open_cgroup (target, settings->cgroup, why))
    return false;
  VECTOR_FOREACH (pid, &settings->pids)
    if (!add_process (target, *pid, why))
      return false;
  target->named_count = target->pids.count;
  return !settings->with_children
	 || access ("/proc/thread-self/children", R_OK) == 0
	 || fail (
	     why, 0,
	     _ ("--children needs a kernel with CONFIG_PROC_CHILDREN; list "
		"the processes in -p, or use --cgroup"));
}

/* Sample the descendant PID too, unless it has gone or is not ours to sample.  */
static bool
adopt (struct target *target, uint32_t pid, struct sampler *sampler,
       struct sampler_request *request, struct failure *why)
{
  int error = request->scope == SCOPE_PROCESSES
		  ? sampler_add_process (sampler, request, pid, why)
		  : 0;
  if (error == 0)
    watch_process (target, pid);
  request->pids = target->pids.items;
  target->unsampled_count += error == EACCES || error == EPERM;
  return error == 0 || error == ESRCH || error == EACCES || error == EPERM;
}

bool
target_start (struct target *target, struct sampler *sampler,
	      struct sampler_request *request, struct failure *why)
{
  if (target->settings->command != NULL)
    return true;
  AUTO (map_clear) struct map known = { 0 };
  *map_at (&known, (uint64_t) getpid ()) = 1;
  /* What started us is no child to warn of, though it may have some to sample.  */
  if (!target->settings->with_children)
    *map_at (&known, (uint64_t) getppid ()) = 1;
  VECTOR_FOREACH (pid, &target->pids)
    {
      VECTOR_PUSH (&target->family, *pid);
      *map_at (&known, *pid) = 1;
    }

  /* A process is asked for its children once it has its events, which any later ones inherit.  */
  for (size_t i = 0; i < target->family.count; i++)
    {
      uint32_t pid = target->family.items[i];
      if (i >= target->named_count && !target->settings->with_children)
	target->unsampled_count++;
      else if (i >= target->named_count
	       && !adopt (target, pid, sampler, request, why))
	return false;
      procfs_children (pid, &target->family, &known);
    }
  add_time (target, &target->start_time);
  return true;
}

void
target_end (struct target *target)
{
  launch_cancel (&target->launch);
  file_close (target->cgroup);
  VECTOR_FOREACH (pidfd, &target->pidfds)
    file_close (*pidfd);
  free (target->pidfds.items);
  free (target->family.items);
  free (target->pids.items);
}

bool
target_is_over (const struct target *target, struct pollfd *polls)
{
  if (target->settings->command != NULL)
    return target->launch.pid == 0;
  bool is_over = target->pids.count != 0;
  for (size_t i = 0; i < target->pids.count; i++)
    if (polls[i].fd >= 0
	    ? polls[i].revents != 0
	    : polls[i].events == 0
		  || !procfs_process_is_alive (target->pids.items[i]))
      polls[i] = (struct pollfd){ .fd = -1 };
    else
      is_over = false;
  return is_over;
}

bool
target_cpu_time (const struct target *target, struct cpu_time *time)
{
  *time = target->launch.time;
  if (target->settings->command != NULL && target->launch.pid == 0)
    return true;
  if (!add_time (target, time) || time->user_ns < target->start_time.user_ns
      || time->kernel_ns < target->start_time.kernel_ns)
    return false;
  time->user_ns -= target->start_time.user_ns;
  time->kernel_ns -= target->start_time.kernel_ns;
  return true;
}
