/* Choosing the event to sample, by libpfm4's names.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef PERF_SPEC_H
#define PERF_SPEC_H 1

#include <linux/perf_event.h>

#include "util/failure.h"

/* 1000 would fall into step with work that repeats every millisecond.  */
#define SPEC_DEFAULT_FREQUENCY 997

struct spec
{
  /* What to count, how often and in which modes; nothing else is set.  */
  struct perf_event_attr attr;
  char name[96];
  /* The argument of -e, which is borrowed, or NULL.  */
  const char *given;
  /* libpfm4's reading of the name, or "".  */
  char decoded[512];
  /* Whether it is one of the kernel's timers.  */
  bool is_time;
  /* The events or nanoseconds of one sample, or zero if that varies.  */
  uint64_t period;
  /* Whether its name gave the rate, so that -F cannot.  */
  bool has_own_rate;
  /* Whether its samples get the kernel's frames, and whether it was made to count in the
     kernel only because it happens nowhere else.  */
  bool has_kernel_frames;
  bool needs_kernel;
  /* See struct metric.  */
  uint64_t gmon_unit;
};

/* Fill *SPEC from TEXT, or for NULL with the default event.  FREQUENCY is that
   of -F, or zero, for an event without a rate of its own; WITH_KERNEL is --kernel.  A rate that the kernel would not
   keep is lowered, with a warning.  */
extern bool spec_parse (const char *text, uint64_t frequency, bool with_kernel,
			struct spec *spec, struct failure *why);

/* Return the event whose samples have the stack of each thread that leaves a CPU.  */
extern struct spec spec_of_switches (bool with_kernel);

/* Return about how many samples a second SPEC gives on one CPU, or zero if that
   depends on the program.  */
extern uint64_t spec_rate (const struct spec *spec);

#endif
