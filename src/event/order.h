/* Merging the kernel's rings into one stream sorted by time.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef EVENT_ORDER_H
#define EVENT_ORDER_H 1

#include "event/decode.h"

struct perf_event_mmap_page;

/* Records are sorted and decoded where they lie, and given back to the
   kernel once they have been delivered.  So the rings are the only queue,
   and of a sample's stack only the words that unwinding needs are read.  */
struct order;

/* Return a merger of no rings, for records that look like *LAYOUT.  Release
   it with order_end, which accepts NULL.  */
extern struct order *order_begin (const struct decode_layout *layout);
extern void order_end (struct order *order);

/* Add the ring whose head and tail are in CONTROL and whose DATA has SIZE
   bytes, a power of two.  Both are borrowed.  No record in it is longer than
   RECORD_LIMIT.  */
extern void order_add_ring (struct order *order,
			    struct perf_event_mmap_page *control,
			    const unsigned char *data, size_t size,
			    size_t record_limit);

/* Give SINK, oldest first, each event that no ring can still precede; with
   IS_LAST, all events.  After the last record of a ring that was full comes
   an EVENT_LOST of zero records, since the kernel tells of a loss only when
   it is over.  What was fetched for a sample comes right before it.  */
extern void order_deliver (struct order *order, bool is_last,
			   const struct event_sink *sink);

/* Return the time of the newest record seen, delivered or not.  */
extern uint64_t order_newest_time (const struct order *order);

/* Return how many damaged records were skipped.  */
extern uint64_t order_damaged (const struct order *order);

/* Look at the rings, and return whether all that waits in them is samples.  */
extern bool order_has_only_samples (struct order *order);

/* Return whether one of the last few that this found has filled its copy of the stack.  */
extern bool order_has_full_stack (struct order *order);

#endif
