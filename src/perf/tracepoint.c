/* The kernel's tracepoints, by name.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "perf/tracepoint.h"

#include <sys/syscall.h>

#include "util/alloc.h"
#include "util/file.h"

/* From linux/mount.h, which clashes with other headers.  */
#define MOUNT_CLOEXEC 1
#define MOUNT_CREATE 6

#define WORD "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_-"

bool
tracepoint_is_name (const char *text)
{
  size_t system = strspn (text, WORD);
  if (system == 0 || text[system] != ':')
    return false;
  /* A single letter is a modifier.  */
  const char *name = text + system + 1;
  size_t length = strspn (name, WORD);
  return length > 2 && (name[length] == '\0' || name[length] == ':');
}

bool
tracepoint_is_system_call (const char *text)
{
  return startswith (text, "syscalls:") || startswith (text, "raw_syscalls:");
}

/* Mount tracefs where nobody else sees it, for as long as the result is open.  */
static int
mount_privately (void)
{
#ifdef SYS_fsopen
  AUTO_CLOSE int context
      = (int) syscall (SYS_fsopen, "tracefs", MOUNT_CLOEXEC);
  if (context >= 0
      && syscall (SYS_fsconfig, context, MOUNT_CREATE, NULL, NULL, 0) == 0)
    return (int) syscall (SYS_fsmount, context, MOUNT_CLOEXEC, 0);
#endif
  return -1;
}

/* Return the top of tracefs, or -1.  */
static int
open_tracefs (void)
{
  static const char *const paths[]
      = { "/sys/kernel/tracing", "/sys/kernel/debug/tracing" };
  for (size_t i = 0; i < COUNT_OF (paths); i++)
    {
      int fd = open (paths[i], O_PATH | O_DIRECTORY | O_CLOEXEC);
      if (fd >= 0 && faccessat (fd, "events", X_OK, AT_EACCESS) == 0)
	return fd;
      file_close (fd);
    }
  return mount_privately ();
}

/* Return the text of the file PATH in TRACEFS, or NULL.  The caller frees it.  */
static char *
read_text (int tracefs, const char *path)
{
  struct buffer text = { 0 };
  AUTO_CLOSE int fd = openat (tracefs, path, O_RDONLY | O_CLOEXEC);
  if (fd >= 0 && file_read_all (fd, SIZE_MAX / 2, &text))
    return (char *) text.data;
  free (text.data);
  return NULL;
}

/* Give ATTR the rate of MODIFIER, which is empty or starts with its colon.  */
static bool
parse_rate (const char *modifier, struct perf_event_attr *attr)
{
  if (modifier[0] == '\0')
    return true;
  attr->freq = startswith (modifier, ":freq=");
  if (!attr->freq && !startswith (modifier, ":period="))
    return false;
  char *end;
  const char *digits = strchr (modifier, '=') + 1;
  attr->sample_period = strtoull (digits, &end, 10);
  return isdigit ((unsigned char) digits[0]) && *end == '\0'
	 && attr->sample_period - 1 < INT64_MAX;
}

bool
tracepoint_encode (const char *text, struct perf_event_attr *attr,
		   struct failure *why)
{
  int system = (int) strcspn (text, ":");
  const char *name = text + system + 1;
  int length = (int) strcspn (name, ":");
  AUTO_FREE char *path
      = xasprintf ("events/%.*s/%.*s/id", system, text, length, name);
  AUTO_CLOSE int tracefs = open_tracefs ();
  AUTO_FREE char *id = tracefs >= 0 ? read_text (tracefs, path) : NULL;
  if (id == NULL && (tracefs < 0 || errno == EACCES))
    return fail (
	why, 0,
	geteuid () != 0
	    ? _ ("unknown event '%s', unless it is a tracepoint, which takes "
		 "the permission to read /sys/kernel/tracing and to sample "
		 "the kernel; run with sudo, or see --event-list")
	    : _ ("unknown event '%s', unless it is a tracepoint, which takes "
		 "tracefs; mount that on /sys/kernel/tracing, or see "
		 "--event-list"),
	text);
  if (id == NULL)
    return fail (why, 0,
		 _ ("unknown event '%s'; --event-list shows the names"), text);

  *attr = (struct perf_event_attr){ .type = PERF_TYPE_TRACEPOINT,
				    .size = sizeof *attr,
				    .config = strtoull (id, NULL, 10),
				    .exclude_hv = 1 };
  return parse_rate (name + length, attr)
	 || fail (why, 0,
		  _ ("bad event '%s'; a tracepoint is SYSTEM:NAME, with "
		     ":period=N or :freq=HZ to sample only some"),
		  text);
}

void
tracepoint_list (FILE *stream)
{
  AUTO_CLOSE int tracefs = open_tracefs ();
  AUTO_FREE char *names
      = tracefs >= 0 ? read_text (tracefs, "available_events") : NULL;
  if (names != NULL)
    fputs (names, stream);
}
