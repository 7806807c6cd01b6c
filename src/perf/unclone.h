/* Keeping the samples of tasks among many short-lived relatives.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef PERF_UNCLONE_H
#define PERF_UNCLONE_H 1

#include "event/event.h"
#include "perf/spec.h"

/* When a CPU goes from a task to a relative, the kernel swaps their events
   instead of stopping one timer and starting another.  That keeps switches cheap,
   but lets a task take a parent's or a sibling's half-run period to the grave.  An
   event that is not inherited ends the swapping for a task and for the children that
   it has meanwhile.  So only a task that is losing samples gets such a guard.  */
struct unclone;

/* Return a watcher for tasks that inherit the event SPEC, which is borrowed.
   COMMAND is the process that is about to be launched, or zero.
   Release it with unclone_end, which accepts NULL.  */
extern struct unclone *unclone_begin (const struct spec *spec,
				      uint32_t command);
extern void unclone_end (struct unclone *unclone);

extern void unclone_take (struct unclone *unclone, const struct event *event);

/* Give guards and take them away, once the events up to NOW have been taken.  */
extern void unclone_review (struct unclone *unclone, uint64_t now);

/* Sampling has gone off or on, so the samples so far say nothing of losses.  */
extern void unclone_restart (struct unclone *unclone);

#endif
