/* Having BPF fetch what a sample lacks.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef BPF_FETCHER_H
#define BPF_FETCHER_H 1

#include "bpf/obstacle.h"
#include "runtime/cpython_layout.h"
#include "util/system.h"

struct sampler;
struct sampler_request;

enum fetcher_job
{
  FETCHER_NOTHING,
  FETCHER_STACKS,
  /* And those too.  */
  FETCHER_PYTHON
};

/* All that it has in the kernel hangs on descriptors, and so goes when we do.  */
struct fetcher;

/* Return whether the program can be loaded here, by trying its smaller form.  */
extern bool fetcher_is_possible (void);

/* Return a fetcher for the events that REQUEST is about to open, and give that the
   gates which they need from the start.  Unless it IS_WANTED it does nothing.  Release it
   with fetcher_end, which accepts NULL.  */
extern struct fetcher *fetcher_begin (struct sampler_request *request,
				      bool is_wanted);
extern void fetcher_end (struct fetcher *fetcher);

/* Serve SAMPLER, which is borrowed, and has been opened for that request.  */
extern void fetcher_serve (struct fetcher *fetcher, struct sampler *sampler);

/* Load a program that does JOB, unless that has been tried, and return whether it runs.  The rest accept
   NULL too, and those that tell it something do nothing until then.  */
extern bool fetcher_start (struct fetcher *fetcher, enum fetcher_job job);
extern bool fetcher_is_running (const struct fetcher *fetcher);

/* Return what is known to keep it from running.  */
extern enum bpf_obstacle fetcher_obstacle (const struct fetcher *fetcher);

/* Return BPF's id for the process or thread ID, or zero if it takes a FETCH_IDS to know.  The
   next two take such ids, and ignore zero.  */
extern uint32_t fetcher_id (const struct fetcher *fetcher, uint32_t id);

/* Fetch the frames of the CPython in process PID, or with NULL no more.  */
extern void fetcher_set_python (struct fetcher *fetcher, uint32_t pid,
				const struct cpython_process *process);

/* Look for that CPython in all processes of which nothing has been said.  */
extern void fetcher_expect_python (struct fetcher *fetcher,
				   const struct cpython_process *process);

/* Fetch the stack of thread TID up to TOP whenever a sample cannot hold that, or with zero
   no more.  */
extern void fetcher_set_top (struct fetcher *fetcher, uint32_t tid,
			     uint64_t top);

/* Give back the room in RING of the pages up to SERIAL.  */
extern void fetcher_confirm (struct fetcher *fetcher, uint32_t ring,
			     uint32_t serial);

/* Have the code with KEY sent again.  */
extern void fetcher_forget_code (struct fetcher *fetcher, uint64_t key);

/* Fetch nothing at switches, or else do so again.  */
extern void fetcher_pause (struct fetcher *fetcher, bool is_paused);

#endif
