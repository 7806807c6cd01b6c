/* Our signals and limits, and the command's.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef CLI_SIGNALS_H
#define CLI_SIGNALS_H 1

#include <stdbool.h>

/* Make a closed pipe or a limit on file size an error rather than our death,
   take all the descriptors that we may, and keep files off the standard ones.  */
extern void signals_prepare (void);

/* Block the signals that steer a run, and return a descriptor that is readable
   while one is pending, or -1.  */
extern int signals_watch (void);

/* Return the next of them from FD, or zero.  *FROM_TERMINAL says whether the
   kernel sent it, as it does to a whole job for Ctrl-C.  */
extern int signals_next (int fd, bool *from_terminal);

/* In a child, undo all of the above.  */
extern void signals_restore (void);

#endif
