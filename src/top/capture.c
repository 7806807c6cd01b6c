/* Holding back what the command and we write, while the screen is in use.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "top/capture.h"

#include <poll.h>
#include <pty.h>

#include "util/alloc.h"
#include "util/file.h"
#include "util/log.h"

#define KEPT_SIZE ((uint64_t) 1 << 20)

/* How long the child may take to copy the last words of a command.  */
#define RELAY_MS 50

uint64_t
capture_size (const struct capture *capture)
{
  struct stat status;
  return fstat (fileno (capture->file), &status) == 0
	     ? (uint64_t) status.st_size
	     : 0;
}

/* Copy from FD until nobody has its other end, and free the room of what is too old.  */
static void __attribute__ ((noreturn))
relay (const struct capture *capture, int fd)
{
  for (int i = 0; i <= STDERR_FILENO; i++)
    close (i);
  close (capture->command_fd);
  char bytes[BUFSIZ];
  uint64_t copied = 0;
  for (ssize_t size;
       (size = TEMP_FAILURE_RETRY (read (fd, bytes, sizeof bytes))) > 0;)
    {
      if (write (fileno (capture->file), bytes, (size_t) size) > 0)
	copied += (uint64_t) size;
      if (copied > 2 * KEPT_SIZE && copied % KEPT_SIZE < (uint64_t) size)
	fallocate (fileno (capture->file),
		   FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, 0,
		   (off_t) (copied - 2 * KEPT_SIZE));
    }
  _exit (EXIT_SUCCESS);
}

static bool
start_relay (struct capture *capture)
{
  struct termios modes = { 0 };
  struct winsize size = { 0 };
  tcgetattr (STDOUT_FILENO, &modes);
  ioctl (STDOUT_FILENO, TIOCGWINSZ, &size);
  modes.c_oflag &= ~(tcflag_t) OPOST;
  AUTO_CLOSE int fd = -1;
  int ends[2];
  if (openpty (&fd, &capture->command_fd, NULL, &modes, &size) != 0
      || pipe2 (ends, O_CLOEXEC) != 0)
    return false;
  fcntl (capture->command_fd, F_SETFD, FD_CLOEXEC);
  capture->relay_fd = ends[0];
  pid_t pid = fork ();
  if (pid == 0)
    relay (capture, fd);
  file_close (ends[1]);
  return pid > 0;
}

bool
capture_begin (struct capture *capture, bool has_command, struct failure *why)
{
  *capture = (struct capture){ tmpfile (), .command_fd = -1, .relay_fd = -1,
			       .log_fd = -1 };
  if (capture->file != NULL
      && fcntl (fileno (capture->file), F_SETFD, FD_CLOEXEC) == 0
      && fcntl (fileno (capture->file), F_SETFL, O_APPEND) == 0
      && (!has_command || start_relay (capture)))
    return true;
  failure_set (
      why, errno,
      _ ("--top cannot hold back the output that would spoil its screen"));
  failure_advise (why, _ ("it needs /tmp, /dev/pts and a further process"));
  return false;
}

static void
close_once (int *fd)
{
  file_close (*fd);
  *fd = -1;
}

void
capture_end (struct capture *capture)
{
  if (capture->file == NULL)
    return;
  close_once (&capture->command_fd);
  capture_release (capture);
  file_close (capture->relay_fd);
  fclose (capture->file);
}

void
capture_command (const struct capture *capture)
{
  if (isatty (STDIN_FILENO))
    dup2 (open ("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
  for (int fd = STDOUT_FILENO; fd <= STDERR_FILENO; fd++)
    if (isatty (fd))
      dup2 (capture->command_fd, fd);
}

void
capture_divert (struct capture *capture)
{
  close_once (&capture->command_fd);
  log_clear_status ();
  log_flush ();
  if (isatty (STDERR_FILENO)
      && (capture->log_fd = fcntl (STDERR_FILENO, F_DUPFD_CLOEXEC, 3)) >= 0)
    dup2 (fileno (capture->file), STDERR_FILENO);
}

/* Return the SIZE bytes before END, and a NUL.  */
static char *
read_before (const struct capture *capture, uint64_t end, size_t size)
{
  char *bytes = xcalloc (size + 1, 1);
  file_read_at (fileno (capture->file), bytes, size, end - size);
  return bytes;
}

char *
capture_tail (const struct capture *capture, size_t size)
{
  uint64_t end = capture_size (capture);
  size = (size_t) MIN (size, end);
  char *text = read_before (capture, end, size);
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
  close_once (&capture->log_fd);
  if (capture->relay_fd >= 0)
    poll (&(struct pollfd){ .fd = capture->relay_fd }, 1, RELAY_MS);

  uint64_t end = capture_size (capture);
  size_t size = (size_t) MIN (end - capture->start, KEPT_SIZE);
  AUTO_FREE char *bytes = read_before (capture, end, size);
  if (end - capture->start > size)
    log_warning (_ ("%" PRIu64
		    " bytes of the command's output were dropped, as "
		    "--top holds back just the last MiB; redirect it within "
		    "the command"),
		 end - capture->start - size);
  fwrite (bytes, 1, size, stdout);
  fflush (stdout);
  capture->start = end;
}
