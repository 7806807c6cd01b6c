/* Fuzz the rings, the decoder and the tracker.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "collect/collect.h"
#include "collect/timeline.h"
#include "event/abi.h"
#include "event/order.h"
#include "util/cursor.h"

#define RING_SIZE 4096

int LLVMFuzzerTestOneInput (const uint8_t *data, size_t size);

static int
open_nothing (const struct mapped_file *mapped __attribute__ ((unused)),
	      unsigned attempt __attribute__ ((unused)))
{
  return -1;
}

static bool
read_zeros (uint32_t pid __attribute__ ((unused)), uint64_t pc, void *bytes,
	    size_t size)
{
  memset (bytes, 0, size);
  return pc % 2 == 0;
}

/* The input is a choice of layout, one of --wall, a position in the rings, and their bytes.  */
int
LLVMFuzzerTestOneInput (const uint8_t *data, size_t size)
{
  static const uint64_t fields[]
      = { PERF_SAMPLE_IDENTIFIER, PERF_SAMPLE_PERIOD, PERF_SAMPLE_CALLCHAIN,
	  PERF_SAMPLE_REGS_USER, PERF_SAMPLE_STACK_USER };
  static const struct access access
      = { .open = open_nothing, .read = read_zeros };
  struct cursor input = cursor_over (data, size, false);
  unsigned choice = cursor_u8 (&input);
  struct decode_layout layout
      = { .arch = (choice & 64) != 0 ? &arch_aarch64 : &arch_x86_64,
	  .has_build_ids = (choice & 32) != 0 };
  for (size_t i = 0; i < COUNT_OF (fields); i++)
    layout.sample_type |= (choice >> i & 1) * fields[i];

  struct profile *profile = profile_begin ();
  profile_add_metric (profile, &(struct metric){ .name = "cycles" });
  struct binaries *binaries = binaries_begin (&access);
  struct collector *collector
      = collect_begin (&(struct collect_options){ .max_frames = 16,

						  .row_limit = 1 },
		       profile, binaries);
  collector->sources[0].with_kernel = (choice & 128) != 0;
  if ((cursor_u8 (&input) & 1) != 0)
    {
      struct metric elapsed
	  = { .name = METRIC_WAIT, .unit = UNIT_NANOSECONDS };
      profile->metric->period = 1000000;
      profile_add_metric (profile, &elapsed);
      profile_add_metric (profile, &elapsed);
      collector->timelines = timelines_begin (
	  collector,
	  &(struct timeline_options){ .wait_metric = 1, .wall_metric = 2 });
    }
  struct event_sink sink = collect_sink (collector);
  struct order *order = order_begin (&layout);
  struct perf_event_mmap_page controls[2] = { 0 };
  unsigned char *rings[2];
  for (int i = 0; i < 2; i++)
    {
      rings[i] = calloc (1, RING_SIZE);
      controls[i].data_head = controls[i].data_tail
	  = (uint64_t) 16 * cursor_u8 (&input);
      order_add_ring (order, &controls[i], rings[i], RING_SIZE, 256);
    }

  /* Mostly the size in a header is made right, or little would be decoded.  */
  while (cursor_left (&input) != 0)
    {
      unsigned flags = cursor_u8 (&input);
      uint16_t length = (uint16_t) (8 + 8 * (cursor_u8 (&input) % 64));
      unsigned char record[512];
      for (size_t i = 0; i < length; i++)
	record[i] = cursor_u8 (&input);
      if ((flags & 2) == 0)
	memcpy (record + 6, &length, sizeof length);
      for (size_t i = 0; i < length; i++)
	rings[flags & 1][controls[flags & 1].data_head++ % RING_SIZE]
	    = record[i];
      if ((flags & 4) != 0)
	order_deliver (order, false, &sink);
    }
  order_deliver (order, true, &sink);

  order_end (order);
  free (rings[0]);
  free (rings[1]);
  collect_end (collector);
  binaries_end (binaries);
  profile_end (profile);
  return 0;
}
