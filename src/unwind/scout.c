/* Walking many samples side by side, as far as their rules are plain.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "unwind/scout.h"

#include "cfi/cfi.h"

/* Code whose vaddr is its pc less BIAS.  */
struct region
{
  uint64_t start_pc;
  uint64_t size;
  uint64_t bias;
  struct binary *binary;
};

enum fp_place
{
  FP_IN_HAND,
  /* It is read only if a step needs it.  */
  FP_IN_COPY,
  FP_NOWHERE
};

/* The walk of one sample, at the frame that TAGS is to get next.  */
struct lane
{
  uint64_t key;
  uint64_t vaddr;
  uint64_t sp;
  /* Its value, or its depth in the copy.  */
  uint64_t fp;
  enum fp_place fp_place;
  /* Where the caller's pc is.  */
  const unsigned char *return_slot;
  struct region region;
  const unsigned char *stack;
  uint64_t stack_start;
  /* Any word that starts above this depth has been copied in whole.  */
  uint64_t stack_reach;
  uint64_t address_mask;
  VECTOR (uint32_t) tags;
  struct scout_task *task;
};

struct lanes
{
  struct lane *items[EVENT_PREVIEW_LIMIT];
  size_t count;
};

#define FOREACH_LANE(each, lanes)                                             \
 for (struct lane *const *(each) = (lanes)->items, *const *end_               \
						   = (each) + (lanes)->count; \
      (each) < end_; (each)++)

struct scout
{
  struct rulecache *cache;
  size_t limit;
  /* The lanes that have an address to look up, a return address to read, or an address that
     lacks its rule or tag.  */
  struct lanes looking;
  struct lanes reading;
  struct lanes waiting;
  struct lane lanes[EVENT_PREVIEW_LIMIT];
};

struct scout *
scout_begin (struct rulecache *cache)
{
  struct scout *scout = xcalloc (1, sizeof *scout);
  scout->cache = cache;
  return scout;
}

void
scout_end (struct scout *scout)
{
  for (size_t i = 0; i < COUNT_OF (scout->lanes); i++)
    free (scout->lanes[i].tags.items);
  free (scout);
}

static inline void
enlist (struct lanes *lanes, struct lane *lane)
{
  lanes->items[lanes->count++] = lane;
}

static inline uint64_t
word_at (const unsigned char *bytes)
{
  uint64_t word;
  memcpy (&word, bytes, sizeof word);
  return word;
}

/* Return what the cache and the tagger need of the frame that LANE is at.  */
static inline struct frame
frame_of (const struct lane *lane)
{
  return (struct frame){ lane->region.binary, lane->vaddr, .kind = FRAME_FILE,
			 .is_return = lane->tags.count != 0 };
}

/* Move LANE to the region that holds PC, if that is of a file in use.  */
static bool
enter_region (struct lane *lane, uint64_t pc)
{
  const struct event *event = lane->task->event;
  const struct mapping *mapping = maps_find (lane->task->maps, pc);
  if (mapping == NULL || event->time < mapping->valid_from
      || mapping->binary == NULL || !mapping->binary->file.is_used
      || mapping->binary->arch != event->sample.arch)
    return false;
  uint64_t offset = pc - mapping->start_pc + mapping->offset;
  const struct segment *segment = binary_segment_at (mapping->binary, offset);
  if (segment == NULL)
    return false;

  uint64_t into = offset - segment->offset;
  uint64_t below = MIN (into, pc - mapping->start_pc);
  uint64_t above = MIN (segment->size - into, mapping->end_pc - pc);
  lane->region
      = (struct region){ pc - below, below + above,
			 pc - (segment->vaddr + into), mapping->binary };
  return true;
}

/* Put LANE at PC, which for a caller is one before its return address.  */
static inline void
arrive (struct scout *scout, struct lane *lane, uint64_t pc)
{
  if (pc - lane->region.start_pc >= lane->region.size
      && !enter_region (lane, pc))
    return;
  lane->vaddr = pc - lane->region.bias;
  struct frame frame = frame_of (lane);
  lane->key = rulecache_key (&frame);
  map_prefetch (&scout->cache->addresses, lane->key);
  enlist (&scout->looking, lane);
}

static void
start (struct scout *scout, struct lane *lane, struct scout_task *task)
{
  const struct event_sample *sample = &task->event->sample;
  const struct arch *arch = sample->arch;
  task->count = 0;
  if (arch == NULL || arch->word_size != sizeof (uint64_t)
      || sample->registers == NULL || sample->stack_size < sizeof (uint64_t))
    return;

  lane->task = task;
  lane->tags.count = 0;
  lane->region.size = 0;
  lane->sp = lane->stack_start = task->sp
      = event_register (sample, arch->perf_index[arch->sp]);
  lane->fp = event_register (sample, arch->perf_index[arch->fp]);
  lane->fp_place = FP_IN_HAND;
  lane->stack = sample->stack;
  lane->stack_reach = sample->stack_size - sizeof (uint64_t) + 1;
  lane->address_mask = arch->address_mask;
  uint64_t pc = event_register (sample, arch->perf_pc_index);
  if (sample->interrupted_pc == 0 || sample->interrupted_pc == pc)
    arrive (scout, lane, pc);
}

/* Set the return slot of LANE by STEP, which has led to CFA.  */
static inline bool
find_return (struct lane *lane, const struct plain_step *step, uint64_t cfa)
{
  if (step->is_in_link)
    {
      const struct event_sample *sample = &lane->task->event->sample;
      lane->return_slot
	  = sample->registers
	    + sizeof (uint64_t)
		  * sample->arch->perf_index[sample->arch->return_column];
      return lane->tags.count == 1;
    }
  uint64_t depth
      = cfa + (uint64_t) (int64_t) step->return_offset - lane->stack_start;
  if (depth >= lane->stack_reach)
    return false;
  lane->return_slot = lane->stack + depth;
  prefetch (lane->return_slot);
  return true;
}

/* Leave the last frame of LANE by STEP, as rule_apply would.  */
static inline bool
step_out (struct lane *lane, const struct plain_step *step)
{
  uint64_t cfa = lane->sp;
  if (step->kind == STEP_FROM_FP)
    {
      if (lane->fp_place == FP_NOWHERE)
	return false;
      cfa = lane->fp_place == FP_IN_HAND ? lane->fp
					 : word_at (lane->stack + lane->fp);
    }
  cfa += (uint64_t) (int64_t) step->cfa_offset;
  if (cfa < lane->sp + (lane->tags.count != 1))
    return false;
  lane->sp = cfa;

  uint64_t slot = cfa + (uint64_t) (int64_t) step->fp_offset;
  if (step->fp_fate == FP_SAVED
      && slot - lane->stack_start < lane->stack_reach)
    {
      lane->fp = slot - lane->stack_start;
      lane->fp_place = FP_IN_COPY;
    }
  else if (step->fp_fate == FP_LOST
	   || (step->fp_fate == FP_SAVED && slot >= lane->stack_start))
    lane->fp_place = FP_NOWHERE;
  return find_return (lane, step, cfa);
}

static void
finish (struct lane *lane, enum unwind_end end)
{
  struct scout_task *task = lane->task;
  task->tags = lane->tags.items;
  task->count = (uint32_t) lane->tags.count;
  task->end = end;
  task->last_sp = lane->sp;
}

static inline bool
lacks_rule (const struct scout *scout, const struct lane *lane,
	    struct rulecache_entry entry)
{
  return entry.rule == RULECACHE_PENDING
	 && rule_is_needed (lane->tags.count + 1 == scout->limit,
			    scout->limit);
}

/* Give LANE the frame that it is at, for which the cache has ENTRY.  */
static inline void
take_frame (struct scout *scout, struct lane *lane,
	    struct rulecache_entry entry)
{
  const struct plain_step *step = &scout->cache->steps.items[entry.rule];
  VECTOR_RESERVE (&lane->tags, lane->tags.count + 2);
  lane->tags.items[lane->tags.count++] = entry.tag;
  if (step->kind == STEP_NOT_PLAIN)
    return;
  if (step->kind == STEP_NONE)
    finish (lane, UNWIND_WHOLE);
  else if (lane->tags.count == scout->limit)
    finish (lane, UNWIND_TOO_DEEP);
  else if (step_out (lane, step))
    enlist (&scout->reading, lane);
}

static void
look_up (struct scout *scout)
{
  FOREACH_LANE (each, &scout->looking)
    {
      struct lane *lane = *each;
      struct rulecache_entry entry = rulecache_at (scout->cache, lane->key);
      if (entry.tag == FRAME_NO_TAG || lacks_rule (scout, lane, entry))
	enlist (&scout->waiting, lane);
      else
	take_frame (scout, lane, entry);
    }
  scout->looking.count = 0;
}

static void
read_returns (struct scout *scout)
{
  FOREACH_LANE (each, &scout->reading)
    arrive (scout, *each,
	    (word_at ((*each)->return_slot) & (*each)->address_mask) - 1);
  scout->reading.count = 0;
}

/* Complete *ENTRY for FRAME with its rule, unless that takes opening a file or a guess.  */
static bool
learn_rule (struct rulecache *cache, const struct frame *frame,
	    struct rulecache_entry *entry)
{
  if (frame->binary->cfi == NULL || frame->binary->file.fd < 0)
    return false;
  struct rule rule;
  rule_make (frame->binary, frame->vaddr, frame->is_return, false, &rule);
  if (rule.kind == RULE_GUESS)
    return false;
  entry->rule = rulecache_number (cache, frame->binary->arch, &rule);
  return true;
}

static void
announce (const struct scout *scout, const struct scout_tagger *tagger)
{
  for (unsigned stage = 0; stage < FDE_STAGES; stage++)
    FOREACH_LANE (each, &scout->waiting)
      {
	struct frame frame = frame_of (*each);
	if (stage == 0)
	  tagger->announce (tagger->context, &frame);
	if (frame.binary->cfi != NULL
	    && lacks_rule (scout, *each, (struct rulecache_entry){ 0 }))
	  cfi_prefetch (frame.binary->cfi, frame.vaddr, stage);
      }
}

static void
learn (struct scout *scout, const struct scout_tagger *tagger)
{
  announce (scout, tagger);
  FOREACH_LANE (each, &scout->waiting)
    {
      /* Another lane may have been waiting for the same.  */
      struct lane *lane = *each;
      struct frame frame = frame_of (lane);
      struct rulecache_entry entry = rulecache_at (scout->cache, lane->key);
      if (lacks_rule (scout, lane, entry)
	  && !learn_rule (scout->cache, &frame, &entry))
	continue;
      bool is_plain
	  = scout->cache->steps.items[entry.rule].kind != STEP_NOT_PLAIN;
      if (is_plain && entry.tag == FRAME_NO_TAG)
	entry.tag = tagger->tag (tagger->context, &frame);
      rulecache_put (scout->cache, &frame, entry);
      take_frame (scout, lane, entry);
    }
  scout->waiting.count = 0;
}

void
scout_walk (struct scout *scout, const struct scout_tagger *tagger,
	    struct scout_task *tasks, size_t count, size_t limit)
{
  scout->limit = limit;
  for (size_t i = 0; i < count; i++)
    start (scout, &scout->lanes[i], &tasks[i]);
  while (scout->looking.count + scout->waiting.count != 0)
    {
      look_up (scout);
      if (scout->waiting.count >= scout->reading.count)
	learn (scout, tagger);
      read_returns (scout);
    }
}
