/* Stopping a parser that has no limit of its own.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

/* A jump out of it could leave malloc half done.  So a timer wipes its input, after
   which it finds the end of the string wherever it looks.  */

#include <config.h>

#include "util/deadline.h"

#include <signal.h>
#include <time.h>

#include "util/alloc.h"
#include "util/buffer.h"

/* For a parser that is stepping over bytes that it saw before they were wiped.  */
#define PADDING 16

static void
wipe (int number UNUSED, siginfo_t *info, void *context UNUSED)
{
  if (info->si_code != SI_TIMER)
    return;
  const struct buffer *input = info->si_value.sival_ptr;
  memset (input->data, 0, input->size);
}

char *
deadline_parse (char *(*parse) (char *text), const char *text,
		unsigned milliseconds)
{
  AUTO_FREE struct buffer input = { 0 };
  buffer_add (&input, text, strlen (text));
  buffer_zeros (&input, PADDING);
  timer_t timer;
  if (timer_create (CLOCK_THREAD_CPUTIME_ID,
		    &(struct sigevent){ .sigev_notify = SIGEV_SIGNAL,
					.sigev_signo = SIGVTALRM,
					.sigev_value.sival_ptr = &input },
		    &timer)
      != 0)
    return NULL;

  struct sigaction old_action;
  sigset_t alarm, old_mask;
  sigemptyset (&alarm);
  sigaddset (&alarm, SIGVTALRM);
  sigaction (
      SIGVTALRM,
      &(struct sigaction){ .sa_sigaction = wipe, .sa_flags = SA_SIGINFO },
      &old_action);
  sigprocmask (SIG_UNBLOCK, &alarm, &old_mask);
  timer_settime (
      timer, 0,
      &(struct itimerspec){ .it_value.tv_nsec = 1000000L * milliseconds },
      NULL);

  char *result = parse ((char *) input.data);

  timer_delete (timer);
  sigprocmask (SIG_SETMASK, &old_mask, NULL);
  sigaction (SIGVTALRM, &old_action, NULL);
  if (input.data[0] != '\0')
    return result;
  free (result);
  return NULL;
}
