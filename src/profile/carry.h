/* Starting the stacks and tasks of a profile anew, with just those that are still in use.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef PROFILE_CARRY_H
#define PROFILE_CARRY_H 1

#include "profile/profile.h"

struct carry
{
  struct profile *profile;
  /* What it had, and what each stack has become, or PROFILE_NONE.  */
  struct task *tasks;
  struct stack_node *nodes;
  uint32_t *copies;
  VECTOR (uint32_t) path;
};

/* Take the totals from PROFILE, which has a window and no times, and all stacks but those in its window.  Its
   metrics keep their sums.  Whoever else holds a stack must pass it to carry_stack before carry_end.  */
extern void carry_begin (struct carry *carry, struct profile *profile);
extern void carry_end (struct carry *carry);

/* Replace *TASK and its *STACK, which may be PROFILE_NONE, with what they are now.  */
extern void carry_stack (struct carry *carry, uint32_t *task, uint32_t *stack);

#endif
