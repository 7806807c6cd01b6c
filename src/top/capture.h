/* Holding back what the command and we write, while the screen is in use.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef TOP_CAPTURE_H
#define TOP_CAPTURE_H 1

#include "util/failure.h"

/* The command writes to a pseudo-terminal, so that it buffers as it would without us.  A child copies
   from that to a file, so that the command never waits for us and outlives us unharmed.  */
struct capture
{
  FILE *file;
  /* The bytes before this have been passed on.  */
  uint64_t start;
  /* Or -1: the command's end of the pseudo-terminal, until it has that; a pipe that closes when the
     child has copied all; and our real standard error while that is diverted.  */
  int command_fd;
  int relay_fd;
  int log_fd;
};

/* Either way, release CAPTURE with capture_end, which also accepts all zeros.  */
extern bool capture_begin (struct capture *capture, bool has_command,
			   struct failure *why);
extern void capture_end (struct capture *capture);

/* In the command's process: keep it from the terminal.  */
extern void capture_command (const struct capture *capture);

/* Once any command has been forked: send our own messages there too, if they would go to a
   terminal.  */
extern void capture_divert (struct capture *capture);

/* Return how many bytes have come in all.  */
extern uint64_t capture_size (const struct capture *capture);

/* Return about the last SIZE bytes, without any NUL.  The caller frees them.  */
extern char *capture_tail (const struct capture *capture, size_t size);

/* End any diversion, and pass on to the terminal what has not been.  */
extern void capture_release (struct capture *capture);

#endif
