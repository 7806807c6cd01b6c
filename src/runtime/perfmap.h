/* The names that JIT compilers write to /tmp/perf-PID.map.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef RUNTIME_PERFMAP_H
#define RUNTIME_PERFMAP_H 1

#include "util/system.h"

/* The way to the map of one process, which stays open after it has gone.  */
struct perfmap
{
  /* Its /tmp, or -1.  */
  int folder;
  /* Its pid in its own namespace, and its user.  */
  uint32_t pid;
  uid_t user;
  /* When it started, since 1970: an older map is another process's.  */
  time_t start;
};

enum perfmap_result
{
  PERFMAP_READ,
  PERFMAP_ABSENT,
  PERFMAP_WRONG_OWNER
};

struct perfmap_line
{
  uint64_t start_pc;
  uint64_t size;
  const char *name;
};

/* An address to name.  The caller frees NAME, which starts as NULL.  */
struct perfmap_query
{
  uint64_t pc;
  char *name;
  /* For the caller.  */
  uint32_t tag;
};

/* Fill *MAP for process PID, of which LIVE_ID is a live thread.  Release it
   with perfmap_close.  */
extern void perfmap_open (struct perfmap *map, uint32_t pid, uint32_t live_id);
extern void perfmap_close (struct perfmap *map);

/* Name the COUNT QUERIES, which are sorted by pc, from the file of MAP.  */
extern enum perfmap_result perfmap_read (const struct perfmap *map,
					 struct perfmap_query *queries,
					 size_t count);

/* The same from STREAM.  Where lines overlap the later wins, since code is
   replaced as time goes on.  The name on an unfinished last line may be cut,
   so it gets "..." and replaces no other.  */
extern void perfmap_parse (FILE *stream, struct perfmap_query *queries,
			   size_t count);

/* Give TAKE, with CONTEXT, each finished line of the file of MAP from *POSITION on, and move that
   past them.  */
extern void perfmap_follow (const struct perfmap *map, uint64_t *position,
			    void (*take) (void *context,
					  const struct perfmap_line *line),
			    void *context);

/* A map as it was when its process forked, which names the code that the child has inherited.  */
struct perfmap_copy
{
  int fd;
  uint64_t size;
};

/* Return a copy of MAP or, if that is NULL or has no file, of OLDER; or NULL.  Free it with perfmap_free_copy.  */
extern struct perfmap_copy *perfmap_copy (const struct perfmap *map,
					  const struct perfmap_copy *older);
extern void perfmap_free_copy (struct perfmap_copy *copy);

/* As perfmap_read, from COPY, which may be NULL.  */
extern void perfmap_read_copy (const struct perfmap_copy *copy,
			       struct perfmap_query *queries, size_t count);

/* Delete the file of MAP, if it is that process's.  */
extern void perfmap_remove (const struct perfmap *map);

#endif
