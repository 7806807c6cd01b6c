/* Our signals and limits, and the command's.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "cli/signals.h"

#include <poll.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/wait.h>

#include "util/clock.h"

/* timeout, sudo and batch systems signal both a process and its group.  */
#define ECHO_NS (250 * NS_PER_MS)

/* A signal that was meant to end the sampling may come when that has just ended.
   So outputs that are nearly done get this long.  */
#define GRACE_SECONDS 1

static const int changed[] = { SIGPIPE, SIGXFSZ, SIGCHLD };

/* As we found them.  */
static struct
{
  struct sigaction actions[COUNT_OF (changed)];
  sigset_t mask;
  struct rlimit files;
} original;

static const int interrupting[] = { SIGINT, SIGQUIT, SIGTERM, SIGALRM };

/* For their handler.  */
static struct
{
  pid_t command;
  uint64_t echo_end;
  /* The signal that we die of when the grace is over, or zero.  */
  int pending;
  char message[256];
} interruption;

/* Block or unblock, as HOW says, the COUNT signals of NUMBERS, and return their
   set.  */
static sigset_t
mask (int how, const int *numbers, size_t count)
{
  sigset_t set;
  sigemptyset (&set);
  for (size_t i = 0; i < count; i++)
    sigaddset (&set, numbers[i]);
  sigprocmask (how, &set, NULL);
  return set;
}

void
signals_prepare (void)
{
  /* While SIGCHLD is ignored, a child's status is thrown away.  */
  for (size_t i = 0; i < COUNT_OF (changed); i++)
    sigaction (changed[i],
	       &(struct sigaction){
		   .sa_handler = changed[i] == SIGCHLD ? SIG_DFL : SIG_IGN },
	       &original.actions[i]);
  sigprocmask (SIG_BLOCK, NULL, &original.mask);
  getrlimit (RLIMIT_NOFILE, &original.files);
  setrlimit (RLIMIT_NOFILE, &(struct rlimit){ original.files.rlim_max,
					      original.files.rlim_max });

  /* Writing to these fails, as it would have if they had stayed closed.  */
  for (int fd = 0; fd <= STDERR_FILENO; fd++)
    if (fcntl (fd, F_GETFD) < 0
	&& open ("/dev/null", O_RDONLY | O_CLOEXEC) < 0)
      break;
}

int
signals_watch (struct failure *why)
{
  /* Batch systems and limits end programs with SIGUSR2, SIGALRM and
     SIGXCPU.  */
  static const int watched[]
      = { SIGINT,  SIGQUIT, SIGTERM,  SIGCHLD, SIGUSR1, SIGUSR2,
	  SIGALRM, SIGXCPU, SIGWINCH, SIGCONT, SIGHUP };

  /* A blocked signal arrives even if it is ignored, as the last is under
     nohup.  */
  struct sigaction hangup;
  bool is_nohup
      = sigaction (SIGHUP, NULL, &hangup) == 0 && hangup.sa_handler == SIG_IGN;
  sigset_t set = mask (SIG_BLOCK, watched, COUNT_OF (watched) - is_nohup);
  int fd = signalfd (-1, &set, SFD_NONBLOCK | SFD_CLOEXEC);
  if (fd < 0)
    failure_set (why, errno, _ ("cannot watch for signals"));
  return fd;
}

int
signals_next (int fd, bool *from_terminal)
{
  struct signalfd_siginfo info;
  if (read (fd, &info, sizeof info) != sizeof info)
    return 0;
  *from_terminal = info.ssi_code == SI_KERNEL;
  return (int) info.ssi_signo;
}

void
signals_restore (void)
{
  for (size_t i = 0; i < COUNT_OF (changed); i++)
    sigaction (changed[i], &original.actions[i], NULL);
  setrlimit (RLIMIT_NOFILE, &original.files);
  sigprocmask (SIG_SETMASK, &original.mask, NULL);
}

void
signals_pass_on (pid_t command, int number, bool from_terminal)
{
  if (command != 0
      && !(from_terminal && (number == SIGINT || number == SIGQUIT)))
    kill (command, number);
}

static bool
is_running (pid_t child)
{
  siginfo_t info = { 0 };
  return child != 0
	 && waitid (P_PID, (id_t) child, &info, WEXITED | WNOHANG | WNOWAIT)
		== 0
	 && info.si_pid == 0;
}

static void __attribute__ ((noreturn)) die_of (int number)
{
  /* Standard error may be the very pipe that is full.  */
  struct pollfd log = { .fd = STDERR_FILENO, .events = POLLOUT };
  if (poll (&log, 1, 0) > 0)
    TEMP_FAILURE_RETRY (
	write (log.fd, interruption.message, strlen (interruption.message)));
  signal (number, SIG_DFL);
  raise (number);

  /* The first process of a namespace is immune.  */
  _exit (128 + number);
}

static void
interrupt (int number, siginfo_t *info, void *context UNUSED)
{
  int saved = errno;
  uint64_t now = clock_ns (CLOCK_MONOTONIC);
  if (number == SIGALRM && interruption.pending != 0)
    die_of (interruption.pending);
  else if (is_running (interruption.command))
    {
      signals_pass_on (interruption.command, number,
		       info->si_code == SI_KERNEL);
      interruption.echo_end = now + ECHO_NS;
    }
  else if (number != SIGALRM && now >= interruption.echo_end)
    {
      if (interruption.pending != 0)
	die_of (number);
      interruption.pending = number;
      interruption.echo_end = now + ECHO_NS;
      alarm (GRACE_SECONDS);
    }
  errno = saved;
}

void
signals_allow_interruption (pid_t command, bool expects_echo)
{
  interruption.command = command;
  interruption.echo_end
      = expects_echo ? clock_ns (CLOCK_MONOTONIC) + ECHO_NS : 0;
  snprintf (
      interruption.message, sizeof interruption.message, "%s: %s\n",
      PACKAGE_NAME,
      _ ("interrupted; files that were not written yet are as they were"));
  for (size_t i = 0; i < COUNT_OF (interrupting); i++)
    sigaction (interrupting[i],
	       &(struct sigaction){ .sa_sigaction = interrupt,
				    .sa_flags
				    = SA_SIGINFO | SA_RESTART | SA_NODEFER },
	       NULL);
  mask (SIG_UNBLOCK, interrupting, COUNT_OF (interrupting));
}

void
signals_forbid_interruption (void)
{
  mask (SIG_BLOCK, interrupting, COUNT_OF (interrupting));
  alarm (0);
}
