/* Our signals and limits, and the command's.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "cli/signals.h"

#include <fcntl.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <unistd.h>

#include "util/vector.h"

static const int changed[] = { SIGPIPE, SIGXFSZ, SIGCHLD };

/* As we found them.  */
static struct
{
  struct sigaction actions[COUNT_OF (changed)];
  sigset_t mask;
  struct rlimit files;
} original;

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
signals_watch (void)
{
  /* Batch systems and limits end programs with the last three.  */
  static const int watched[] = { SIGINT,  SIGQUIT, SIGTERM, SIGHUP, SIGCHLD,
				 SIGUSR1, SIGUSR2, SIGALRM, SIGXCPU };
  sigset_t set;
  sigemptyset (&set);
  for (size_t i = 0; i < COUNT_OF (watched); i++)
    sigaddset (&set, watched[i]);

  /* A blocked signal arrives even if it is ignored, as under nohup.  */
  struct sigaction hangup;
  if (sigaction (SIGHUP, NULL, &hangup) == 0 && hangup.sa_handler == SIG_IGN)
    sigdelset (&set, SIGHUP);
  sigprocmask (SIG_BLOCK, &set, NULL);
  return signalfd (-1, &set, SFD_NONBLOCK | SFD_CLOEXEC);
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
