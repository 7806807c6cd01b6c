/* Our signals and limits, and the command's.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef CLI_SIGNALS_H
#define CLI_SIGNALS_H 1

#include <signal.h>

#include "util/failure.h"

/* Make a closed pipe or a limit on file size an error rather than our death,
   take all the descriptors that we may, and keep files off the standard ones.  */
extern void signals_prepare (void);

/* Block the signals that steer a run, and return a descriptor that is readable
   while one is pending, or -1.  */
extern int signals_watch (struct failure *why);

/* Return whether NUMBER is one of those that only call for drawing the screen again.  */
static inline bool
signals_is_of_screen (int number)
{
  return number == SIGWINCH || number == SIGCONT;
}

/* Return the next of them from FD, or zero.  *FROM_TERMINAL says whether the
   kernel sent it, as it does to a whole job for Ctrl-C.  */
extern int signals_next (int fd, bool *from_terminal);

/* In a child, undo all of the above.  */
extern void signals_restore (void);

/* Send signal NUMBER to COMMAND, unless that is zero or has had it too.  */
extern void signals_pass_on (pid_t command, int number, bool from_terminal);

/* Have SIGINT, SIGQUIT and SIGTERM end us within a second, and say so.  They are still for
   the child COMMAND while that runs, unless it is zero.  With EXPECTS_ECHO, those
   of the next moment are taken for copies of one that has just come.  */
extern void signals_allow_interruption (pid_t command, bool expects_echo);

/* Leave them to signals_next again.  */
extern void signals_forbid_interruption (void);

#endif
