/* The lines of /proc/PID/maps.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "util/procmaps.h"

/* The kernel writes a newline in a path as \012.  */
static void
unescape (char *path)
{
  for (char *at; (at = strstr (path, "\\012")) != NULL; path = at + 1)
    {
      *at = '\n';
      memmove (at + 1, at + 4, strlen (at + 4) + 1);
    }
}

bool
procmaps_next (char **text, struct procmaps_entry *entry)
{
  for (char *line; (line = strsep (text, "\n")) != NULL;)
    {
      /* START-END rwxp OFFSET MAJOR:MINOR INODE PATH */
      entry->start_pc = strtoull (line, &line, 16);
      uint64_t end_pc = *line == '-' ? strtoull (line + 1, &line, 16) : 0;
      if (end_pc <= entry->start_pc || strnlen (line, 6) < 6)
	continue;
      entry->size = end_pc - entry->start_pc;
      entry->is_code = line[3] == 'x';
      entry->offset = strtoull (line + 5, &line, 16);
      entry->device = strtoull (line, &line, 16) << 32;
      entry->device |= strtoull (line + (*line == ':'), &line, 16);
      entry->inode = strtoull (line, &line, 10);
      line += strspn (line, " ");
      unescape (line);
      entry->path = line;
      return true;
    }
  return false;
}
