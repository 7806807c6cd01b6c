/* The names that JIT compilers write to /tmp/perf-PID.map.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "store/perfmap.h"

#include "util/alloc.h"
#include "util/clock.h"
#include "util/file.h"
#include "util/sort.h"

/* Longer names are cut, and a longer file is read only that far.  */
#define LINE_LIMIT 4096
#define FILE_LIMIT ((uint64_t) 1 << 30)

/* Return the last number on the line of STATUS that starts with KEY.  */
static unsigned long
last_field (const char *status, const char *key, unsigned long fallback)
{
  const char *line = strstr (status, key);
  if (line == NULL)
    return fallback;
  const char *field = strchrnul (line + 1, '\n');
  while (isdigit ((unsigned char) field[-1]))
    field--;
  return strtoul (field, NULL, 10);
}

static time_t
start_time (uint32_t pid)
{
  AUTO_FREE char *text = file_read_text ("/proc/%" PRIu32 "/stat", pid);
  const char *field = text != NULL ? strrchr (text, ')') : NULL;
  for (int i = 2; field != NULL && i < 22; i++)
    field = strchr (field + 1, ' ');
  if (field == NULL)
    return 0;
  return (time_t) ((clock_ns (CLOCK_REALTIME) - clock_ns (CLOCK_BOOTTIME))
		       / NS_PER_SECOND
		   + strtoull (field, NULL, 10)
			 / (uint64_t) sysconf (_SC_CLK_TCK));
}

void
perfmap_open (struct perfmap *map, uint32_t pid, uint32_t live_id)
{
  char path[64];
  snprintf (path, sizeof path, "/proc/%" PRIu32 "/root/tmp", live_id);
  AUTO_FREE char *status = file_read_text ("/proc/%" PRIu32 "/status", pid);
  *map = (struct perfmap){ .folder
			   = open (path, O_PATH | O_DIRECTORY | O_CLOEXEC),
			   .pid = pid,
			   .user = geteuid (),
			   .start = start_time (pid) };
  if (status != NULL)
    {
      map->pid = (uint32_t) last_field (status, "\nNSpid:", pid);
      map->user = (uid_t) last_field (status, "\nUid:", map->user);
    }

  /* A process that has gone already was most likely like us.  */
  if (map->folder < 0 && map->pid == pid)
    map->folder = open ("/tmp", O_PATH | O_DIRECTORY | O_CLOEXEC);
  if (map->start == 0)
    map->start = time (NULL) - 60;
}

void
perfmap_close (struct perfmap *map)
{
  file_close (map->folder);
  map->folder = -1;
}

/* Read a line into LINE, without its end.  Return false if there is none
   within *BUDGET bytes.  */
static bool
read_line (FILE *stream, char line[LINE_LIMIT], uint64_t *budget)
{
  size_t length = 0;
  for (int byte; (byte = getc_unlocked (stream)) != '\n'; --*budget)
    if (byte == EOF && length != 0)
      break;
    else if (byte == EOF || *budget == 0)
      return false;
    else if (length < LINE_LIMIT - 1)
      line[length++] = (char) byte;
  while (length > 0 && isspace ((unsigned char) line[length - 1]))
    length--;
  line[length] = '\0';
  return true;
}

static bool
read_hex (char **text, uint64_t *value)
{
  *text += strspn (*text, " \t");
  if (!isxdigit ((unsigned char) **text))
    return false;
  *value = strtoull (*text, text, 16);
  return **text == ' ' || **text == '\t';
}

void
perfmap_parse (FILE *stream, struct perfmap_query *queries, size_t count)
{
  char line[LINE_LIMIT];
  for (uint64_t budget = FILE_LIMIT;
       budget > 0 && read_line (stream, line, &budget); budget -= budget > 0)
    {
      uint64_t start;
      uint64_t size;
      char *text = strncmp (line, "\xef\xbb\xbf", 3) == 0 ? line + 3 : line;
      if (!read_hex (&text, &start) || !read_hex (&text, &size))
	continue;
      text += strspn (text, " \t");

      /* Naming counts against the budget too, or lines that each cover
	 everything would take quadratic time.  */
      size_t first
	  = start != 0 ? sort_rank (queries, count, sizeof *queries, start - 1)
		       : 0;
      for (size_t i = first;
	   i < count && queries[i].pc - start < size && budget >= 16;
	   i++, budget -= 16)
	if (!feof (stream))
	  {
	    free (queries[i].name);
	    queries[i].name = xstrdup (text);
	  }
	else if (queries[i].name == NULL)
	  queries[i].name = xasprintf ("%s...", text);
    }
}

enum perfmap_result
perfmap_read (const struct perfmap *map, struct perfmap_query *queries,
	      size_t count)
{
  char name[32];
  struct stat status;
  snprintf (name, sizeof name, "perf-%" PRIu32 ".map", map->pid);
  int fd = map->folder >= 0
	       ? file_open_regular (map->folder, name, O_NOFOLLOW, &status)
	       : -1;
  if (fd < 0 || status.st_uid != map->user || status.st_mtime + 1 < map->start)
    {
      file_close (fd);
      return fd >= 0 && status.st_uid != map->user ? PERFMAP_WRONG_OWNER
						   : PERFMAP_ABSENT;
    }

  FILE *stream = alloc_checked (fdopen (fd, "r"));
  perfmap_parse (stream, queries, count);
  fclose (stream);
  return PERFMAP_READ;
}
