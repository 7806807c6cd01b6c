/* Unwind the samples of a command with its CFI and without, and compare.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

/* Usage: hidden COMMAND [ARGUMENT...]
   Of the samples that the CFI makes whole, print how many there are; how many are
   called whole once the CFI of every file and all debug files are hidden; how many of
   those differ; and how many of the others have a false frame.  */

#include "cfi/cfi.h"
#include "tools/recording.h"
#include "unwind/unwind.h"
#include "util/file.h"

#define LIMIT 4096

struct side
{
  struct tracker *tracker;
  struct unwinder *unwinder;
  struct frame frames[LIMIT];
  size_t count;
  enum unwind_end end;
};

static struct side shown;
static struct side hidden;
static size_t samples, whole, differing, false_parts;

/* Give BINARY the CFI of a copy that has only zeros for it.  */
static void
hide (struct binary *binary)
{
  AUTO (elffile_close) struct elffile file;
  if (!elffile_open (&file, binary_fd (binary)))
    return;
  size_t size = (size_t) file.status.st_size;
  AUTO_FREE char *bytes = xmalloc (size);
  if (!file_read_at (file.fd, bytes, size, 0))
    abort ();
  ELFFILE_FOREACH (at, &file)
    if (strstr (at.name, "_frame") != NULL)
      memset (bytes + at.header.sh_offset, 0, at.header.sh_size);
  AUTO_CLOSE int fd = file_from_memory (bytes, size);
  binary->cfi = cfi_begin (fd, binary->arch, binary->end_vaddr);
}

static void
feed (struct side *side, const struct event *event)
{
  if (event->type != EVENT_SAMPLE)
    tracker_apply (side->tracker, event);
  else
    side->count = unwind_sample (
	side->unwinder, tracker_thread (side->tracker, event)->process, event,
	side->frames, LIMIT, &side->end);
}

static void
compare (void)
{
  size_t same = 0;
  while (same < hidden.count && same < shown.count
	 && hidden.frames[same].pc == shown.frames[same].pc)
    same++;
  bool has_gap = false;
  for (size_t i = 0; i < hidden.count; i++)
    has_gap |= hidden.frames[i].method == FRAME_PAST_GAP;

  bool is_whole = hidden.end == UNWIND_WHOLE && !has_gap;
  bool is_false = is_whole
		      ? same != hidden.count || same != shown.count
		      : same != hidden.count
			    && hidden.frames[same].method != FRAME_PAST_GAP;
  samples++;
  whole += is_whole;
  *(is_whole ? &differing : &false_parts) += is_false;
  if ((is_false || !is_whole) && getenv ("VERBOSE") != NULL)
    printf ("%s after %s %" PRIx64 "\n", is_false ? "false" : "marked",
	    hidden.frames[same - 1].binary->path,
	    hidden.frames[same - 1].vaddr);
}

static void
take (void *context UNUSED, const struct event *event)
{
  feed (&shown, event);
  feed (&hidden, event);
  if (event->type == EVENT_MAP)
    VECTOR_FOREACH (binary, &hidden.tracker->binaries->all)
      if ((*binary)->cfi == NULL)
	hide (*binary);
  if (event->type == EVENT_SAMPLE && shown.end == UNWIND_WHOLE)
    compare ();
}

static void
begin (struct side *side)
{
  side->tracker = tracker_begin (binaries_begin (&access_live),
				 (struct tracker_observer){ 0 });
  side->unwinder = unwind_begin (side->tracker, false);
}

int
main (int argc UNUSED, char **argv)
{
  struct recording recording;
  recording_make (&recording, argv + 1);
  begin (&shown);
  begin (&hidden);
  hidden.tracker->binaries->debug_path = "";
  recording_replay (&recording, &(struct event_sink){ take, .context = NULL });
  recording_free (&recording);
  printf ("samples %zu\nwhole %zu\ndiffering %zu\nfalse_parts %zu\n", samples,
	  whole, differing, false_parts);
  return 0;
}
