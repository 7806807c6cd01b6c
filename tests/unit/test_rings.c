/* Decoding and ordering, on rings in plain memory.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "event/abi.h"
#include "event/order.h"
#include "util/buffer.h"
#include "util/cursor.h"
#include "util/vector.h"

#include "check.h"

#define RINGS 3
#define RING_SIZE 4096

static const struct decode_layout layout
    = { PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_TIME
	    | PERF_SAMPLE_REGS_USER | PERF_SAMPLE_STACK_USER,
	&arch_x86_64, .has_build_ids = true };

static struct buffer
begin_record (uint32_t type, unsigned misc)
{
  struct buffer record = { .big_endian = HOST_BIG_ENDIAN };
  buffer_uint (&record, type, 4);
  buffer_uint (&record, misc, 2);
  buffer_uint (&record, 0, 2);
  return record;
}

static void
set_size (struct buffer *record, size_t size)
{
  memcpy (record->data + 6, &(uint16_t){ (uint16_t) size }, 2);
}

/* Its pc is its serial number, and so are the low bytes of its stack.  */
static struct buffer
make_sample (uint64_t serial, uint64_t time, unsigned abi, size_t room,
	     size_t used)
{
  struct buffer record
      = begin_record (PERF_RECORD_SAMPLE, PERF_RECORD_MISC_USER);
  buffer_uint (&record, serial, 8);
  buffer_uint (&record, 7, 4);
  buffer_uint (&record, 8, 4);
  buffer_uint (&record, time, 8);
  buffer_uint (&record, abi, 8);
  buffer_zeros (&record, abi != 0 ? 20 * 8 : 0);
  buffer_uint (&record, room, 8);
  memset (buffer_extend (&record, room), (int) (serial & 255), room);
  if (room != 0)
    buffer_uint (&record, used, 8);
  set_size (&record, record.size);
  return record;
}

static void
decodes_samples (void **unused __attribute__ ((unused)))
{
  static const struct arch *const cpus[] = { NULL, &arch_i386, &arch_x86_64 };
  for (unsigned abi = 0; abi < 3; abi++)
    for (size_t used = 0; used <= 72; used += 8)
      {
	struct event event;
	struct buffer record = make_sample (5, 99, abi, 64, used);
	assert_int_equal (
	    decode_record (&layout, record.data, record.size, &event),
	    used <= 64);
	assert_true (event.pid == 7 && event.tid == 8 && event.time == 99
		     && event.sample.pc == 5);
	assert_ptr_equal (event.sample.arch, cpus[abi]);
	assert_int_equal (event.sample.stack_size, used);
	assert_int_equal (event.sample.stack_is_full, used == 64);

	for (size_t size = 8; size < record.size; size++)
	  {
	    set_size (&record, size);
	    assert_false (decode_record (&layout, record.data, size, &event));
	  }
	free (record.data);
      }
}

static void
skips_all_of_a_short_build_id (void **unused __attribute__ ((unused)))
{
  struct buffer record
      = begin_record (PERF_RECORD_MMAP2, ABI_MISC_MMAP_BUILD_ID);
  buffer_uint (&record, 0, 8);
  buffer_uint (&record, 0x5000, 8);
  buffer_uint (&record, 0x2000, 8);
  buffer_uint (&record, 0x1000, 8);
  buffer_add (&record,
	      "\20\0\0\0"
	      "0123456789abcdefXXXX"
	      "protflag"
	      "/bin/sh",
	      40);
  buffer_uint (&record, 0, 8);
  buffer_uint (&record, 42, 8);
  set_size (&record, record.size);

  struct event event;
  assert_true (decode_record (&layout, record.data, record.size, &event));
  assert_true (event.time == 42 && event.map.offset == 0x1000
	       && event.map.build_id_size == 16);
  assert_memory_equal (event.map.build_id, "0123456789abcdef", 16);
  assert_string_equal (event.map.path, "/bin/sh");

  /* Another profiler's wish for build-ids may flag our records too.  */
  struct decode_layout unasked
      = { layout.sample_type, layout.arch, .has_build_ids = false };
  assert_true (decode_record (&unasked, record.data, record.size, &event));
  assert_int_equal (event.map.build_id_size, 0);
  assert_memory_equal (&event.map.inode, "456789ab", 8);

  /* A path must end before the trailer.  */
  record.data[record.size - 17] = 'x';
  assert_false (decode_record (&layout, record.data, record.size, &event));
  free (record.data);
}

static void
parts_the_chain_where_the_user_begins (void **unused __attribute__ ((unused)))
{
  static const uint64_t words[]
      = { 1, 2, 3, 5, PERF_CONTEXT_KERNEL, 10, 11, PERF_CONTEXT_USER, 20 };
  struct decode_layout with_chain
      = { PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_TIME
	      | PERF_SAMPLE_CALLCHAIN,
	  &arch_x86_64, .has_build_ids = false };
  struct buffer record
      = begin_record (PERF_RECORD_SAMPLE, PERF_RECORD_MISC_KERNEL);
  buffer_add (&record, words, sizeof words);
  set_size (&record, record.size);

  struct event event;
  assert_true (decode_record (&with_chain, record.data, record.size, &event));
  assert_int_equal (event.sample.chain_count, 3);
  assert_int_equal (event.sample.interrupted_pc, 20);
  free (record.data);
}

static void
counts_what_the_cpu_dropped (void **unused __attribute__ ((unused)))
{
  static const uint64_t words[] = { 17, 0, 42 };
  struct buffer record = begin_record (PERF_RECORD_LOST_SAMPLES, 0);
  buffer_add (&record, words, sizeof words);
  set_size (&record, record.size);

  struct event event;
  assert_true (decode_record (&layout, record.data, record.size, &event));
  assert_true (event.type == EVENT_SKIPPED && event.lost == 17);
  free (record.data);
}

struct machine
{
  struct perf_event_mmap_page controls[RINGS];
  unsigned char data[RINGS][RING_SIZE];
  struct order *order;
  VECTOR (uint64_t) seen;
  size_t warnings;
};

static void
take (void *context, const struct event *event)
{
  struct machine *machine = context;
  machine->warnings += event->type == EVENT_LOST;
  if (event->type != EVENT_SAMPLE)
    return;
  for (size_t i = 0; i < event->sample.stack_size; i++)
    assert_int_equal (event->sample.stack[i], event->sample.pc & 255);
  VECTOR_PUSH (&machine->seen, event->sample.pc);
}

static void
begin_with (struct machine *machine, const struct decode_layout *its_layout,
	    uint64_t position)
{
  memset (machine, 0, sizeof *machine);
  machine->order = order_begin (its_layout);
  for (int i = 0; i < RINGS; i++)
    {
      machine->controls[i].data_head = machine->controls[i].data_tail
	  = position;
      order_add_ring (machine->order, &machine->controls[i], machine->data[i],
		      RING_SIZE, 512);
    }
}

static void
begin (struct machine *machine, uint64_t position)
{
  begin_with (machine, &layout, position);
}

/* Write RECORD, and free it, as the kernel would.  Return whether it fitted.  */
static bool
put (struct machine *machine, unsigned ring, struct buffer record)
{
  struct perf_event_mmap_page *control = &machine->controls[ring];
  bool fits
      = control->data_head - control->data_tail + record.size < RING_SIZE;
  for (size_t i = 0; fits && i < record.size; i++)
    machine->data[ring][control->data_head++ % RING_SIZE] = record.data[i];
  free (record.data);
  return fits;
}

static void
merges_like_a_sort (void **unused __attribute__ ((unused)))
{
  static struct machine machine;
  for (uint64_t seed = 1; seed <= 100; seed++)
    {
      uint64_t random = seed;
      uint64_t written = 0;
      size_t dropped = 0;
      begin (&machine, (uint64_t) 8 * draw (&random, 1000));
      for (int step = 0; step < 500; step++)
	{
	  /* Sometimes a ring has two records in the wrong order.  */
	  unsigned ring = draw (&random, RINGS);
	  size_t room = (size_t) 8 * draw (&random, 32);
	  struct perf_event_mmap_page *control = &machine.controls[ring];
	  if (draw (&random, 10) == 0
	      && control->data_head - control->data_tail < RING_SIZE / 2)
	    {
	      put (&machine, ring,
		   make_sample (written + 1, written + 2, 2, room, room));
	      put (&machine, ring,
		   make_sample (written, written + 1, 2, room, room));
	      written += 2;
	    }
	  else if (put (&machine, ring,
			make_sample (written, written + 1, 2, room, room)))
	    written++;
	  else
	    dropped++;
	  if (draw (&random, (uint32_t) seed) == 0)
	    order_deliver (machine.order, false,
			   &(struct event_sink){ take, .context = &machine });
	}
      order_deliver (machine.order, true,
		     &(struct event_sink){ take, .context = &machine });

      assert_int_equal (machine.seen.count, written);
      for (size_t i = 0; i < machine.seen.count; i++)
	assert_int_equal (machine.seen.items[i], i);
      for (int i = 0; i < RINGS; i++)
	assert_int_equal (machine.controls[i].data_tail,
			  machine.controls[i].data_head);
      assert_true (dropped == 0 || machine.warnings != 0);
      order_end (machine.order);
      free (machine.seen.items);
    }
}

static void
tells_samples_from_news (void **unused __attribute__ ((unused)))
{
  static struct machine machine;
  begin (&machine, 0);
  put (&machine, 0, make_sample (0, 1, 0, 0, 0));
  assert_true (order_has_only_samples (machine.order));

  struct buffer news = begin_record (PERF_RECORD_EXIT, 0);
  buffer_zeros (&news, 40);
  set_size (&news, news.size);
  put (&machine, 1, news);
  assert_false (order_has_only_samples (machine.order));
  order_deliver (machine.order, false,
		 &(struct event_sink){ take, .context = &machine });
  assert_int_equal (machine.seen.count, 1);
  assert_true (order_has_only_samples (machine.order));

  /* A full ring cannot wait either.  */
  while (put (&machine, 2, make_sample (0, 2, 0, 0, 0)))
    continue;
  assert_false (order_has_only_samples (machine.order));
  order_end (machine.order);
  free (machine.seen.items);
}

static void
take_and_fill (void *context, const struct event *event)
{
  struct buffer older_loss = begin_record (PERF_RECORD_LOST, 0);
  buffer_zeros (&older_loss, 32);
  set_size (&older_loss, older_loss.size);
  if (((struct machine *) context)->seen.count == 0)
    put (context, 1, older_loss);
  else
    free (older_loss.data);
  take (context, event);
  while (put (context, 1, make_sample (0, 2, 0, 0, 0)))
    continue;
}

static void
sees_a_ring_fill_while_it_delivers (void **unused __attribute__ ((unused)))
{
  static struct machine machine;
  begin (&machine, 0);
  for (int i = 0; i < 4; i++)
    put (&machine, 1, make_sample (0, 1, 2, 128, 128));
  order_deliver (machine.order, false,
		 &(struct event_sink){ take_and_fill, .context = &machine });
  assert_int_equal (machine.warnings, 0);
  order_deliver (machine.order, true,
		 &(struct event_sink){ take, .context = &machine });
  /* The older loss, and the sign of the new one.  */
  assert_int_equal (machine.warnings, 2);
  order_end (machine.order);
  free (machine.seen.items);
}

static void
survives_damaged_rings (void **unused __attribute__ ((unused)))
{
  static struct machine machine;
  static const size_t sizes[] = { 0, 4, 4000 };
  begin (&machine, 0);
  for (unsigned i = 0; i < RINGS; i++)
    {
      struct buffer bad = make_sample (0, 5, 0, 0, 0);
      set_size (&bad, sizes[i]);
      put (&machine, i, make_sample (i, 1 + i, 0, 0, 0));
      put (&machine, i, bad);
    }
  order_deliver (machine.order, false,
		 &(struct event_sink){ take, .context = &machine });
  put (&machine, 0, make_sample (3, 9, 0, 0, 0));
  order_deliver (machine.order, true,
		 &(struct event_sink){ take, .context = &machine });
  assert_int_equal (machine.seen.count, 4);
  assert_int_equal (order_damaged (machine.order), 3);
  order_end (machine.order);
  free (machine.seen.items);
}

/* The event with ID 1 takes samples, and that with ID 2 fetches.  */
static struct buffer
make_identified (uint64_t id, uint64_t time)
{
  struct buffer record
      = begin_record (PERF_RECORD_SAMPLE, PERF_RECORD_MISC_USER);
  const uint64_t words[] = { id, 0, 0, time, 0 };
  buffer_add (&record, words, sizeof words);
  set_size (&record, record.size);
  return record;
}

static void
take_time (void *context, const struct event *event)
{
  VECTOR_PUSH (&((struct machine *) context)->seen, event->time);
}

static void
keeps_a_fetch_with_its_sample (void **unused __attribute__ ((unused)))
{
  static struct machine machine;
  const struct event_sink sink = { take_time, .context = &machine };
  const uint32_t type = PERF_SAMPLE_IDENTIFIER | PERF_SAMPLE_IP
			| PERF_SAMPLE_TID | PERF_SAMPLE_TIME;
  struct map sources = { 0 };
  *map_at (&sources, 1) = type;
  *map_at (&sources, 2) = type | PERF_SAMPLE_RAW;
  begin_with (&machine, &(struct decode_layout){ type, .sources = &sources },
	      0);

  /* The reader comes between a fetch and its sample, and another CPU's sample between their times.  */
  put (&machine, 0, make_identified (2, 10));
  put (&machine, 1, make_identified (1, 11));
  order_deliver (machine.order, false, &sink);
  put (&machine, 0, make_identified (2, 14));
  put (&machine, 0, make_identified (1, 12));
  put (&machine, 1, make_identified (1, 13));
  order_deliver (machine.order, true, &sink);
  static const uint64_t times[] = { 11, 10, 14, 12, 13 };
  assert_int_equal (machine.seen.count, COUNT_OF (times));
  assert_memory_equal (machine.seen.items, times, sizeof times);
  order_end (machine.order);
  map_clear (&sources);
  free (machine.seen.items);
}

int
main (void)
{
  const struct CMUnitTest tests[] = {
    cmocka_unit_test (decodes_samples),
    cmocka_unit_test (skips_all_of_a_short_build_id),
    cmocka_unit_test (parts_the_chain_where_the_user_begins),
    cmocka_unit_test (counts_what_the_cpu_dropped),
    cmocka_unit_test (merges_like_a_sort),
    cmocka_unit_test (tells_samples_from_news),
    cmocka_unit_test (sees_a_ring_fill_while_it_delivers),
    cmocka_unit_test (survives_damaged_rings),
    cmocka_unit_test (keeps_a_fetch_with_its_sample),
  };
  return cmocka_run_group_tests (tests, NULL, NULL);
}
