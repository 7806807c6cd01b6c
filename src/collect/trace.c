/* The log of each sample and each frame.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "collect/trace.h"

#include "store/symbols.h"
#include "util/log.h"

/* Scripts read these lines, so they are not translated.  */

static void
trace_frame (size_t index, const struct frame *frame, bool is_kernel)
{
  static const char *const methods[] = {
    [FRAME_SAMPLED] = "sampled",
    [FRAME_BY_RULE] = "cached rule",
    [FRAME_BY_LIBDWFL] = "libdwfl",
    [FRAME_BY_POINTER] = "frame pointer",
    [FRAME_BY_CODE] = "machine code",
    [FRAME_BY_DERIVED_RULE] = "derived rule",
    [FRAME_BY_CHAIN] = "kernel's frame pointers",
    [FRAME_BY_SEARCH] = "search of the stack",
    [FRAME_SOMEWHERE] = "search of the code",
    [FRAME_PAST_GAP] = "frame pointer, past a possible gap",
  };
  const char *object = frame->binary != NULL	  ? frame->binary->path
		       : is_kernel		  ? "[kernel]"
		       : frame->kind == FRAME_JIT ? "[jit]"
						  : "[unknown]";
  AUTO (symbols_name_free) struct symbol_name name = { 0 };
  uint64_t vaddr = 0;
  if (frame->kind == FRAME_FILE)
    {
      symbols_name (frame->binary, frame->vaddr, &name);
      vaddr = frame->vaddr + (frame->is_return && !frame->is_trampoline);
    }

  /* The kernel's real addresses are secret.  */
  log_line (LOG_FRAMES,
	    "* frame %zu: rel_pc=%" PRIx64 " raw_pc=%" PRIx64 " sp=%" PRIx64
	    " %s %s (%s)",
	    index, vaddr, is_kernel ? vaddr : frame->pc, frame->sp, object,
	    name.name ?: "?",
	    is_kernel && index != 0 ? "kernel" : methods[frame->method]);
}

void
trace_sample (const struct event *event, const struct process *process,
	      const struct callchain *chain)
{
  static const char *const ends[UNWIND_ENDS] = {
    [UNWIND_WHOLE] = "whole",
    [UNWIND_TOO_DEEP] = "frame limit",
    [UNWIND_STACK_CUT] = "stack size limit",
    [UNWIND_STACK_LIMIT] = "stack size limit",
    [UNWIND_NO_PYTHON] = "Python frames missing",
    [UNWIND_PYTHON_LIMIT] = "Python frame limit",
    [UNWIND_NO_STACK] = "stack unreadable",
    [UNWIND_NO_CFI] = "no unwind information",
    [UNWIND_BAD_FRAME] = "bad frame",
    [UNWIND_OTHER_CPU] = "unknown CPU",
    [UNWIND_NO_REGISTER] = "register not known",
    [UNWIND_SKID] = "frame left before the copy",
  };
  const struct binary *binary = chain->frames[0].binary;
  log_line (LOG_SAMPLES,
	    "sample pid %" PRIu32 " tid %" PRIu32
	    " (%s) in %s: %zu frames, %s",
	    event->pid, event->tid, process->name,
	    binary != NULL ? binary->path : "no file", chain->count,
	    ends[chain->end]);
  for (size_t i = 0; i < chain->count && log_wants (LOG_FRAMES); i++)
    trace_frame (i, &chain->frames[i], i < chain->kernel_count);
}
