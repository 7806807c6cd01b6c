/* Holding back what the command and we write, while the screen is in use.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef TOP_CAPTURE_H
#define TOP_CAPTURE_H 1

#include "util/failure.h"

/* It is a file, so that a writer never waits for us and outlives us unharmed.  */
struct capture
{
  FILE *file;
  /* The bytes before START have been shown, or else given up, and count in DROPPED.  */
  uint64_t start;
  uint64_t dropped;
  /* Our real standard error while that is diverted, or -1.  */
  int log_fd;
};

/* Either way, release CAPTURE with capture_end.  */
extern bool capture_begin (struct capture *capture, struct failure *why);
extern void capture_end (struct capture *capture);

/* In the command's process: keep it from the terminal.  */
extern void capture_command (const struct capture *capture);

/* Send our own messages there too, if they would go to a terminal.  */
extern void capture_divert (struct capture *capture);

/* Give up the oldest bytes if there are too many, and return how many have come in all.  */
extern uint64_t capture_trim (struct capture *capture);

/* Return about the last SIZE bytes, without any NUL.  The caller frees them.  */
extern char *capture_tail (struct capture *capture, size_t size);

/* End any diversion, and pass on to the terminal what has not been shown.  */
extern void capture_release (struct capture *capture);

#endif
