/* One pass over a sample, from frame to frame.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "unwind/walk.h"

#include "cfi/cfi.h"
#include "unwind/callsite.h"
#include "unwind/chain.h"
#include "unwind/guess.h"
#include "unwind/recover.h"
#include "unwind/sigframe.h"
#include "unwind/step.h"
#include "unwind/uncopied.h"

/* The most stack that a function near an entry point is taken to have.  */
#define ENTRY_FRAME_SIZE 4096

static bool
make_usable (struct walker *walker, const struct mapping *mapping)
{
  struct mapped_file file = { .pid = tracker_live_id (walker->hints.tracker,
						      walker->hints.process),
			      .start_pc = mapping->start_pc,
			      .size = mapping->end_pc - mapping->start_pc,
			      .path = mapping->binary->path };
  return mapping->binary->kind != BINARY_MISSING
	 && binaries_use (mapping->binary, &file);
}

/* Fill FRAME from STATE, whose pc is in MAPPING.  */
static inline void
locate_frame (struct walker *walker, const struct mapping *mapping,
	      const struct state *state, struct frame *frame)
{
  uint64_t pc = state->pc - state->is_return;
  struct binary *binary = mapping->binary;
  frame->binary = binary;
  frame->vaddr = pc;
  if (binary == NULL)
    frame->kind = FRAME_JIT;
  else if (binary_vaddr (binary, pc - mapping->start_pc + mapping->offset,
			 &frame->vaddr)
	   && (binary->file.is_used || make_usable (walker, mapping)))
    frame->kind = FRAME_FILE;
  else
    frame->kind = FRAME_UNKNOWN;
}

/* Work out the rule for FRAME, in MAPPING, if that can be done for ARCH, and
   return its number.  */
static uint32_t
learn (struct walker *walker, const struct mapping *mapping,
       const struct arch *arch, const struct frame *frame)
{
  /* The file may have been closed, to save descriptors.  */
  struct binary *binary = frame->binary;
  if (binary->file.fd < 0 && frame->tag == FRAME_NO_TAG)
    make_usable (walker, mapping);
  if (binary->arch != arch || (binary->cfi == NULL && binary->file.fd < 0))
    return RULECACHE_PENDING;

  struct rule rule;
  rule_make (binary, frame->vaddr, frame->is_return, walker->always_libdwfl,
	     &rule);
  /* A false frame must not get a caller.  */
  if (rule.kind == RULE_GUESS
      && !cfi_in_plt (binary_cfi (binary), frame->vaddr)
      && (!frame->is_return
	  || callsite_before (&walker->hints, arch, frame->pc).kind
		 != CALL_NONE))
    derive_rule (&walker->hints.deriver, binary, frame->vaddr, &rule);
  uint32_t number = rulecache_number (&walker->cache, arch, &rule);
  rulecache_put (&walker->cache, frame,
		 (struct rulecache_entry){ number, frame->tag });
  return number;
}

/* Return the rule for FRAME, a FRAME_FILE in MAPPING, and give it its tag.
   Without IS_NEEDED, or for a CPU other than ARCH, the rule may be pending.  */
static inline const struct rule *
look_up (struct walker *walker, const struct mapping *mapping,
	 const struct arch *arch, struct frame *frame, bool is_needed)
{
  struct rulecache_entry known = rulecache_get (&walker->cache, frame);
  frame->tag = known.tag;

  if (known.rule == RULECACHE_PENDING && is_needed)
    known.rule = learn (walker, mapping, arch, frame);

  const struct rule *rule = rulecache_rule (&walker->cache, known.rule);
  if (rule->is_signal && frame->is_return)
    {
      frame->is_trampoline = true;
      frame->vaddr++;
    }
  return frame->binary->arch == arch ? rule : &rulecache_pending;
}

/* Move STATE from FRAME to its caller, and say how in *METHOD.  */
static inline enum unwind_end
step (struct walker *walker, const struct frame *frame,
      const struct rule *rule, struct state *state, enum frame_method *method)
{
  *method = FRAME_BY_RULE;
  if (state->is_probed && recover_is_needed (rule, state))
    return recover_step (&walker->hints, frame, rule, state, method);
  if (rule->kind == RULE_SIMPLE && frame->kind == FRAME_JIT)
    return guess_step_by_table (&walker->hints, frame, rule, state, method);
  if (rule->kind == RULE_SIMPLE
      && !(walker->always_libdwfl && rule->is_from_cfi))
    return rule_apply (rule, state);
  if (rule->kind == RULE_SIGNAL_FRAME)
    return sigframe_leave (state);
  if (rule->kind == RULE_DERIVED)
    return guess_step_by_rule (&walker->hints, frame, rule, state, method);
  if (rule->kind == RULE_SIMPLE || rule->kind == RULE_COMPLEX)
    {
      *method = FRAME_BY_LIBDWFL;
      return step_by_libdwfl (
	  frame->binary, frame->vaddr - frame->is_trampoline, rule, state);
    }
  if (rule->kind != RULE_GUESS)
    return rule->kind == RULE_STUCK	    ? UNWIND_BAD_FRAME
	   : rule->kind == RULE_OTHER_STACK ? UNWIND_NO_STACK
					    : UNWIND_NO_CFI;

  return guess_step (&walker->hints, frame, rule->return_offset, state,
		     method);
}

/* Take that step and check where it led.  */
static inline enum unwind_end
advance (struct walker *walker, const struct frame *frame,
	 const struct rule *rule, struct state *state,
	 enum frame_method *method)
{
  enum unwind_end end = step (walker, frame, rule, state, method);
  if (end != UNWIND_GO_ON)
    return end;
  const struct arch *arch = state->arch;
  state->pc &= arch->address_mask;
  state->is_return = !rule->is_signal;
  state->sp_is_guess
      = arch->has_link_register
	&& (*method == FRAME_BY_POINTER || *method == FRAME_PAST_GAP
	    || (*method == FRAME_BY_CODE
		&& rule->return_offset == ARCH_SOME_BYTES));

  /* Only a function that has made no call can do without stack of its own, or
     assembly that has moved its return address to another register.  */
  bool needs_stack = frame->is_return
		     && (*method != FRAME_BY_DERIVED_RULE
			 || rule->return_register == RULE_IN_MEMORY);
  return rule->is_signal
		 || state->registers[arch->sp] >= frame->sp + needs_stack
	     ? UNWIND_GO_ON
	     : UNWIND_BAD_FRAME;
}

void
walk_first_state (const struct event_sample *sample, struct state *state)
{
  const struct arch *arch = sample->arch;
  *state = (struct state){ .arch = arch,
			   .pc = sample->pc,
			   .stack = sample->stack,
			   .stack_size = sample->stack_size,
			   .stack_is_full = sample->stack_is_full };
  if (arch == NULL)
    return;

  if (sample->registers == NULL)
    {
      state->is_probed = true;
      state->stack_start = state->registers[arch->sp] = sample->sp;
      state->valid = 1U << arch->sp;
      return;
    }
  uint64_t mask = arch->word_size == 8 ? UINT64_MAX : UINT32_MAX;
  for (unsigned number = 0; number < arch->register_count; number++)
    state->registers[number]
	= event_register (sample, arch->perf_index[number]) & mask;
  state->valid = (uint32_t) (((uint64_t) 1 << arch->register_count) - 1);
  state->stack_start = state->registers[arch->sp];
  state->pc = event_register (sample, arch->perf_pc_index);
}

/* Return the rule for FRAME, which may stay pending unless IS_NEEDED.  *ROOM
   may be used to hold it.  */
static inline const struct rule *
rule_for (struct walker *walker, const struct mapping *mapping,
	  const struct state *state, struct frame *frame, bool is_needed,
	  struct rule *room)
{
  is_needed &= state->arch != NULL;
  if (frame->kind == FRAME_FILE)
    return look_up (walker, mapping, state->arch, frame, is_needed);
  if (frame->kind == FRAME_UNKNOWN || !is_needed)
    return &rulecache_pending;
  if (walker->jit.find != NULL
      && walker->jit.find (walker->jit.context, walker->hints.process,
			   frame->method != FRAME_SAMPLED ? frame - 1 : NULL,
			   state, room))
    return room;
  *room = (struct rule){ .kind = RULE_GUESS,
			 .return_offset
			 = guess_return_offset (&walker->hints, state) };
  return room;
}

/* Return whether the frame of STATE, with RULE and SP, is the outermost.  Code near
   an entry point need not be that point's, but then it was called.  */
static inline bool
is_root (struct walker *walker, const struct rule *rule,
	 const struct state *state, uint64_t sp)
{
  return rule->kind == RULE_ROOT
	 && !(rule->is_near_entry
	      && callsite_is_on_stack (&walker->hints, state,
				       sp + ENTRY_FRAME_SIZE));
}

/* Return whether the stack that was copied at INTERRUPTED_PC still has FRAME, the
   sampled one in MAPPING, where RULE looks for it.  */
static bool
is_still_in_frame (const struct mapping *mapping, const struct frame *frame,
		   const struct rule *rule, uint64_t interrupted_pc)
{
  struct fde_range range;
  uint64_t vaddr = frame->vaddr + (interrupted_pc - frame->pc);
  if (frame->kind != FRAME_FILE || rule->kind != RULE_SIMPLE
      || interrupted_pc - mapping->start_pc
	     >= mapping->end_pc - mapping->start_pc
      || !cfi_range (binary_cfi (frame->binary), frame->vaddr, &range)
      || vaddr - range.vaddr >= range.size)
    return false;
  struct rule later;
  rule_make (frame->binary, vaddr, false, false, &later);
  return memcmp (&later, rule, sizeof later) == 0;
}

static inline void
start_frame (const struct state *state, enum frame_method method,
	     struct frame *frame)
{
  const struct arch *arch = state->arch;
  *frame = (struct frame){ .pc = state->pc,
			   .tag = FRAME_NO_TAG,
			   .kind = FRAME_UNKNOWN,
			   .method = (uint8_t) method,
			   .is_return = state->is_return };
  if (arch != NULL)
    {
      frame->sp = state->registers[arch->sp];
      frame->fp = state_has (state, arch->fp) ? state->registers[arch->fp] : 0;
    }
}

/* Move STATE from the last frame of WALK, which has RULE, to its caller: by the copy
   of the stack for as long as that serves, and then by CHAIN.  */
static inline enum unwind_end
go_on (struct walker *walker, const struct walk *walk, const struct rule *rule,
       struct chain *chain, struct state *state, enum frame_method *method)
{
  const struct frame *frame = &walk->frames[walk->count - 1];
  if (chain->why_needed == UNWIND_GO_ON)
    {
      chain->why_needed = advance (
	  walker, frame, frame == walk->overruled ? &walk->other_rule : rule,
	  state, method);
      if (chain->why_needed == UNWIND_GO_ON)
	return UNWIND_GO_ON;
      if (chain->why_needed == UNWIND_NO_STACK)
	uncopied_map_pages (&walker->hints, rule, state);
    }
  return chain_step (&walker->hints, chain, walk->frames, walk->count, rule,
		     state, method);
}

static void
take_steps (struct walker *walker, struct walk *walk)
{
  const struct event *event = walk->event;
  struct state state;
  walk_first_state (&event->sample, &state);
  bool is_user = event->sample.mode == EVENT_IN_USER;
  walk->count = 0;
  walk->end = state.arch == NULL && !is_user ? UNWIND_NO_STACK : UNWIND_GO_ON;

  uint64_t later_pc = event->sample.interrupted_pc;
  struct chain chain = { .sample = &event->sample };
  const struct mapping *mapping = NULL;
  enum frame_method method = FRAME_SAMPLED;
  while (walk->end == UNWIND_GO_ON)
    {
      struct frame *frame = &walk->frames[walk->count];
      start_frame (&state, method, frame);
      uint64_t pc = state.pc - state.is_return;
      if (mapping == NULL
	  || pc - mapping->start_pc >= mapping->end_pc - mapping->start_pc)
	{
	  mapping = maps_find (&walker->hints.process->maps, pc);
	  if (mapping == NULL || event->time < mapping->valid_from)
	    {
	      /* In the kernel, this is a task in the middle of exec or exit.  */
	      walk->count = walk->count ?: is_user;
	      walk->end
		  = walk->count != 0 ? UNWIND_BAD_FRAME : UNWIND_NO_STACK;
	      return;
	    }
	}
      locate_frame (walker, mapping, &state, frame);

      struct rule room;
      bool is_last = ++walk->count == walk->limit;
      const struct rule *rule
	  = rule_for (walker, mapping, &state, frame,
		      rule_is_needed (is_last, walk->limit), &room);
      if (is_root (walker, rule, &state, frame->sp))
	walk->end = UNWIND_WHOLE;
      else if (is_last)
	walk->end = UNWIND_TOO_DEEP;
      else if (walk->count == 1 && later_pc != 0 && later_pc != frame->pc
	       && !is_still_in_frame (mapping, frame, rule, later_pc))
	walk->end = UNWIND_SKID;
      else if (state.arch != NULL)
	walk->end = go_on (walker, walk, rule, &chain, &state, &method);
      else
	walk->end
	    = event->sample.has_user_side ? UNWIND_OTHER_CPU : UNWIND_NO_STACK;
    }
}

void
walk_take (struct walker *walker, struct walk *walk)
{
  const struct event_sample *sample = &walk->event->sample;
  take_steps (walker, walk);
  if (sample->registers == NULL && sample->arch != NULL)
    {
      struct state start;
      walk_first_state (sample, &start);
      walk->count = recover_finish (&walker->hints, &start, walk->frames,
				    walk->count, &walk->end);
    }
  if (walk->end == UNWIND_WHOLE || walk->end == UNWIND_TOO_DEEP
      || walk->end == UNWIND_STACK_CUT)
    return;

  /* CFI that is wrong may have taken any word for a return address.  */
  for (; walk->count > 1; walk->count--, walk->end = UNWIND_BAD_FRAME)
    {
      const struct frame *last = &walk->frames[walk->count - 1];
      if (!last->is_return || last->kind != FRAME_FILE
	  || callsite_before (&walker->hints, sample->arch, last->pc).kind
		 != CALL_NONE)
	break;
    }
}
