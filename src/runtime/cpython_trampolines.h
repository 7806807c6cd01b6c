/* The trampolines of CPython's -X perf, from 3.12 on.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef RUNTIME_CPYTHON_TRAMPOLINES_H
#define RUNTIME_CPYTHON_TRAMPOLINES_H 1

/* Each function is run through a copy of a few instructions, which the perf map names.  */

#include "runtime/perfmap.h"
#include "track/maps.h"
#include "unwind/rule.h"

/* Those of all processes.  All zeros is none.  */
struct trampoline_names
{
  struct intern texts;
  /* From the number of a text to its location.  */
  struct map locations;
};

extern void trampolines_clear_names (struct trampoline_names *names);

/* Those of one process.  All zeros is none; clear MAPS to release them.  */
struct trampolines
{
  /* The high half of each OFFSET is the number of a name.  */
  struct maps maps;
  /* How much of the perf map has been read.  */
  uint64_t position;
  /* For the caller.  */
  uint64_t read_time;
};

/* Add those that MAP has gained, with their names in NAMES.  */
extern void trampolines_read (struct trampolines *trampolines,
			      struct trampoline_names *names,
			      const struct perfmap *map);

/* Return the location in PROFILE of the function whose trampoline holds PC.  */
extern uint32_t trampolines_locate (const struct trampolines *trampolines,
				    struct trampoline_names *names,
				    struct profile *profile, uint64_t pc);

/* Fill *RULE for STATE, which is where a trampoline has made its call.  */
extern bool trampolines_rule (const struct state *state, struct rule *rule);

#endif
