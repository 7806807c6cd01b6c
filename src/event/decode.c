/* Decoding the kernel's records.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "event/decode.h"

#include "event/abi.h"
#include "util/cursor.h"

#define HEADER_SIZE sizeof (struct perf_event_header)

static inline bool
has (const struct decode_layout *layout, uint64_t field)
{
  return (layout->sample_type & field) != 0;
}

/* Return the size of what follows a record that is no sample.  */
static size_t
trailer_size (const struct decode_layout *layout)
{
  return has (layout, PERF_SAMPLE_IDENTIFIER) ? 24 : 16;
}

uint64_t
decode_time (const struct decode_layout *layout, const unsigned char *record,
	     size_t size)
{
  struct cursor cursor = cursor_over (record, size, HOST_BIG_ENDIAN);
  if (cursor_u32 (&cursor) == PERF_RECORD_SAMPLE)
    cursor_seek (&cursor, HEADER_SIZE + trailer_size (layout));
  else if (size >= HEADER_SIZE + trailer_size (layout))
    cursor_seek (&cursor, size - trailer_size (layout) + 8);
  else
    return 0;
  return cursor_u64 (&cursor);
}

bool
decode_is_fetch (const struct decode_layout *layout,
		 const unsigned char *record, size_t size)
{
  struct cursor cursor = cursor_over (record, size, HOST_BIG_ENDIAN);
  if (layout->sources == NULL || cursor_u32 (&cursor) != PERF_RECORD_SAMPLE)
    return false;
  cursor_seek (&cursor, HEADER_SIZE);
  return (map_get (layout->sources, cursor_u64 (&cursor)) & PERF_SAMPLE_RAW)
	 != 0;
}

static void
decode_registers (const struct decode_layout *layout, struct cursor *cursor,
		  struct event_sample *sample)
{
  uint64_t abi = cursor_u64 (cursor);
  sample->has_user_side = abi != PERF_SAMPLE_REGS_ABI_NONE;
  if (!sample->has_user_side || layout->arch == NULL)
    return;
  sample->registers
      = cursor_take (cursor, (uint64_t) 8
				 * (unsigned) __builtin_popcountll (
				     layout->arch->perf_register_mask));
  sample->arch
      = abi == PERF_SAMPLE_REGS_ABI_32 ? layout->arch->compat : layout->arch;
}

static void
decode_stack (struct cursor *cursor, struct event_sample *sample)
{
  uint64_t room = cursor_u64 (cursor);
  if (room == 0)
    return;
  sample->stack = cursor_take (cursor, room);

  /* What lies past the used part is old contents of the ring.  */
  uint64_t used = cursor_u64 (cursor);
  cursor->failed |= used > room;
  sample->stack_size = (size_t) used;
  sample->stack_is_full = used == room;
}

/* The COUNT words of SAMPLE's chain are the kernel's part and then the user's,
   each after a marker.  */
static void
split_chain (struct event_sample *sample, size_t count)
{
  struct cursor chain
      = cursor_over (sample->chain, 8 * count, HOST_BIG_ENDIAN);
  while (sample->chain_count < count
	 && cursor_u64 (&chain) != (uint64_t) PERF_CONTEXT_USER)
    sample->chain_count++;
  sample->interrupted_pc = cursor_u64 (&chain);
  sample->user_chain_count = cursor_left (&chain) / 8;
  sample->user_chain = cursor_take (&chain, cursor_left (&chain));
}

static void
decode_sample (const struct decode_layout *layout, struct cursor *cursor,
	       unsigned misc, struct event *event)
{
  struct event_sample *sample = &event->sample;
  unsigned mode = misc & PERF_RECORD_MISC_CPUMODE_MASK;
  event->type = EVENT_SAMPLE;
  sample->mode = mode == PERF_RECORD_MISC_USER	   ? EVENT_IN_USER
		 : mode == PERF_RECORD_MISC_KERNEL ? EVENT_IN_KERNEL
						   : EVENT_ELSEWHERE;
  sample->has_user_side = sample->mode == EVENT_IN_USER;

  if (has (layout, PERF_SAMPLE_IDENTIFIER))
    event->source_id = cursor_u64 (cursor);
  struct decode_layout own;
  if (layout->sources != NULL)
    {
      uint64_t source = map_get (layout->sources, event->source_id);
      cursor->failed |= source == 0;
      event->source = (uint32_t) (source >> 32);
      own = (struct decode_layout){ (uint32_t) source, .arch = layout->arch };
      layout = &own;
    }
  sample->pc = cursor_u64 (cursor);
  event->pid = cursor_u32 (cursor);
  event->tid = cursor_u32 (cursor);
  event->time = cursor_u64 (cursor);
  if (has (layout, PERF_SAMPLE_RAW))
    {
      event->type = EVENT_FETCH;
      event->fetch.size = cursor_u32 (cursor);
      event->fetch.bytes = cursor_take (cursor, event->fetch.size);
      return;
    }
  if (has (layout, PERF_SAMPLE_PERIOD))
    sample->period = cursor_u64 (cursor);
  if (has (layout, PERF_SAMPLE_CALLCHAIN))
    {
      uint64_t count = cursor_u64 (cursor);
      sample->chain
	  = cursor_take (cursor, count < UINT16_MAX ? count * 8 : UINT64_MAX);
      if (sample->chain != NULL)
	split_chain (sample, (size_t) count);
    }
  if (has (layout, PERF_SAMPLE_REGS_USER))
    decode_registers (layout, cursor, sample);
  if (has (layout, PERF_SAMPLE_STACK_USER))
    decode_stack (cursor, sample);
}

static void
decode_map (struct cursor *cursor, unsigned misc, struct event *event)
{
  struct event_map *map = &event->map;
  event->type = EVENT_MAP;
  event->pid = cursor_u32 (cursor);
  event->tid = cursor_u32 (cursor);
  map->start_pc = cursor_u64 (cursor);
  map->size = cursor_u64 (cursor);
  map->offset = cursor_u64 (cursor);
  if ((misc & ABI_MISC_MMAP_BUILD_ID) != 0)
    {
      map->build_id_size = cursor_u8 (cursor);
      cursor_take (cursor, 3);
      map->build_id = cursor_take (cursor, EVENT_BUILD_ID_LIMIT);
      cursor->failed |= map->build_id_size > EVENT_BUILD_ID_LIMIT;
    }
  else
    {
      map->device = (uint64_t) cursor_u32 (cursor) << 32;
      map->device |= cursor_u32 (cursor);
      map->inode = cursor_u64 (cursor);
      map->generation = cursor_u64 (cursor);
    }
  /* The protection and the flags.  */
  cursor_take (cursor, 8);
  map->path = cursor_string (cursor);
  cursor->failed |= map->start_pc + map->size <= map->start_pc;
}

/* Decode the body of a record that is no sample.  */
static void
decode_other (uint32_t type, struct cursor *cursor, unsigned misc,
	      struct event *event)
{
  switch (type)
    {
    case PERF_RECORD_MMAP2:
      decode_map (cursor, misc, event);
      break;

    case PERF_RECORD_COMM:
      event->type = EVENT_NAME;
      event->pid = cursor_u32 (cursor);
      event->tid = cursor_u32 (cursor);
      event->name.text = cursor_string (cursor);
      event->name.is_exec = (misc & PERF_RECORD_MISC_COMM_EXEC) != 0;
      break;

    case PERF_RECORD_FORK:
    case PERF_RECORD_EXIT:
      event->type = type == PERF_RECORD_FORK ? EVENT_FORK : EVENT_EXIT;
      event->pid = cursor_u32 (cursor);
      event->fork.parent_pid = cursor_u32 (cursor);
      event->tid = cursor_u32 (cursor);
      event->fork.parent_tid = cursor_u32 (cursor);
      break;

    case PERF_RECORD_LOST:
      event->type = EVENT_LOST;
      cursor_take (cursor, 8);
      event->lost = cursor_u64 (cursor);
      break;

    case PERF_RECORD_LOST_SAMPLES:
      event->type = EVENT_SKIPPED;
      event->lost = cursor_u64 (cursor);
      break;

    case PERF_RECORD_THROTTLE:
    case PERF_RECORD_UNTHROTTLE:
      event->type
	  = type == PERF_RECORD_THROTTLE ? EVENT_THROTTLE : EVENT_UNTHROTTLE;
      break;

    default:
      break;
    }
}

/* The thread is told by the trailer of the record in CURSOR.  */
static void
decode_switch (const struct decode_layout *layout, struct cursor cursor,
	       unsigned misc, struct event *event)
{
  event->type = (misc & PERF_RECORD_MISC_SWITCH_OUT) == 0   ? EVENT_SWITCH_IN
		: (misc & ABI_MISC_SWITCH_OUT_PREEMPT) != 0 ? EVENT_PREEMPTION
							    : EVENT_SWITCH_OUT;
  cursor_seek (&cursor, cursor.size - trailer_size (layout));
  event->pid = cursor_u32 (&cursor);
  event->tid = cursor_u32 (&cursor);
  event->time = cursor_u64 (&cursor);
  if (has (layout, PERF_SAMPLE_IDENTIFIER))
    event->source_id = cursor_u64 (&cursor);
}

bool
decode_record (const struct decode_layout *layout, const unsigned char *record,
	       size_t size, struct event *event)
{
  memset (event, 0, sizeof *event);
  struct cursor cursor = cursor_over (record, size, HOST_BIG_ENDIAN);
  uint32_t type = cursor_u32 (&cursor);
  unsigned misc = cursor_u16 (&cursor);
  if (cursor_u16 (&cursor) != size || cursor.failed)
    return false;

  if (type == PERF_RECORD_SAMPLE)
    decode_sample (layout, &cursor, misc, event);
  else if (cursor_left (&cursor) < trailer_size (layout))
    return false;
  else
    {
      event->time = decode_time (layout, record, size);
      if (type == PERF_RECORD_SWITCH || type == PERF_RECORD_SWITCH_CPU_WIDE)
	decode_switch (layout, cursor, misc, event);
      cursor.size -= trailer_size (layout);
      if (type == PERF_RECORD_MMAP2 && !layout->has_build_ids)
	misc &= ~ABI_MISC_MMAP_BUILD_ID;
      decode_other (type, &cursor, misc, event);
    }
  return !cursor.failed;
}
