/* Merging the kernel's rings into one stream sorted by time.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "event/order.h"

#include "event/abi.h"
#include "util/alloc.h"
#include "util/sort.h"
#include "util/vector.h"

/* How many bytes are delivered before the kernel gets their room back.  */
#define RELEASE_SIZE ((size_t) 1 << 20)

#define PEEK_LIMIT 8

/* Samples are of much the same size, which tells where to find those to come.  */
#define SCAN_AHEAD 4

/* What comes before the stack in most samples.  */
#define HEAD_SIZE 256

struct ring
{
  struct perf_event_mmap_page *control;
  const unsigned char *data;
  size_t size;
  size_t record_limit;
  /* Positions count bytes from the start and never wrap.  Records before
     SCANNED have been queued.  */
  uint64_t scanned;
  uint64_t tail;
  uint64_t last_time;
  /* Its head when it filled up while we were delivering, or zero.  Only a record
     from there on can tell what that lost.  */
  uint64_t full_at;
};

struct pending
{
  uint64_t time;
  uint64_t position;
  uint32_t ring;
  /* The bytes of the fetches at POSITION, which the record follows.  */
  uint32_t fetched;
  /* Zero for the sign of a full ring.  */
  uint16_t size;
  /* A PERF_RECORD_ value.  */
  uint16_t type;
};

struct order
{
  struct decode_layout layout;
  VECTOR (struct ring) rings;
  VECTOR (struct pending) queue;
  uint64_t newest_time;
  uint64_t damaged;
  /* Room for a record that wraps round the end of its ring.  */
  unsigned char *joined;
  /* The samples that the sink has been shown, and where in the queue each is.  */
  struct event shown[EVENT_PREVIEW_LIMIT];
  size_t shown_at[EVENT_PREVIEW_LIMIT];
};

struct order *
order_begin (const struct decode_layout *layout)
{
  struct order *order = xcalloc (1, sizeof *order);
  order->layout = *layout;
  order->joined = xmalloc (UINT16_MAX);
  return order;
}

void
order_end (struct order *order)
{
  if (order == NULL)
    return;
  free (order->rings.items);
  free (order->queue.items);
  free (order->joined);
  free (order);
}

void
order_add_ring (struct order *order, struct perf_event_mmap_page *control,
		const unsigned char *data, size_t size, size_t record_limit)
{
  VECTOR_ADD (&order->rings, .control = control, .data = data, .size = size,
	      .record_limit = record_limit, .scanned = control->data_tail,
	      .tail = control->data_tail);
}

/* Return the SIZE bytes at POSITION in one piece.  */
static const unsigned char *
bytes_at (struct order *order, const struct ring *ring, uint64_t position,
	  size_t size)
{
  size_t start = (size_t) (position & (ring->size - 1));
  size_t first = ring->size - start;
  if (size <= first)
    return ring->data + start;
  memcpy (order->joined, ring->data + start, first);
  memcpy (order->joined + first, ring->data, size - first);
  return order->joined;
}

static struct perf_event_header
header_at (struct order *order, const struct ring *ring, uint64_t position)
{
  struct perf_event_header header;
  memcpy (&header, bytes_at (order, ring, position, sizeof header),
	  sizeof header);
  return header;
}

static inline void
prefetch_at (const struct ring *ring, uint64_t position)
{
  prefetch (ring->data + (position & (ring->size - 1)));
}

static bool
is_full (const struct ring *ring, uint64_t head)
{
  return head - ring->tail + ring->record_limit >= ring->size;
}

/* Queue the new records of ring INDEX.  */
static void
scan (struct order *order, uint32_t index)
{
  struct ring *ring = &order->rings.items[index];
  uint64_t head
      = __atomic_load_n (&ring->control->data_head, __ATOMIC_ACQUIRE);
  if (head == ring->scanned)
    return;

  /* Some kernels stamp a fetch before its sample and some after, so it goes with the next
     record, whatever their times.  */
  for (uint64_t at = ring->scanned; at != head;)
    {
      struct perf_event_header header = header_at (order, ring, at);
      if (head - ring->scanned > ring->size || header.size < sizeof header
	  || header.size > head - at)
	{
	  /* Nothing tells where the next record starts.  */
	  order->damaged++;
	  ring->scanned = head;
	  break;
	}

      const unsigned char *record = bytes_at (order, ring, at, header.size);
      struct pending pending
	  = { decode_time (&order->layout, record, header.size),
	      ring->scanned,
	      index,
	      (uint32_t) (at - ring->scanned),
	      header.size,
	      (uint16_t) MIN (header.type, UINT16_MAX) };
      at += header.size;
      prefetch_at (ring, at + (uint64_t) SCAN_AHEAD * header.size);
      if (decode_is_fetch (&order->layout, record, header.size)
	  && (at != head || !is_full (ring, head)))
	continue;
      VECTOR_PUSH (&order->queue, pending);
      ring->scanned = at;

      /* A record of a loss is stamped after the one that it precedes.  */
      ring->last_time = MAX (ring->last_time, pending.time);
      if (header.type == PERF_RECORD_LOST && pending.position >= ring->full_at)
	ring->full_at = 0;
      order->newest_time = MAX (order->newest_time, pending.time);
    }

  if (ring->full_at != 0 || is_full (ring, head))
    {
      ring->full_at = 0;
      VECTOR_ADD (&order->queue, ring->last_time, head, .ring = index);
    }
}

static void
scan_all (struct order *order)
{
  for (uint32_t i = 0; i < order->rings.count; i++)
    scan (order, i);
}

/* Give the kernel all room before the queued records from FIRST on.  */
static void
release (struct order *order, size_t first)
{
  VECTOR_FOREACH (ring, &order->rings)
    {
      uint64_t head
	  = __atomic_load_n (&ring->control->data_head, __ATOMIC_ACQUIRE);
      if (head != ring->scanned && is_full (ring, head))
	ring->full_at = head;
      ring->tail = ring->scanned;
    }
  for (size_t i = first; i < order->queue.count; i++)
    {
      const struct pending *pending = &order->queue.items[i];
      struct ring *ring = &order->rings.items[pending->ring];
      ring->tail = MIN (ring->tail, pending->position);
    }
  VECTOR_FOREACH (ring, &order->rings)
    if (ring->control->data_tail != ring->tail)
      __atomic_store_n (&ring->control->data_tail, ring->tail,
			__ATOMIC_RELEASE);
}

/* Decode the SIZE bytes at POSITION in ring INDEX.  */
static bool
decode_at (struct order *order, uint32_t index, uint64_t position, size_t size,
	   struct event *event)
{
  bool ok = decode_record (
      &order->layout,
      bytes_at (order, &order->rings.items[index], position, size), size,
      event);
  event->ring = index;
  return ok;
}

/* Decode the samples among the queued records from FIRST to END, and show them to SINK.  Return
   their number.  */
static size_t
preview (struct order *order, size_t first, size_t end,
	 const struct event_sink *sink)
{
  size_t count = 0;
  for (size_t i = first; i < end; i++)
    {
      const struct pending *pending = &order->queue.items[i];
      const struct ring *ring = &order->rings.items[pending->ring];
      uint64_t position = pending->position + pending->fetched;
      if (pending->type != PERF_RECORD_SAMPLE
	  || (position & (ring->size - 1)) + pending->size > ring->size)
	continue;
      for (size_t at = 0; at < HEAD_SIZE; at += CACHE_LINE)
	prefetch_at (ring, position + at);
      prefetch_at (ring, position + pending->size - 1);
      order->shown_at[count++] = i;
    }

  size_t shown = 0;
  for (size_t i = 0; i < count; i++)
    {
      const struct pending *pending = &order->queue.items[order->shown_at[i]];
      if (decode_at (order, pending->ring,
		     pending->position + pending->fetched, pending->size,
		     &order->shown[shown])
	  && order->shown[shown].type == EVENT_SAMPLE)
	order->shown_at[shown++] = order->shown_at[i];
    }
  if (shown != 0 && sink->preview != NULL)
    sink->preview (sink->context, order->shown, shown);
  return shown;
}

/* DECODED is the record of PENDING, or NULL.  */
static void
deliver (struct order *order, const struct pending *pending,
	 const struct event *decoded, const struct event_sink *sink)
{
  struct event event
      = { .type = EVENT_LOST, .time = pending->time, .ring = pending->ring };
  if (pending->size == 0)
    sink->take (sink->context, &event);
  for (size_t at = 0, size; at < pending->fetched + pending->size; at += size)
    {
      size = at < pending->fetched
		 ? header_at (order, &order->rings.items[pending->ring],
			      pending->position + at)
		       .size
		 : pending->size;
      if (at == pending->fetched && decoded != NULL)
	sink->take (sink->context, decoded);
      else if (decode_at (order, pending->ring, pending->position + at, size,
			  &event))
	sink->take (sink->context, &event);
      else
	order->damaged++;
    }
}

/* Return where a group of the queued records from FIRST to END stops.  A sample means nothing
   until the mappings before it have been taken.  */
static size_t
group_end (const struct order *order, size_t first, size_t end)
{
  size_t groups
      = (end - first + EVENT_PREVIEW_LIMIT - 1) / EVENT_PREVIEW_LIMIT;
  end = first + (end - first) / groups;
  for (size_t i = first; i < end; i++)
    if (order->queue.items[i].type == PERF_RECORD_MMAP2
	|| order->queue.items[i].type == PERF_RECORD_COMM)
      return i + 1;
  return end;
}

/* Deliver the queued records from FIRST to END, and return their bytes.  */
static size_t
deliver_group (struct order *order, size_t first, size_t end,
	       const struct event_sink *sink)
{
  size_t shown = preview (order, first, end, sink);
  size_t size = 0;
  for (size_t i = first, next = 0; i < end; i++)
    {
      const struct pending *pending = &order->queue.items[i];
      bool was_shown = next < shown && order->shown_at[next] == i;
      deliver (order, pending, was_shown ? &order->shown[next++] : NULL, sink);
      size += pending->fetched + pending->size;
    }
  return size;
}

void
order_deliver (struct order *order, bool is_last,
	       const struct event_sink *sink)
{
  /* A record is in its ring before anything that it causes is stamped.  So
     once all rings have been looked at twice, we have every cause of every
     record that is no newer than what the first look found.  */
  scan_all (order);
  uint64_t horizon = is_last ? UINT64_MAX : order->newest_time;
  scan_all (order);
  SORT_VECTOR (&order->queue);

  /* Releasing walks the queue, so do it only a few times.  */
  size_t done = 0;
  size_t next_release = 0;
  size_t held = 0;
  size_t due = SORT_RANK_IN (&order->queue, horizon);
  while (done < due)
    {
      if (held >= RELEASE_SIZE && done >= next_release)
	{
	  release (order, done);
	  next_release = done + order->queue.count / 8;
	  held = 0;
	}
      size_t end = group_end (order, done, due);
      held += deliver_group (order, done, end, sink);
      done = end;
    }
  release (order, done);

  order->queue.count -= done;
  if (done != 0)
    memmove (order->queue.items, order->queue.items + done,
	     order->queue.count * sizeof (struct pending));
}

bool
order_has_only_samples (struct order *order)
{
  scan_all (order);
  VECTOR_FOREACH (pending, &order->queue)
    if (pending->type != PERF_RECORD_SAMPLE)
      return false;
  return true;
}

bool
order_has_full_stack (struct order *order)
{
  struct event event;
  for (size_t i = order->queue.count;
       i-- > 0 && order->queue.count - i <= PEEK_LIMIT;)
    {
      const struct pending *pending = &order->queue.items[i];
      if (decode_at (order, pending->ring,
		     pending->position + pending->fetched, pending->size,
		     &event)
	  && event.type == EVENT_SAMPLE && event.sample.stack_is_full)
	return true;
    }
  return false;
}

uint64_t
order_newest_time (const struct order *order)
{
  return order->newest_time;
}

uint64_t
order_damaged (const struct order *order)
{
  return order->damaged;
}
