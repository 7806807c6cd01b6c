/* Which of the waits without a stack each sampled stack stands for.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef COLLECT_DEAL_H
#define COLLECT_DEAL_H 1

#include "profile/times.h"

/* A stack that is owed NS.  It was seen at the times of SEEN, which has some weight.  GOT is empty at
   first, and counts against the budget of the times.  */
struct deal_hand
{
  const struct series *seen;
  uint64_t ns;
  struct series got;
};

/* Deal the moments of MISSED, which weigh as much as the COUNT HANDS are owed, out to those: the earliest
   to the stack that was seen first, and so on.  So each gets those that are about as near
   to its own times as the shares allow.  */
extern void deal_in_order (struct times *times, const struct series *missed,
			   struct deal_hand *hands, size_t count);

#endif
