/* Decoding the kernel's records.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef EVENT_DECODE_H
#define EVENT_DECODE_H 1

#include "event/event.h"
#include "util/map.h"

/* The parts of a perf_event_attr that decide how records look.  Every record
   is taken to have a pid and a time, through sample_id_all.  */
struct decode_layout
{
  uint64_t sample_type;
  /* The CPU whose registers were asked for, or NULL.  */
  const struct arch *arch;
  /* Whether build-ids were.  Otherwise a record that claims to have one has
     caught the flag from another profiler's event.  */
  bool has_build_ids;
  /* NULL, or if several events share the rings, from each id to the map_pair of its source
     and its own sample_type.  All have PERF_SAMPLE_IDENTIFIER then.  */
  const struct map *sources;
};

/* Decode the SIZE bytes of RECORD into *EVENT, which then points into them.
   Return false if they are damaged.  */
extern bool decode_record (const struct decode_layout *layout,
			   const unsigned char *record, size_t size,
			   struct event *event);

/* Return whether RECORD would give an EVENT_FETCH.  */
extern bool decode_is_fetch (const struct decode_layout *layout,
			     const unsigned char *record, size_t size);

/* Return just the time of RECORD, or zero if it is too short for one.  */
extern uint64_t decode_time (const struct decode_layout *layout,
			     const unsigned char *record, size_t size);

#endif
