/* What a thread is blocked in.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "collect/cause.h"

#include "arch/syscalls.h"
#include "profile/state.h"
#include "util/alloc.h"
#include "util/hash.h"

/* Enough to get past the wrappers that take the number of a system call as an argument.  */
#define SITE_FRAMES 6

void
causes_clear (struct causes *causes)
{
  map_clear (&causes->code);
  map_clear (&causes->system_calls);
  map_clear (&causes->sites);
}

static uint32_t
state_of_system_call (struct causes *causes, const struct arch *arch,
		      long number)
{
  uint64_t key
      = map_pair (arch != NULL ? arch->machine : 0, (uint32_t) number);
  if (map_get_index (&causes->system_calls, key) == MAP_ABSENT)
    {
      const char *name
	  = number >= 0 ? syscalls_name (arch, number) : "system call";
      AUTO_FREE char *text
	  = name != NULL
		? xasprintf (STATE_BLOCKED_IN "%s]", name)
		: xasprintf (STATE_BLOCKED_IN "system call %ld]", number);
      map_put_index (&causes->system_calls, key,
		     state_location (causes->collector->profile, text));
    }
  return map_get_index (&causes->system_calls, key);
}

/* Return a hash of the code of the COUNT FRAMES, which is the same in every process.  */
static uint64_t
site_of (const struct frame *frames, size_t count, uint64_t hash)
{
  for (const struct frame *frame = frames; frame < frames + count; frame++)
    hash
	= hash_bytes (&frame->vaddr, sizeof frame->vaddr,
		      hash + (frame->binary != NULL ? frame->binary->key : 0));
  return hash;
}

/* Return the system call of SAMPLE, whose innermost user frame is FRAME.  */
static long
system_call_at (struct causes *causes, const struct event_sample *sample,
		const struct frame *frame)
{
  if (frame->kind != FRAME_FILE || sample->arch == NULL)
    return ARCH_NO_SYSTEM_CALL;
  uint64_t *code = map_at (&causes->code, frame->binary->key + frame->vaddr);
  _Static_assert(sizeof *code == ARCH_CODE_WINDOW,
		 "the code is kept in a word");
  if (*code == 0
      && (!binary_code (frame->binary, frame->vaddr - sizeof *code,
			(unsigned char *) code, sizeof *code)
	  || *code == 0))
    *code = UINT64_MAX;
  return sample->arch->system_call ((const unsigned char *) code,
				    sample->registers);
}

struct cause
cause_of_switch (struct causes *causes, const struct event *event,
		 const struct callchain *chain)
{
  struct collector *collector = causes->collector;
  size_t count = chain->count - chain->kernel_count;
  const struct frame *frames = chain->frames + chain->kernel_count;
  long number = count != 0 ? system_call_at (causes, &event->sample, frames)
			   : ARCH_NO_SYSTEM_CALL;
  if (number == ARCH_NO_SYSTEM_CALL)
    return (struct cause){ state_location (collector->profile, STATE_BLOCKED),
			   .is_named = !event->sample.has_user_side,
			   .site = count != 0 && frames->kind == FRAME_FILE
				       ? site_of (frames, 1, 1)
				       : 0 };

  bool is_telling
      = number >= 0 || count >= SITE_FRAMES || chain->end == UNWIND_WHOLE;
  return (struct cause){
    state_of_system_call (causes, event->sample.arch, number), number >= 0,
    true, is_telling ? site_of (frames, MIN (count, SITE_FRAMES), 0) : 0
  };
}

uint32_t
cause_of_probe (struct causes *causes, const struct event *event)
{
  enum probe_finding finding = event->probe.finding;
  if (finding == PROBE_IN_SYSTEM_CALL)
    return state_of_system_call (causes, event->sample.arch,
				 event->probe.system_call);
  return state_location (causes->collector->profile,
			 finding == PROBE_STOPPED	  ? STATE_STOPPED
			 : finding == PROBE_IN_PAGE_FAULT ? STATE_BLOCKED_IN
			     "page fault]"
			 : finding == PROBE_RUNNABLE ? STATE_QUEUED
						     : STATE_BLOCKED);
}

bool
cause_is_confirmed (const struct causes *causes, const struct cause *cause)
{
  return map_get_index (&causes->sites, cause->site) != MAP_ABSENT;
}

uint32_t
cause_conclude (struct causes *causes, const struct cause *cause,
		enum probe_finding finding, uint32_t state)
{
  if (finding == PROBE_STOPPED)
    return state;
  if (finding != PROBE_IN_SYSTEM_CALL && finding != PROBE_IN_PAGE_FAULT)
    return !cause->is_named && cause_is_confirmed (causes, cause)
	       ? map_get_index (&causes->sites, cause->site)
	       : cause->state;

  /* A call that was interrupted may go on as another.  */
  const char *name
      = profile_function_at (causes->collector->profile, state)->name;
  if (cause->site != 0
      && cause->is_in_system_call == (finding == PROBE_IN_SYSTEM_CALL)
      && strcmp (name, STATE_BLOCKED_IN "restart_syscall]") != 0)
    {
      /* A place that makes several calls tells of none.  */
      uint32_t known = map_get_index (&causes->sites, cause->site);
      map_put_index (&causes->sites, cause->site,
		     known == MAP_ABSENT || known == state ? state
							   : cause->state);
    }
  return cause->is_named && finding == PROBE_IN_SYSTEM_CALL ? cause->state
							    : state;
}
