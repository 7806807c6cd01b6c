/* Looking at a thread through /proc, without stopping it.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef PERF_PROBE_H
#define PERF_PROBE_H 1

#include "event/event.h"

/* Opening the files takes longer than many a wait, so those of a few threads stay open.  All
   zeros is none; release them with probe_files_clear.  */
struct probe_files
{
  struct probe_slot
  {
    uint32_t tid;
    int syscall;
    int wchan;
  } slots[8];
};

extern void probe_files_clear (struct probe_files *files);

/* Fill *EVENT with what thread TID of PID is doing, and unless it is runnable, with its pc and
   up to SIZE bytes of its stack, which go to STACK.  Its ARCH is left to the caller.  It may have woken meanwhile: only the
   records of its switches can tell.  */
extern void probe_thread (struct probe_files *files, uint32_t pid,
			  uint32_t tid, unsigned char *stack, size_t size,
			  struct event *event);

/* Copy the stack of EVENT anew, with another SIZE.  */
extern void probe_copy_stack (unsigned char *stack, size_t size,
			      struct event *event);

/* Return the kernel's stack of that thread, with a line such as "[<0>] do_select+0x78b/0x830"
   for each frame, or NULL.  The caller frees it.  */
extern char *probe_kernel_stack (uint32_t pid, uint32_t tid);

#endif
