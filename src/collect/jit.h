/* Code that a process made as it ran.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef COLLECT_JIT_H
#define COLLECT_JIT_H 1

#include "binary/perfmap.h"
#include "collect/account.h"
#include "profile/profile.h"
#include "track/tracker.h"

/* Return the object of PROFILE for the code without a file in PROCESS, which
   /proc knows as LIVE_ID.  */
extern uint32_t jit_object (struct profile *profile, struct process *process,
			    uint32_t live_id);

/* Name that code from the process's perf map.  This is left until it ends,
   since some programs write the map only then.  */
extern void jit_finish (struct profile *profile, struct process *process,
			struct account *account);

#endif
