/* Stopping a parser that has no limit of its own.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

/* A jump out of it could leave malloc half done.  So a timer wipes its input, after
   which it finds the end of the string wherever it looks.  */

#include <config.h>

#include "util/deadline.h"

#include <signal.h>
#include <sys/time.h>

#include "util/alloc.h"
#include "util/buffer.h"

/* For a parser that is stepping over bytes that it saw before they were wiped.  */
#define PADDING 16

/* The timer of setitimer passes nothing to its handler.  That of timer_create does,
   but is refused to a user with too many pending signals.  */
static const struct buffer *volatile watched;

static void
wipe (int number UNUSED)
{
  memset (watched->data, 0, watched->size);
}

char *
deadline_parse (char *(*parse) (char *text), const char *text,
		unsigned milliseconds)
{
  AUTO_FREE struct buffer input = { 0 };
  buffer_add (&input, text, strlen (text));
  buffer_zeros (&input, PADDING);
  watched = &input;

  struct sigaction old_action;
  sigset_t alarm, old_mask;
  sigemptyset (&alarm);
  sigaddset (&alarm, SIGVTALRM);
  sigaction (SIGVTALRM, &(struct sigaction){ .sa_handler = wipe },
	     &old_action);
  sigprocmask (SIG_UNBLOCK, &alarm, &old_mask);
  setitimer (ITIMER_VIRTUAL,
	     &(struct itimerval){ .it_value.tv_usec = 1000L * milliseconds },
	     NULL);

  char *result = parse ((char *) input.data);

  setitimer (ITIMER_VIRTUAL, &(struct itimerval){ 0 }, NULL);
  sigprocmask (SIG_SETMASK, &old_mask, NULL);
  sigaction (SIGVTALRM, &old_action, NULL);
  watched = NULL;
  if (input.data[0] != '\0')
    return result;
  free (result);
  return NULL;
}
