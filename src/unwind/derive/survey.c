/* A brief look at where a called function leads.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "unwind/derive/survey.h"

#include "cfi/cfi.h"

/* We look through so many instructions, and calls in calls.  */
#define SURVEY_STEPS 4096
#define SURVEY_DEPTH 3

/* Where the code from some place leads, taking calls to return.  */
struct survey
{
  /* For the caller to set: whether to look into calls and at effects, and an address
     to look out for.  */
  bool is_deep;
  bool wants_clobbers;
  uint64_t wanted_vaddr;

  int steps;
  bool meets_wanted;
  /* Whether it jumps to places that we cannot see, or calls them.  */
  bool jumps_away;
  bool calls_away;
  uint32_t clobbered;
};

static void
add_clobbers (struct survey *survey, struct code *code, uint64_t vaddr)
{
  const struct effect *effect = code_effect (code, code_index (code, vaddr));
  survey->clobbered |= effect->clobbered;
  for (unsigned i = 0; i < effect->count; i++)
    if (effect->operations[i].kind != OPERATION_STORE
	&& effect->operations[i].reg < ARCH_REGISTERS)
      survey->clobbered |= 1U << effect->operations[i].reg;
}

/* Add to SURVEY what VADDR leads to, at this DEPTH of calls.  Return whether that
   returns.  */
static bool
survey_from (struct survey *survey, struct code *code, uint64_t vaddr,
	     unsigned depth)
{
  AUTO (map_clear) struct map seen = { 0 };
  AUTO_FREE VECTOR (uint64_t) forks = { 0 };
  bool returns = false;
  VECTOR_PUSH (&forks, vaddr);
  while (forks.count != 0 && !survey->meets_wanted)
    {
      uint64_t at = forks.items[--forks.count];
      if ((*map_at (&seen, at))++ != 0)
	continue;
      if (++survey->steps > SURVEY_STEPS
	  || cfi_in_plt (binary_cfi (code->binary), at))
	{
	  survey->jumps_away = true;
	  continue;
	}
      struct instruction next = code_decode (code, at);
      bool goes_on = arch_falls_through (&next);
      survey->meets_wanted = survey->wanted_vaddr - at < next.size;
      survey->jumps_away |= next.flow == FLOW_JUMP && !next.is_direct;
      returns |= next.flow == FLOW_RETURN;
      if (survey->wants_clobbers)
	add_clobbers (survey, code, at);
      if (next.flow == FLOW_CALL && survey->is_deep)
	{
	  goes_on
	      = next.is_direct && depth < SURVEY_DEPTH
		&& survey_from (survey, code, next.target_vaddr, depth + 1);
	  survey->calls_away |= !goes_on;
	}
      if (code_jumps (&next))
	VECTOR_PUSH (&forks, next.target_vaddr);
      if (goes_on)
	VECTOR_PUSH (&forks, at + next.size);
    }
  return returns;
}

/* Return the registers that the function at VADDR may change, if WANTS_CLOBBERS, and
   else whether it returns.  */
static uint32_t
survey_callee (struct code *code, uint64_t vaddr, bool wants_clobbers)
{
  uint64_t key = 2 * vaddr + wants_clobbers;
  uint64_t known = map_get (&code->callees, key);
  if (known != 0)
    return (uint32_t) known;
  struct survey survey = { true, wants_clobbers, .wanted_vaddr = UINT64_MAX };
  uint32_t result = survey_from (&survey, code, vaddr, 0);
  if (wants_clobbers)
    result = survey.jumps_away || survey.calls_away ? UINT32_MAX
						    : survey.clobbered;
  code->budget -= survey.steps;
  *map_at (&code->callees, key) = map_pair (1, result);
  return result;
}

bool
survey_returns (struct code *code, uint64_t vaddr)
{
  return survey_callee (code, vaddr, false);
}

uint32_t
survey_clobbers (struct code *code, uint64_t vaddr)
{
  return survey_callee (code, vaddr, true);
}

bool
survey_may_lead (struct code *code, uint64_t from_vaddr, uint64_t to_vaddr)
{
  struct survey survey = { .wanted_vaddr = to_vaddr };
  survey_from (&survey, code, from_vaddr, 0);
  return survey.meets_wanted || survey.jumps_away;
}
