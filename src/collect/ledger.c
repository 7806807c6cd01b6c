/* A thread's waits, until it is known whom to charge them to.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "collect/ledger.h"

#include "collect/deal.h"
#include "collect/timesheet.h"
#include "profile/state.h"
#include "util/clock.h"
#include "util/sort.h"

/* Waits are of about the same length if they agree in so many bits after the highest.  */
#define CLASS_BITS 2

/* But being looked at changes a wait by up to some tens of microseconds.  So all between the
   last two of these are one class; and where stacks are taken at switches, so are all between the
   first two, and all below.  */
#define TINY_NS ((uint64_t) 1 << 15)
#define POOL_START_NS ((uint64_t) 1 << 17)
#define POOL_END_NS ((uint64_t) 1 << 19)

/* One stack may stand for this much time in waits that are shorter still, much as a sample of
   CPU time does.  More takes so many stacks, and for longer waits as many missed ones.  */
#define SHORT_NS (2 * NS_PER_MS)
#define ENOUGH 8

/* Where far more is missed than the stacks should stand for, they are no fair sample.  */
#define STRETCH_LIMIT 4

/* Like waits with one stack.  */
struct ledger_entry
{
  /* From the highest bit down: whether preempted, the class of length, the sight and the
     stack.  */
  uint64_t key;
  uint32_t task;
  uint64_t count;
  uint64_t weight;
  /* Their length, and how much of that was spent queued after a wake-up.  */
  uint64_t ns;
  uint64_t queued_ns;
  /* The part of COUNT and NS that ledger_requeue has not looked at.  */
  uint64_t new_count;
  uint64_t new_ns;
  /* When the first began, and when all were.  */
  uint64_t start_time;
  struct timesheet times;
};

#define SIGHT_SHIFT 32
#define CLASS_SHIFT 34
#define PREEMPTED ((uint64_t) 1 << 63)

static enum wait_sight
sight_of (const struct ledger_entry *entry)
{
  return (enum wait_sight) (entry->key >> SIGHT_SHIFT & 3);
}

static uint64_t
class_of (const struct wait *wait)
{
  uint64_t ns = wait->ns;
  if (ns < POOL_END_NS && (ns >= POOL_START_NS || wait->has_switch_stacks))
    ns = ns >= POOL_START_NS ? POOL_START_NS : ns >= TINY_NS ? TINY_NS : 0;
  unsigned shift
      = (unsigned) (63 - CLASS_BITS - __builtin_clzll (ns | 1U << CLASS_BITS));
  return ((uint64_t) shift << CLASS_BITS) + (ns >> shift);
}

void
ledger_add (struct ledger *ledger, const struct ledger_books *books,
	    const struct wait *wait)
{
  uint64_t key = (wait->is_preempted ? PREEMPTED : 0)
		 | class_of (wait) << CLASS_SHIFT
		 | (uint64_t) wait->sight << SIGHT_SHIFT | wait->stack;
  uint32_t index = map_intern (&ledger->indices, key, ledger->entries.count);
  if (ledger->entries.items == NULL || index == ledger->entries.count)
    VECTOR_ADD (&ledger->entries, key, .task = wait->task,
		.start_time = wait->start_time);
  struct ledger_entry *entry = &ledger->entries.items[index];
  timesheet_add (books->profile->times, &entry->times, wait->start_time,
		 wait->start_time + wait->ns);
  entry->count++;
  entry->weight += wait->weight;
  entry->ns += wait->ns;
  entry->new_count += !wait->is_preempted;
  entry->new_ns += wait->is_preempted ? 0 : wait->ns;
}

static void
sort (struct ledger *ledger)
{
  SORT_VECTOR (&ledger->entries);
  for (uint32_t i = 0; i < ledger->entries.count; i++)
    map_put_index (&ledger->indices, ledger->entries.items[i].key, i);
}

uint64_t
ledger_requeue (struct ledger *ledger, uint64_t ns)
{
  uint64_t count = 0;
  VECTOR_FOREACH (entry, &ledger->entries)
    count += entry->new_count;

  /* What a short wait has no room for goes to the longer ones.  */
  sort (ledger);
  uint64_t left = ns;
  VECTOR_FOREACH (entry, &ledger->entries)
    if (entry->new_count != 0 && count != 0)
      {
	uint64_t share = MIN (left / count * entry->new_count, entry->new_ns);
	entry->queued_ns += share;
	left -= share;
	count -= entry->new_count;
	entry->new_count = entry->new_ns = 0;
      }
  return ns - left;
}

static void
add_total (struct profile *profile, struct total total,
	   struct ledger_term term)
{
  if (term.shape == NULL)
    profile_add_timed (profile, total, term.from, term.to);
  else
    times_add_scaled (profile->times, profile_add_total (profile, total),
		      term.shape, total.figure.weight);
}

void
ledger_pay (const struct ledger_books *books, uint32_t task, uint32_t stack,
	    uint64_t ns, struct ledger_term term, bool is_wait)
{
  struct total total
      = { task, stack, books->wall_metric, .figure.weight = ns };
  if (ns == 0)
    return;
  add_total (books->profile, total, term);
  total.metric = books->wait_metric;
  if (is_wait)
    add_total (books->profile, total, term);
}

/* Pay NS to the stack of ENTRY, of which QUEUED_NS were spent waiting for a CPU.  Both parts are
   spread like SHAPE; without that they are the one wait of ENTRY, which ended in the queue.  */
static void
pay (const struct ledger_books *books, const struct ledger_entry *entry,
     uint64_t ns, uint64_t queued_ns, const struct series *shape)
{
  struct profile *profile = books->profile;
  struct account_wall *account = books->account;
  struct stack_node leaf = profile->stacks.items[(uint32_t) entry->key];
  uint64_t woken_time = entry->start_time + ns - queued_ns;
  ledger_pay (books, entry->task, (uint32_t) entry->key, ns - queued_ns,
	      (struct ledger_term){ entry->start_time, woken_time, shape },
	      true);
  if (queued_ns != 0)
    ledger_pay (
	books, entry->task,
	profile_push (profile, leaf.parent,
		      state_location (profile, STATE_QUEUED)),
	queued_ns,
	(struct ledger_term){ woken_time, woken_time + queued_ns, shape },
	true);

  bool is_stopped = strcmp (profile_function_at (profile, leaf.location)->name,
			    STATE_STOPPED)
		    == 0;
  *((entry->key & PREEMPTED) != 0 ? &account->queued_ns
    : is_stopped		  ? &account->stopped_ns
				  : &account->blocked_ns)
      += ns - queued_ns;
  account->queued_ns += queued_ns;
}

static void
pay_own (const struct ledger_books *books, struct ledger_entry *entry)
{
  struct account_wall *account = books->account;
  pay (books, entry, entry->ns, entry->queued_ns,
       entry->count > 1
	   ? timesheet_series (books->profile->times, &entry->times)
	   : NULL);
  account->unchecked_ns += entry->new_ns;
  *(sight_of (entry) <= WAIT_SEEN   ? &account->seen_ns
    : (entry->key & PREEMPTED) != 0 ? &account->unseen_preempted_ns
				    : &account->unseen_ns)
      += entry->ns;
}

/* The entries of one class of length, in order, and their sums by sight.  */
struct class
{
  struct ledger_entry *first;
  struct ledger_entry *end;
  struct ledger_entry sums[WAIT_UNSEEN + 1];
};

static struct class class_at (struct ledger_entry *first,
			      const struct ledger_entry *limit)
{
  struct class class = { first, .end = first };
  for (; class.end < limit
	 && class.end->key >> CLASS_SHIFT == first->key >> CLASS_SHIFT;
       class.end++)
    {
      struct ledger_entry *sum = &class.sums[sight_of (class.end)];
      sum->count += class.end->count;
      sum->weight += class.end->weight;
      sum->ns += class.end->ns;
      sum->queued_ns += class.end->queued_ns;
      sum->new_ns += class.end->new_ns;
    }
  return class;
}

static bool
can_share (const struct class *class)
{
  uint64_t sampled = class->sums[WAIT_SAMPLED].count;
  const struct ledger_entry *missed = &class->sums[WAIT_MISSED];
  if (missed->ns / STRETCH_LIMIT > class->sums[WAIT_SAMPLED].weight)
    return false;
  if (missed->ns >= missed->count * SHORT_NS)
    return sampled >= ENOUGH && missed->count >= ENOUGH;
  return sampled >= ENOUGH
	 || (sampled != 0 && missed->ns <= sampled * SHORT_NS);
}

/* Give the first COUNT entries of CLASS, whose HANDS say what they are owed, the times of the missed
   waits.  */
static void
deal (struct times *times, const struct class *class, struct deal_hand *hands,
      size_t count)
{
  struct series missed = { 0 };
  for (size_t i = 0; i < count; i++)
    hands[i].seen = timesheet_series (times, &class->first[i].times);
  for (struct ledger_entry *entry = class->first; entry < class->end; entry++)
    if (sight_of (entry) == WAIT_MISSED)
      times_add_scaled (times, &missed,
			timesheet_series (times, &entry->times), entry->ns);
  deal_in_order (times, &missed, hands, count);
  times_clear (times, &missed);
}

static void
share (const struct ledger_books *books, const struct class *class)
{
  struct times *times = books->profile->times;
  struct ledger_entry left = class->sums[WAIT_MISSED];
  size_t count = 0;
  AUTO_FREE struct deal_hand *hands
      = xcalloc ((size_t) (class->end - class->first), sizeof *hands);
  AUTO_FREE uint64_t *queued_ns
      = xcalloc ((size_t) (class->end - class->first), sizeof *queued_ns);
  books->account->shared_ns += left.ns;
  books->account->unchecked_ns += left.new_ns;
  for (uint64_t weight = class->sums[WAIT_SAMPLED].weight; weight != 0;
       count++)
    {
      uint64_t own = class->first[count].weight;
      queued_ns[count] = figure_share (left.queued_ns, own, weight);
      hands[count].ns = queued_ns[count]
			+ figure_share (left.ns - left.queued_ns, own, weight);
      left.ns -= hands[count].ns;
      left.queued_ns -= queued_ns[count];
      weight -= own;
    }

  if (times != NULL)
    deal (times, class, hands, count);
  for (size_t i = 0; i < count; i++)
    {
      pay (books, &class->first[i], hands[i].ns, queued_ns[i], &hands[i].got);
      times_clear (times, &hands[i].got);
    }
}

void
ledger_settle (struct ledger *ledger, const struct ledger_books *books,
	       bool is_final)
{
  SORT_VECTOR (&ledger->entries);
  struct ledger_entry *entries = ledger->entries.items;
  size_t kept = 0;
  for (size_t at = 0; at < ledger->entries.count;)
    {
      struct class class = class_at (&entries[at],
				     &entries[ledger->entries.count]);
      bool is_shared = can_share (&class);
      bool may_wait
	  = !is_final && !is_shared && class.sums[WAIT_MISSED].count != 0;
      if (is_shared)
	share (books, &class);
      for (; &entries[at] < class.end; at++)
	{
	  enum wait_sight sight = sight_of (&entries[at]);
	  if (may_wait && (sight == WAIT_SAMPLED || sight == WAIT_MISSED))
	    {
	      entries[kept++] = entries[at];
	      continue;
	    }
	  if (!is_shared || sight != WAIT_MISSED)
	    pay_own (books, &entries[at]);
	  timesheet_clear (books->profile->times, &entries[at].times);
	}
    }

  ledger->entries.count = kept;
  map_clear (&ledger->indices);
  sort (ledger);
  if (kept == 0)
    {
      free (entries);
      *ledger = (struct ledger){ 0 };
    }
}
