/* Where the chosen outputs go.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "output/destination.h"

#include <elf.h>
#include <signal.h>

#include "util/alloc.h"
#include "util/file.h"
#include "util/log.h"

bool
destination_is_stdout (const struct destination *destination)
{
  enum output_target target = destination->format->target;
  return target == TO_STDOUT
	 || (target == TO_FILE
	     && (strcmp (destination->argument, "-") == 0
		 || strcmp (destination->argument, "/dev/stdout") == 0));
}

/* The only links that are followed are those by which shells name pipes.  */
static bool
is_descriptor_name (const char *path)
{
  return startswith (path, "/dev/fd/") || startswith (path, "/proc/self/fd/")
	 || strcmp (path, "/dev/stderr") == 0
	 || strcmp (path, "/dev/stdin") == 0;
}

bool
destination_is_descriptor (const struct destination *destination)
{
  return destination_is_stdout (destination)
	 || (destination->format->target == TO_FILE
	     && is_descriptor_name (destination->argument));
}

/* Open a pipe or a device.  With O_NONBLOCK in FLAGS, a FIFO that has no reader
   gives ENXIO.  */
static FILE *
open_special (const char *path, int flags)
{
  int fd = open (path, flags | O_WRONLY | O_APPEND | O_CLOEXEC | O_NOCTTY
			   | (is_descriptor_name (path) ? 0 : O_NOFOLLOW));
  FILE *stream = fd >= 0 && fcntl (fd, F_SETFL, O_APPEND) == 0
		     ? fdopen (fd, "a")
		     : NULL;
  if (stream == NULL)
    file_close (fd);
  return stream;
}

/* In "--flamegraph ./prog", the program is taken for the option's file.  */
static bool
is_program (const char *path)
{
  char start[SELFMAG];
  AUTO_CLOSE int fd = file_open_regular (AT_FDCWD, path, O_NOFOLLOW, NULL);
  return fd >= 0 && file_read_at (fd, start, sizeof start, 0)
	 && (memcmp (start, ELFMAG, SELFMAG) == 0
	     || memcmp (start, "#!", 2) == 0);
}

static bool
open_parent (struct destination *destination, struct failure *why)
{
  const char *path = destination->argument;
  const char *name = basename (path);
  struct stat status;
  bool exists = lstat (path, &status) == 0;
  int error = exists ? 0 : errno;
  if (name[0] == '\0' || (exists && S_ISDIR (status.st_mode)))
    return fail (why, 0,
		 _ ("--%s needs the name of a file, which '%s' is not"),
		 destination->format->name, path);
  if (error == ENAMETOOLONG)
    return fail (why, error, _ ("cannot write '%s'"), path);

  if (exists && is_program (path))
    return fail (why, 0,
		 _ ("--%s would overwrite the program '%s'; write --%s=FILE "
		    "before the command"),
		 destination->format->name, path, destination->format->name);

  destination->is_special
      = exists
	&& (is_descriptor_name (path) || S_ISFIFO (status.st_mode)
	    || S_ISCHR (status.st_mode));
  if (destination->is_special)
    {
      destination->stream = open_special (path, O_NONBLOCK);
      if (destination->stream == NULL
	  && (errno != ENXIO || !S_ISFIFO (status.st_mode)))
	return fail (why, errno, _ ("cannot write '%s'"), path);
      if (destination->stream == NULL)
	log_warning (
	    _ ("nothing is reading '%s'; start its reader, for which the "
	       "output will wait"),
	    path);
      return true;
    }
  if (exists && !S_ISREG (status.st_mode) && !S_ISLNK (status.st_mode))
    return fail (why, 0,
		 _ ("--%s needs the name of a file, which '%s' is not"),
		 destination->format->name, path);
  return folder_open_parent (&destination->folder, path, why);
}

bool
destination_open (struct destination *destination,
		  const struct output_options *options,
		  const struct profile *baseline, struct failure *why)
{
  const struct output_format *format = destination->format;
  if (format->check != NULL
      && !format->check (
	  &(struct output_job){ .options = options,
				.argument = destination->argument,
				.baseline = baseline },
	  why))
    return false;
  if (format->target == TO_FOLDER)
    return folder_open (&destination->folder, destination->argument, true,
			why);
  return format->target != TO_FILE || destination_is_stdout (destination)
	 || open_parent (destination, why);
}

void
destination_close (struct destination *destination)
{
  folder_close (&destination->folder);
  if (destination->stream != NULL)
    fclose (destination->stream);
  destination->stream = NULL;
}

static bool
write_stream (const struct destination *destination,
	      const struct output_job *job, const char *name,
	      struct failure *why)
{
  if (!destination->format->write (job, why))
    return false;

  /* A reader that has seen enough, such as head, is no failure.  */
  if ((fflush (job->stream) == 0 && !ferror (job->stream)) || errno == EPIPE)
    return true;
  return fail (why, errno, _ ("cannot write to %s"), name);
}

static bool
write_special (struct destination *destination, struct output_job job,
	       struct failure *why)
{
  const char *path = destination->argument;
  job.stream = destination->stream ?: open_special (path, 0);
  destination->stream = NULL;
  if (job.stream == NULL)
    return fail (why, errno, _ ("cannot write '%s'"), path);
  bool ok = write_stream (destination, &job, path, why);
  fclose (job.stream);
  return ok;
}

/* To end while a file has a hidden name would leave that behind, and to end
   between the files of a folder would leave some old and some new.  So signals
   wait until the mask in *USUAL is set again.  */
static void
hold_signals (sigset_t *usual)
{
  sigset_t all;
  sigfillset (&all);
  sigprocmask (SIG_BLOCK, &all, usual);
}

static bool
write_file (const struct destination *destination, struct output_job job,
	    struct failure *why)
{
  const char *name = basename (destination->argument);
  struct atomic_file file;
  sigset_t usual;
  hold_signals (&usual);
  bool ok = atomic_file_begin (&file, &destination->folder, name, 0666, why);
  if (ok)
    {
      if (file.temporary.text[0] == '\0')
	sigprocmask (SIG_SETMASK, &usual, NULL);
      job.stream = file.stream;
      ok = destination->format->write (&job, why);
      hold_signals (NULL);
      ok = ok && atomic_file_finish (&file, name, why)
	   && atomic_file_replace (&file, name, why);
    }
  atomic_file_discard (&file);
  sigprocmask (SIG_SETMASK, &usual, NULL);
  return ok;
}

bool
destination_write (struct destination *destination, struct output_job job,
		   struct failure *why)
{
  job.argument = destination->argument;
  if (destination_is_stdout (destination))
    {
      job.stream = stdout;
      return write_stream (destination, &job, _ ("standard output"), why);
    }
  if (destination->is_special)
    return write_special (destination, job, why);
  folder_revive (&destination->folder);
  if (destination->format->target == TO_FILE)
    return write_file (destination, job, why);

  sigset_t usual;
  hold_signals (&usual);
  job.folder = &destination->folder;
  bool ok = destination->format->write (&job, why);
  sigprocmask (SIG_SETMASK, &usual, NULL);
  return ok;
}
