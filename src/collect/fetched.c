/* What has been fetched for the sample that comes next.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "collect/fetched.h"

#include "bpf/fetcher.h"
#include "event/fetch.h"
#include "unwind/walk.h"

/* What stands for a page that is not present.  It is neither a return address nor what a fiber
   has in place of one: the page may have been swapped out.  */
#define FILLER UINT64_C (0x0001000100010001)

/* Drop what was fetched from another thread than TID.  */
static void
claim (struct fetched *fetched, uint32_t tid)
{
  if (fetched->tid == tid)
    return;
  fetched->tid = tid;
  fetched->pages.size = 0;
  fetched->has_frames = false;
  fetched->cost_ns = 0;
}

static void
fill (unsigned char *bytes, size_t size)
{
  for (size_t at = 0; at + sizeof (uint64_t) <= size; at += sizeof (uint64_t))
    memcpy (bytes + at, &(uint64_t){ FILLER }, sizeof (uint64_t));
}

/* The pages are laid out as in the stack, after room for all that may come before the first.  */
static void
take_page (struct collector *collector, const struct event *event,
	   struct cursor record)
{
  struct fetched *fetched = &collector->fetched;
  size_t limit = collector->options.stack_limit + FETCH_PAGE_SIZE;
  cursor_u32 (&record);
  fetched->ring = event->ring;
  fetched->serial = cursor_u32 (&record);
  fetched->owes_receipt = true;
  uint64_t address = cursor_u64 (&record);
  const unsigned char *bytes = cursor_take (&record, FETCH_PAGE_SIZE);
  if (bytes == NULL)
    return;

  claim (fetched, event->tid);
  uint64_t offset = address - fetched->pages_address;
  if (fetched->pages.size == 0 || offset > limit
      || limit + offset < fetched->pages.size)
    {
      fetched->pages.size = 0;
      fetched->pages_address = address;
      buffer_extend (&fetched->pages, limit);
      offset = 0;
    }
  size_t hole = limit + (size_t) offset - fetched->pages.size;
  fill (buffer_extend (&fetched->pages, hole), hole);
  buffer_add (&fetched->pages, bytes, FETCH_PAGE_SIZE);
  fetched->room = limit;
}

void
fetched_take_frames (struct fetched *fetched, uint32_t tid,
		     struct cursor record)
{
  if (record.size < offsetof (struct fetch_frames, frames))
    return;
  claim (fetched, tid);
  struct fetch_frames *frames = fetched->frames
      = fetched->frames ?: xmalloc (sizeof *frames);
  size_t size = MIN (record.size, sizeof *frames);
  memcpy (frames, record.data, size);
  fetched->has_frames
      = frames->count <= (size - offsetof (struct fetch_frames, frames))
			     / sizeof *frames->frames;
}

static void
take_ids (struct thread *thread, struct cursor record)
{
  cursor_u32 (&record);
  uint32_t pid = cursor_u32 (&record);
  thread->bpf_tid = cursor_u32 (&record);
  thread->process->bpf_pid = pid;
}

void
fetched_take (struct collector *collector, struct cpython_codes *codes,
	      struct thread *thread, const struct event *event)
{
  struct cursor record
      = cursor_over (event->fetch.bytes, event->fetch.size, HOST_BIG_ENDIAN);
  struct cursor start = record;
  switch (cursor_u32 (&start))
    {
    case FETCH_IDS:
      if (thread != NULL)
	take_ids (thread, record);
      break;
    case FETCH_PAGE:
      take_page (collector, event, record);
      break;
    case FETCH_CODE:
      cpython_codes_add (codes, record);
      break;
    case FETCH_COST:
      claim (&collector->fetched, event->tid);
      collector->fetched.cost_ns = cursor_u32 (&start);
      break;
    case FETCH_FRAMES:
      fetched_take_frames (&collector->fetched, event->tid, record);
      break;
    default:
      break;
    }
}

const struct fetch_frames *
fetched_frames (const struct fetched *fetched, const struct event *event)
{
  return fetched->has_frames && fetched->tid == event->tid ? fetched->frames
							   : NULL;
}

bool
fetched_extend (struct fetched *fetched, struct event *event)
{
  struct event_sample *sample = &event->sample;
  if (fetched->pages.size == 0 || fetched->tid != event->tid
      || sample->arch == NULL)
    return false;
  struct state state;
  walk_first_state (sample, &state);
  uint64_t start = state.stack_start - fetched->pages_address + fetched->room;
  if (start >= fetched->pages.size
      || fetched->pages.size - start <= sample->stack_size)
    return false;

  unsigned char *stack = fetched->pages.data + start;
  size_t copied = (size_t) start + sample->stack_size;
  if (copied < fetched->room)
    fill (fetched->pages.data + copied / 8 * 8,
	  fetched->room - copied / 8 * 8);
  if (sample->stack_size != 0)
    memcpy (stack, sample->stack, sample->stack_size);
  sample->stack = stack;
  sample->stack_size = fetched->pages.size - (size_t) start;
  sample->stack_is_full = true;
  return true;
}

bool
fetched_is_overhead (struct collector *collector, struct thread *thread,
		     const struct event *event)
{
  const struct metric *metric
      = &collector->profile->metrics.items[event->source];
  const struct fetched *fetched = &collector->fetched;
  uint64_t cost = fetched->tid == event->tid ? fetched->cost_ns : 0;
  if (!metric_is_time (metric) || metric->period == 0
      || (cost == 0 && !event->sample.stack_is_full))
    return false;
  bool is_due = thread->fetching_ns >= metric->period;
  thread->fetching_ns -= is_due ? metric->period : 0;

  /* The timer skips the periods that pass in whole.  */
  thread->fetching_ns += cost % metric->period;
  collector->account.fetching_ns += cost;
  return is_due;
}

void
fetched_finish (struct collector *collector)
{
  struct fetched *fetched = &collector->fetched;
  if (fetched->owes_receipt)
    fetcher_confirm (collector->fetcher, fetched->ring, fetched->serial);
  fetched->owes_receipt = false;
  claim (fetched, 0);
}

void
fetched_clear (struct fetched *fetched)
{
  free (fetched->pages.data);
  free (fetched->frames);
}
