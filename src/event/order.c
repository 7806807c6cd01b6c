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

#define CACHE_LINE 64
/* Most stacks have all their frames within so many bytes.  Of a short copy,
   only the first frames are wanted.  */
#define PREFETCH_SIZE 4096
#define PREFETCH_SHARE 4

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
  bool is_sample;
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
	      header.type == PERF_RECORD_SAMPLE };
      at += header.size;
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

/* Ask for what unwinding will read of PENDING, which the kernel wrote from
   another CPU: else each frame would wait for memory in turn.  The end of a
   sample tells how much stack it has.  */
static void
prefetch (const struct order *order, const struct pending *pending)
{
  const struct ring *ring = &order->rings.items[pending->ring];
  uint64_t position = pending->position + pending->fetched;
  size_t size = pending->size / PREFETCH_SHARE;
  __builtin_prefetch (ring->data
		      + ((position + pending->size - 1) & (ring->size - 1)));
  for (size_t at = 0; at < size && at < PREFETCH_SIZE; at += CACHE_LINE)
    __builtin_prefetch (ring->data + ((position + at) & (ring->size - 1)));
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

static void
deliver (struct order *order, const struct pending *pending,
	 const struct event_sink *sink)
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
      if (decode_at (order, pending->ring, pending->position + at, size,
		     &event))
	sink->take (sink->context, &event);
      else
	order->damaged++;
    }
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
  for (; done < order->queue.count && order->queue.items[done].time <= horizon;
       done++)
    {
      if (held >= RELEASE_SIZE && done >= next_release)
	{
	  release (order, done);
	  next_release = done + order->queue.count / 8;
	  held = 0;
	}
      if (done + 1 < order->queue.count)
	prefetch (order, &order->queue.items[done + 1]);
      deliver (order, &order->queue.items[done], sink);
      held += order->queue.items[done].fetched + order->queue.items[done].size;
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
    if (!pending->is_sample)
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
