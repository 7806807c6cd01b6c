/* The names that JIT compilers write to /tmp/perf-PID.map.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "runtime/perfmap.h"

#include "util/alloc.h"
#include "util/clock.h"
#include "util/file.h"
#include "util/sort.h"
#include "util/text.h"

/* Longer names are cut, and a longer file is read only that far.  */
#define LINE_LIMIT 4096
#define FILE_LIMIT ((uint64_t) 1 << 30)

/* The same where each line is kept.  */
#define FOLLOW_LIMIT ((uint64_t) 64 << 20)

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
  *map = (struct perfmap){
    .folder = open (path, O_PATH | O_DIRECTORY | O_CLOEXEC),
    .pid = (uint32_t) text_last_field (status, "\nNSpid:", pid),
    .user = (uid_t) text_last_field (status, "\nUid:", geteuid ()),
    .start = start_time (pid)
  };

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

/* Fill *LINE from TEXT, which it then points into.  */
static bool
parse_line (char *text, struct perfmap_line *line)
{
  text += startswith (text, "\xef\xbb\xbf") ? 3 : 0;
  if (!read_hex (&text, &line->start_pc) || !read_hex (&text, &line->size))
    return false;
  line->name = text + strspn (text, " \t");
  return true;
}

static void
parse_up_to (FILE *stream, uint64_t size, struct perfmap_query *queries,
	     size_t count)
{
  char text[LINE_LIMIT];
  for (uint64_t budget = FILE_LIMIT;
       budget > 0 && (size == UINT64_MAX || (uint64_t) ftello (stream) < size)
       && read_line (stream, text, &budget);
       budget -= budget > 0)
    {
      struct perfmap_line line;
      if (!parse_line (text, &line))
	continue;
      uint64_t start = line.start_pc;

      /* Naming counts against the budget too, or lines that each cover
	 everything would take quadratic time.  */
      size_t first
	  = start != 0 ? sort_rank (queries, count, sizeof *queries, start - 1)
		       : 0;
      for (size_t i = first;
	   i < count && queries[i].pc - start < line.size && budget >= 16;
	   i++, budget -= 16)
	if (!feof (stream))
	  {
	    free (queries[i].name);
	    queries[i].name = xstrdup (line.name);
	  }
	else if (queries[i].name == NULL)
	  queries[i].name = xasprintf ("%s...", line.name);
    }
}

void
perfmap_parse (FILE *stream, struct perfmap_query *queries, size_t count)
{
  parse_up_to (stream, UINT64_MAX, queries, count);
}

struct file_name
{
  char text[32];
};

static struct file_name
name_of (const struct perfmap *map)
{
  struct file_name name;
  snprintf (name.text, sizeof name.text, "perf-%" PRIu32 ".map", map->pid);
  return name;
}

/* Return the file of MAP if it can be trusted, or NULL, and say which in *RESULT.  */
static FILE *
open_file (const struct perfmap *map, enum perfmap_result *result)
{
  struct stat status;
  int fd = map->folder >= 0 ? file_open_regular (
	       map->folder, name_of (map).text, O_NOFOLLOW, &status)
			    : -1;
  *result = fd >= 0 && status.st_uid != map->user	 ? PERFMAP_WRONG_OWNER
	    : fd < 0 || status.st_mtime + 1 < map->start ? PERFMAP_ABSENT
							 : PERFMAP_READ;
  if (*result == PERFMAP_READ)
    return alloc_checked (fdopen (fd, "r"));
  file_close (fd);
  return NULL;
}

enum perfmap_result
perfmap_read (const struct perfmap *map, struct perfmap_query *queries,
	      size_t count)
{
  enum perfmap_result result;
  FILE *stream = open_file (map, &result);
  if (stream != NULL)
    {
      perfmap_parse (stream, queries, count);
      fclose (stream);
    }
  return result;
}

void
perfmap_follow (const struct perfmap *map, uint64_t *position,
		void (*take) (void *context, const struct perfmap_line *line),
		void *context)
{
  enum perfmap_result result;
  FILE *stream = open_file (map, &result);
  if (stream == NULL)
    return;
  char text[LINE_LIMIT];
  struct perfmap_line line;
  uint64_t budget = FOLLOW_LIMIT - MIN (*position, FOLLOW_LIMIT);
  if (fseeko (stream, (off_t) *position, SEEK_SET) == 0)
    for (; budget > 0 && read_line (stream, text, &budget) && !feof (stream);
	 budget -= budget > 0)
      {
	*position = FOLLOW_LIMIT - budget + 1;
	if (parse_line (text, &line))
	  take (context, &line);
      }
  fclose (stream);
}

struct perfmap_copy *
perfmap_copy (const struct perfmap *map, const struct perfmap_copy *older)
{
  enum perfmap_result result;
  struct stat status;
  struct perfmap_copy copy
      = older != NULL ? *older : (struct perfmap_copy){ .fd = -1 };
  FILE *stream = map != NULL ? open_file (map, &result) : NULL;
  if (stream != NULL && fstat (fileno (stream), &status) == 0)
    copy = (struct perfmap_copy){ fileno (stream), (uint64_t) status.st_size };
  if (copy.fd >= 0)
    copy.fd = fcntl (copy.fd, F_DUPFD_CLOEXEC, 0);
  if (stream != NULL)
    fclose (stream);
  return copy.fd >= 0 ? memcpy (xmalloc (sizeof copy), &copy, sizeof copy)
		      : NULL;
}

void
perfmap_free_copy (struct perfmap_copy *copy)
{
  if (copy != NULL)
    file_close (copy->fd);
  free (copy);
}

void
perfmap_read_copy (const struct perfmap_copy *copy,
		   struct perfmap_query *queries, size_t count)
{
  if (copy == NULL)
    return;
  /* A snapshot reads it at the same time, and so needs a position of its own.  */
  struct stat status;
  int fd = file_reopen_regular (copy->fd, &status);
  if (fd < 0)
    return;
  FILE *stream = alloc_checked (fdopen (fd, "r"));
  parse_up_to (stream, copy->size, queries, count);
  fclose (stream);
}

void
perfmap_remove (const struct perfmap *map)
{
  enum perfmap_result result;
  FILE *stream = open_file (map, &result);
  if (stream == NULL)
    return;
  unlinkat (map->folder, name_of (map).text, 0);
  fclose (stream);
}
