/* Holding back what the command and we write, while the screen is in use.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "top/capture.h"

#include "util/alloc.h"
#include "util/file.h"
#include "util/log.h"

#define KEPT_SIZE ((uint64_t) 8 << 20)

bool
capture_begin (struct capture *capture, struct failure *why)
{
  *capture = (struct capture){ tmpfile (), .log_fd = -1 };
  if (capture->file == NULL)
    {
      failure_set (
	  why, errno,
	  _ ("--top cannot make a file for the messages that it holds back"));
      failure_advise (why, _ ("make /tmp writable"));
      return false;
    }
  fcntl (fileno (capture->file), F_SETFD, FD_CLOEXEC);
  fcntl (fileno (capture->file), F_SETFL, O_APPEND);
  return true;
}

void
capture_end (struct capture *capture)
{
  if (capture->file == NULL)
    return;
  capture_release (capture);
  fclose (capture->file);
}

void
capture_command (const struct capture *capture)
{
  if (isatty (STDIN_FILENO))
    dup2 (open ("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
  for (int fd = STDOUT_FILENO; fd <= STDERR_FILENO; fd++)
    if (isatty (fd))
      dup2 (fileno (capture->file), fd);
}

void
capture_divert (struct capture *capture)
{
  log_clear_status ();
  log_flush ();
  if (isatty (STDERR_FILENO)
      && (capture->log_fd = fcntl (STDERR_FILENO, F_DUPFD_CLOEXEC, 3)) >= 0)
    dup2 (fileno (capture->file), STDERR_FILENO);
}

uint64_t
capture_trim (struct capture *capture)
{
  struct stat status;
  uint64_t size = fstat (fileno (capture->file), &status) == 0
		      ? (uint64_t) status.st_size
		      : 0;

  /* A writer that opens /dev/stdout may truncate it.  */
  capture->start = size >= capture->start ? capture->start : 0;
  if (size - capture->start > KEPT_SIZE)
    {
      capture->dropped += size - KEPT_SIZE - capture->start;
      capture->start = size - KEPT_SIZE;
    }
  if (size > KEPT_SIZE)
    fallocate (fileno (capture->file),
	       FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, 0,
	       (off_t) (size - KEPT_SIZE));
  return size;
}

char *
capture_tail (struct capture *capture, size_t size)
{
  uint64_t end = capture_trim (capture);
  size = (size_t) MIN (size, end - capture->start);
  char *text = xcalloc (size + 1, 1);
  if (file_read_at (fileno (capture->file), text, size, end - size))
    for (size_t i = 0; i < size; i++)
      text[i] = text[i] != '\0' ? text[i] : ' ';
  return text;
}

void
capture_release (struct capture *capture)
{
  log_flush ();
  if (capture->log_fd >= 0)
    dup2 (capture->log_fd, STDERR_FILENO);
  file_close (capture->log_fd);
  capture->log_fd = -1;

  uint64_t end = capture_trim (capture);
  if (capture->dropped != 0)
    log_warning (_ ("%" PRIu64
		    " bytes of the command's output were dropped, as "
		    "--top holds back just the last %" PRIu64
		    " MiB; redirect it within the command"),
		 capture->dropped, KEPT_SIZE >> 20);
  size_t size = (size_t) (end - capture->start);
  AUTO_FREE char *bytes = xmalloc (size);
  if (file_read_at (fileno (capture->file), bytes, size, capture->start))
    fwrite (bytes, 1, size, stdout);
  fflush (stdout);
  capture->start = end;
  capture->dropped = 0;
}
