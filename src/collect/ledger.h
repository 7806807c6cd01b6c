/* A thread's waits, until it is known whom to charge them to.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef COLLECT_LEDGER_H
#define COLLECT_LEDGER_H 1

#include "collect/account.h"
#include "profile/profile.h"

/* What is known of a wait's stack.  */
enum wait_sight
{
  /* It was seen, by a choice that depended on nothing but the wait's length; or else
     by one that makes it no example of others.  */
  WAIT_SAMPLED,
  WAIT_SEEN,
  /* It was not seen, though it had the same chance as the former; or else had none.  */
  WAIT_MISSED,
  WAIT_UNSEEN
};

/* A stretch of time off the CPU.  */
struct wait
{
  /* The stack ends in a state, and has nothing else unless it was seen.  */
  uint32_t task;
  uint32_t stack;
  enum wait_sight sight;
  /* Whether the thread could have run all along.  */
  bool is_preempted;
  /* Whether stacks are taken at switches, so that the shortest waits have their chance too.  */
  bool has_switch_stacks;
  uint64_t start_time;
  uint64_t ns;
  /* If it is WAIT_SAMPLED, about how much time in missed waits it stands for.  */
  uint64_t weight;
};

/* Where ledgers pay to.  */
struct ledger_books
{
  struct profile *profile;
  struct account_wall *account;
  uint32_t wait_metric;
  uint32_t wall_metric;
};

/* The length of every wait is known, but two things are not.  How long a thread was queued
   after it was woken comes only as a sum, some time later.  And where waits are too many or
   too short, only some have stacks; these then stand for the missed ones of about the same
   length.  All zeros is an empty ledger.  */
struct ledger
{
  VECTOR (struct ledger_entry) entries;
  struct map indices;
};

extern void ledger_add (struct ledger *ledger,
			const struct ledger_books *books,
			const struct wait *wait);

/* Of the blocked time that was added since the last call, take up to NS for waiting for a
   CPU, alike for each wait.  Return how much that was.  */
extern uint64_t ledger_requeue (struct ledger *ledger, uint64_t ns);

/* Pay what is known well enough into BOOKS; or if IS_FINAL all, which releases LEDGER.  */
extern void ledger_settle (struct ledger *ledger,
			   const struct ledger_books *books, bool is_final);

/* When a payment was due: at the times of SHAPE, in proportion, or if that is NULL between two
   readings of the clock.  */
struct ledger_term
{
  uint64_t from;
  uint64_t to;
  const struct series *shape;
};

/* Add NS to the wall time of STACK in TASK, and if IS_WAIT to its waiting.  */
extern void ledger_pay (const struct ledger_books *books, uint32_t task,
			uint32_t stack, uint64_t ns, struct ledger_term term,
			bool is_wait);

#endif
