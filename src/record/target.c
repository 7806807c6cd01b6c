/* What is being profiled, and when it has ended.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "record/target.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <linux/magic.h>
#include <signal.h>
#include <sys/statfs.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "cli/signals.h"
#include "util/alloc.h"
#include "util/file.h"
#include "util/i18n.h"
#include "util/log.h"
#include "util/map.h"

#define LISTED_PIDS 64

static bool
add_process (struct target *target, uint32_t id, struct failure *why)
{
  /* Tools such as top -H show the ids of threads.  */
  uint32_t pid = procfs_process_of (id);
  if (pid == 0 && kill ((pid_t) id, 0) != 0 && errno == EPERM)
    return fail (
	why, 0,
	_ ("no permission to sample process %" PRIu32
	   ", which is another user's or is protected; run with sudo"),
	id);
  if (pid == 0 || !procfs_process_is_alive (pid))
    return fail (why, 0,
		 _ ("no process %" PRIu32
		    " is running; look up the pid with pgrep or ps"),
		 id);
  for (size_t i = 0; i < target->pids.ids.count; i++)
    if (target->pids.ids.items[i] == pid)
      return true;

  struct pollfd poll = { .fd = -1, .events = POLLIN };
#ifdef SYS_pidfd_open
  poll.fd = (int) syscall (SYS_pidfd_open, (pid_t) pid, 0);
#endif
  VECTOR_PUSH (&target->pids.ids, pid);
  VECTOR_PUSH (&target->watched.ids, pid);
  VECTOR_PUSH (&target->polls, poll);
  return true;
}

static void
add_children (uint32_t pid, struct id_list *family, struct map *known)
{
  struct id_list threads = { 0 };
  procfs_list (pid, &threads);
  for (size_t i = 0; i < threads.ids.count; i++)
    {
      char *text
	  = file_read_text ("/proc/%" PRIu32 "/task/%" PRIu32 "/children", pid,
			    threads.ids.items[i]);
      uint32_t child;
      for (char *rest = text;
	   rest != NULL
	   && (child = (uint32_t) strtoul (rest, &rest, 10)) != 0;)
	if ((*map_at (known, child))++ == 0 && procfs_process_is_alive (child))
	  VECTOR_PUSH (&family->ids, child);
      free (text);
    }
  free (threads.ids.items);
}

/* Only children that start from now on inherit the events, and the work of a
   server or a script is often done by those that it has already.  */
size_t
target_warn_of_children (const struct target *target)
{
  const struct id_list *pids = &target->pids;
  struct id_list family = { 0 };
  struct map known = { 0 };
  *map_at (&known, (uint64_t) getpid ()) = 1;
  *map_at (&known, (uint64_t) getppid ()) = 1;
  for (size_t i = 0; i < pids->ids.count; i++)
    {
      VECTOR_PUSH (&family.ids, pids->ids.items[i]);
      *map_at (&known, pids->ids.items[i]) = 1;
    }
  for (size_t i = 0; i < family.ids.count; i++)
    add_children (family.ids.items[i], &family, &known);

  size_t count = family.ids.count - pids->ids.count;
  char list[LISTED_PIDS * sizeof ",4294967295"] = "";
  for (size_t i = 0, used = 0; i < family.ids.count && i < LISTED_PIDS; i++)
    used += (size_t) sprintf (list + used, ",%" PRIu32, family.ids.items[i]);
  if (count != 0)
    log_warning (ngettext ("%zu child process is running already, and is not "
			   "sampled; to add it, give -p %s%s",
			   "%zu child processes are running already, and are "
			   "not sampled; to add them, give -p %s%s",
			   count),
		 count, list + 1,
		 family.ids.count > LISTED_PIDS ? ",..." : "");
  free (family.ids.items);
  map_clear (&known);
  return count;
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
      char *whole = xasprintf ("%s%s", roots[i], path);
      int fd = open (whole, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
      if (fd >= 0 && fstatfs (fd, &system) == 0
	  && (system.f_type == CGROUP2_SUPER_MAGIC
	      || system.f_type == CGROUP_SUPER_MAGIC))
	target->cgroup = fd;
      else
	file_close (fd);
      free (whole);
    }
  return target->cgroup >= 0
	 || fail (why, 0,
		  _ ("there is no cgroup '%s'; systemd-cgls and "
		     "/proc/PID/cgroup show their paths"),
		  path);
}

static bool
add_time (const struct target *target, bool with_children,
	  struct cpu_time *time)
{
  if (target->cgroup >= 0)
    return procfs_add_cgroup_time (target->cgroup, time);
  bool ok
      = target->pids.ids.count != 0 || procfs_add_cpu_time (0, false, time);
  for (size_t i = 0; i < target->pids.ids.count; i++)
    ok &= procfs_add_cpu_time (target->pids.ids.items[i], with_children, time);
  return ok;
}

bool
target_begin (struct target *target, const struct options *options,
	      struct failure *why)
{
  *target = (struct target){ .cgroup = -1,
			     .is_command = options->command != NULL };
  struct pollfd signals = { .fd = signals_watch (), .events = POLLIN };
  if (signals.fd < 0)
    return fail (why, errno, _ ("cannot watch for signals"));
  VECTOR_PUSH (&target->polls, signals);

  if (target->is_command)
    {
      if (!launch_begin (&target->launch, options->command, signals_restore,
			 why))
	return false;
      VECTOR_PUSH (&target->pids.ids, (uint32_t) target->launch.pid);
      return true;
    }

  if (!procfs_is_ours ())
    return fail (why, 0,
		 _ ("/proc is missing, or is that of another PID namespace; "
		    "mount it, as 'unshare --mount-proc' does"));
  if (options->cgroup != NULL && !open_cgroup (target, options->cgroup, why))
    return false;
  for (size_t i = 0; i < options->pids.ids.count; i++)
    if (!add_process (target, options->pids.ids.items[i], why))
      return false;
  return true;
}

void
target_start_clock (struct target *target, bool with_children)
{
  if (!target->is_command)
    add_time (target, with_children, &target->start_time);
}

void
target_end (struct target *target)
{
  launch_cancel (&target->launch);
  if (target->polls.count != 0)
    file_close (target->cgroup);
  for (size_t i = 0; i < target->polls.count; i++)
    file_close (target->polls.items[i].fd);
  free (target->polls.items);
  free (target->watched.ids.items);
  free (target->pids.ids.items);
}

static void
take_signals (struct target *target)
{
  bool from_terminal;
  for (int number;
       (number = signals_next (target->polls.items[0].fd, &from_terminal))
       != 0;)
    if (number == SIGCHLD)
      launch_has_ended (&target->launch);
    else if (number == SIGUSR1)
      target->wants_snapshot = true;
    else
      {
	target->was_signalled = true;
	signals_pass_on (target->launch.pid, number, from_terminal);
      }
}

bool
target_is_over (struct target *target)
{
  if (target->polls.items[0].revents != 0)
    take_signals (target);
  if (target->is_command)
    return target->launch.pid == 0;

  struct pollfd *polls = target->polls.items + 1;
  for (size_t i = target->watched.ids.count; i-- > 0;)
    if (polls[i].fd >= 0
	    ? polls[i].revents != 0
	    : !procfs_process_is_alive (target->watched.ids.items[i]))
      {
	file_close (polls[i].fd);
	polls[i] = target->polls.items[--target->polls.count];
	target->watched.ids.items[i]
	    = target->watched.ids.items[--target->watched.ids.count];
      }
  return target->was_signalled
	 || (target->pids.ids.count != 0 && target->watched.ids.count == 0);
}

void
target_start_writing (struct target *target)
{
  take_signals (target);

  /* Scripts end the process of -p and then us.  */
  signals_allow_interruption (
      target->launch.pid, target->was_signalled || target->launch.signal != 0
			      || !target->is_command);
}

void
target_wait (struct target *target)
{
  signals_forbid_interruption ();
  while (target->launch.pid != 0)
    {
      poll (target->polls.items, 1, -1);
      take_signals (target);
    }
}

bool
target_cpu_time (const struct target *target, bool with_children,
		 struct cpu_time *time)
{
  *time = target->launch.time;
  if (target->is_command && target->launch.pid == 0)
    return true;
  if (!add_time (target, with_children || target->is_command, time)
      || time->user_ns < target->start_time.user_ns
      || time->kernel_ns < target->start_time.kernel_ns)
    return false;
  time->user_ns -= target->start_time.user_ns;
  time->kernel_ns -= target->start_time.kernel_ns;
  return true;
}
