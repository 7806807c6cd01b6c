/* From a sample to its frames: a walk, and another if that one fails.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "unwind/unwind.h"

#include "cfi/cfi.h"
#include "unwind/fiber.h"
#include "unwind/uncopied.h"

#include "util/alloc.h"

struct unwinder
{
  struct walker walker;
  struct scout *scout;
};

struct unwinder *
unwind_begin (struct tracker *tracker, bool always_libdwfl)
{
  struct unwinder *unwinder = xcalloc (1, sizeof *unwinder);
  unwinder->walker.hints.tracker = tracker;
  unwinder->walker.always_libdwfl = always_libdwfl;
  rulecache_begin (&unwinder->walker.cache);
  unwinder->scout = scout_begin (&unwinder->walker.cache);
  return unwinder;
}

void
unwind_end (struct unwinder *unwinder)
{
  if (unwinder == NULL)
    return;
  scout_end (unwinder->scout);
  rulecache_end (&unwinder->walker.cache);
  map_clear (&unwinder->walker.hints.of_binaries);
  derive_clear (&unwinder->walker.hints.deriver);
  free (unwinder);
}

void
unwind_use_rules (struct unwinder *unwinder, struct jit_rules rules)
{
  unwinder->walker.jit = rules;
}

void
unwind_tag (struct unwinder *unwinder, const struct frame *frame, uint32_t tag)
{
  struct rulecache *cache = &unwinder->walker.cache;
  rulecache_put (
      cache, frame,
      (struct rulecache_entry){ rulecache_get (cache, frame).rule, tag });
}

/* Return whether the instructions that gave DERIVED bear out RULE.  */
static bool
bears_out (const struct arch *arch, const struct rule *derived,
	   const struct rule *rule)
{
  return rule->kind == RULE_DERIVED
	 || (rule->cfa_register == derived->cfa_register
		 ? rule->cfa_offset == derived->cfa_offset
		       && rule->cfa_slot == derived->cfa_slot
		 : rule->cfa_register == arch->fp && derived->has_record);
}

/* Take WALK again, leaving its last frame by the other rule.  Only a way that leads
   to the root is worth more than the CFI.  */
static void
overrule (struct walker *walker, struct walk *walk)
{
  walk->overruled = &walk->frames[walk->count - 1];
  walk_take (walker, walk);
  walk->overruled = NULL;
  if (walk->end != UNWIND_WHOLE)
    walk_take (walker, walk);
}

/* WALK has found no return address above its last frame.  The instructions of that
   function may show that it has none, or that its CFI is wrong.  */
static void
reconsider (struct walker *walker, struct walk *walk)
{
  struct hints *hints = &walker->hints;
  const struct frame *last = &walk->frames[walk->count - 1];
  struct state start;
  walk_first_state (&walk->event->sample, &start);
  if (last->kind != FRAME_FILE || last->binary->arch != start.arch
      || last->sp == 0)
    return;
  const struct rule *rule = rulecache_rule (
      &walker->cache, rulecache_get (&walker->cache, last).rule);
  if (walk->end == UNWIND_NO_STACK)
    {
      if (walk->count == 1
	  && uncopied_find_cfa (hints, rule, &start, &walk->other_rule))
	overrule (walker, walk);
      return;
    }

  if ((rule->kind != RULE_DERIVED && (!rule->is_from_cfi || rule->is_signal))
      || cfi_in_plt (binary_cfi (last->binary), last->vaddr)
      || !derive_rule (&hints->deriver, last->binary, last->vaddr,
		       &walk->other_rule)
      || walk->other_rule.kind != RULE_DERIVED)
    return;
  if (!bears_out (start.arch, &walk->other_rule, rule))
    overrule (walker, walk);
  /* Without CFI, only a symbol and a call tell a function from code that is jumped
     to.  */
  else if ((rule->is_from_cfi || (rule->is_entry_known && last->is_return))
	   && fiber_starts_at (hints, last, &walk->other_rule, &start))
    walk->end = UNWIND_WHOLE;
}

void
unwind_scout (struct unwinder *unwinder, const struct scout_tagger *tagger,
	      struct scout_task *tasks, size_t count, size_t limit)
{
  scout_walk (unwinder->scout, tagger, tasks, count, limit);
  for (size_t i = 0; i < count; i++)
    if (tasks[i].count != 0)
      derive_count_sample (&unwinder->walker.hints.deriver);
}

size_t
unwind_sample (struct unwinder *unwinder, struct process *process,
	       const struct event *event, struct frame *frames, size_t limit,
	       enum unwind_end *end)
{
  struct walker *walker = &unwinder->walker;
  struct walk walk = { .event = event, .frames = frames, .limit = limit };
  walker->hints.process = process;
  derive_count_sample (&walker->hints.deriver);
  walk_take (walker, &walk);
  if (walk.count != 0
      && (walk.end == UNWIND_BAD_FRAME || walk.end == UNWIND_NO_CFI
	  || walk.end == UNWIND_NO_STACK))
    reconsider (walker, &walk);
  *end = walk.end;
  return walk.count;
}

bool
unwind_lacks_capstone (const struct unwinder *unwinder)
{
  return derive_lacks_capstone (&unwinder->walker.hints.deriver);
}
