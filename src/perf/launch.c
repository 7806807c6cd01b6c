/* Starting the command to be profiled.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "perf/launch.h"

#include <signal.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include "util/clock.h"
#include "util/file.h"

#define STATUS_NOT_RUNNABLE 126
#define STATUS_NOT_FOUND 127

static void __attribute__ ((noreturn))
run_child (int channel, char *const *arguments, void (*prepare) (void *),
	   void *context)
{
  char go;
  if (TEMP_FAILURE_RETRY (read (channel, &go, 1)) != 1)
    _exit (STATUS_NOT_RUNNABLE);
  if (prepare != NULL)
    prepare (context);
  execvp (arguments[0], arguments);
  int error = errno;
  send (channel, &error, sizeof error, MSG_NOSIGNAL);
  _exit (error == ENOENT ? STATUS_NOT_FOUND : STATUS_NOT_RUNNABLE);
}

bool
launch_begin (struct launch *launch, char *const *arguments,
	      void (*prepare) (void *), void *context, struct failure *why)
{
  int ends[2] = { -1, -1 };
  pid_t pid = socketpair (AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) == 0
		  ? fork ()
		  : -1;
  if (pid == 0)
    {
      close (ends[0]);
      run_child (ends[1], arguments, prepare, context);
    }
  file_close (ends[1]);
  if (pid < 0)
    {
      file_close (ends[0]);
      failure_set (why, errno, _ ("cannot make a process for '%s'"),
		   arguments[0]);
      failure_advise (why, _ ("check 'ulimit -u' and 'ulimit -n'"));
      return false;
    }
  *launch = (struct launch){ .pid = pid,
			     .name = arguments[0],
			     .channel = ends[0] };
  return true;
}

static uint64_t
ns_of (struct timeval time)
{
  return (uint64_t) time.tv_sec * NS_PER_SECOND
	 + (uint64_t) time.tv_usec * 1000;
}

static bool
reap (struct launch *launch, int flags)
{
  int status;
  struct rusage usage;
  if (launch->pid != 0
      && TEMP_FAILURE_RETRY (wait4 (launch->pid, &status, flags, &usage)) > 0)
    {
      launch->pid = 0;
      launch->signal = WIFSIGNALED (status) ? WTERMSIG (status) : 0;
      launch->status = WIFSIGNALED (status) ? 128 + WTERMSIG (status)
					    : WEXITSTATUS (status);
      launch->time = (struct cpu_time){ .user_ns = ns_of (usage.ru_utime),
					.kernel_ns = ns_of (usage.ru_stime) };
    }
  return launch->pid == 0;
}

bool
launch_release (struct launch *launch, struct failure *why)
{
  /* A successful exec closes the child's end.  */
  int error = 0;
  send (launch->channel, "", 1, MSG_NOSIGNAL);
  bool failed
      = TEMP_FAILURE_RETRY (read (launch->channel, &error, sizeof error))
	== sizeof error;
  file_close (launch->channel);
  if (!failed)
    return true;

  reap (launch, 0);
  failure_set (why, error, _ ("cannot run '%s'"), launch->name);
  if (error != ENOENT)
    failure_advise (why,
		    _ ("check that it is a program that you may execute"));
  else if (strchr (launch->name, '/') != NULL
	   && access (launch->name, F_OK) == 0)
    failure_advise (why, _ ("the file is there, so install the interpreter or "
			    "dynamic linker that it names"));
  else
    failure_advise (why, _ ("check the name and PATH, and write ./NAME for a "
			    "program in this folder"));
  return false;
}

void
launch_cancel (struct launch *launch)
{
  if (launch->pid == 0)
    return;
  file_close (launch->channel);
  reap (launch, 0);
}

void
launch_terminate (const struct launch *launch)
{
  AUTO_FREE struct id_list family = { 0 };
  AUTO (map_clear) struct map known = { 0 };
  VECTOR_PUSH (&family, (uint32_t) launch->pid);
  for (size_t i = 0; i < family.count && procfs_is_ours (); i++)
    procfs_children (family.items[i], &family, &known);
  VECTOR_FOREACH (pid, &family)
    {
      kill ((pid_t) *pid, SIGTERM);
      kill ((pid_t) *pid, SIGCONT);
    }
}

bool
launch_has_ended (struct launch *launch)
{
  return reap (launch, WNOHANG);
}
