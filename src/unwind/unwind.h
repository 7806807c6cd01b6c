/* From a sample to its frames.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef UNWIND_UNWIND_H
#define UNWIND_UNWIND_H 1

#include "unwind/scout.h"
#include "unwind/walk.h"

struct unwinder;

/* Return an unwinder for the processes of TRACKER, which is borrowed.  With
   ALWAYS_LIBDWFL it takes every step that has CFI through libdwfl.  Release it
   with unwind_end, which accepts NULL.  */
extern struct unwinder *unwind_begin (struct tracker *tracker,
				      bool always_libdwfl);
extern void unwind_end (struct unwinder *unwinder);

/* Have UNWINDER ask RULES before it guesses in code without a file.  */
extern void unwind_use_rules (struct unwinder *unwinder,
			      struct jit_rules rules);

/* Do as scout_walk, which spares the samples that it does not give up on a call of
   unwind_sample.  */
extern void unwind_scout (struct unwinder *unwinder,
			  const struct scout_tagger *tagger,
			  struct scout_task *tasks, size_t count,
			  size_t limit);

/* Fill FRAMES, innermost first, with up to LIMIT user frames of the sample
   EVENT from PROCESS.  Return their number, and set *END.  For a sample in
   user code there is always one.  */
extern size_t unwind_sample (struct unwinder *unwinder,
			     struct process *process,
			     const struct event *event, struct frame *frames,
			     size_t limit, enum unwind_end *end);

/* Have later frames at the address of FRAME, a FRAME_FILE, come with TAG.  */
extern void unwind_tag (struct unwinder *unwinder, const struct frame *frame,
			uint32_t tag);

/* Return whether there has been code to read, but no Capstone to do it with.  */
extern bool unwind_lacks_capstone (const struct unwinder *unwinder);

#endif
