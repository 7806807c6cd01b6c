/* A live run: from opening the events to the last sample.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef RECORD_RECORDER_H
#define RECORD_RECORDER_H 1

#include "record/state.h"

/* Open the events that SETTINGS ask for, to fill PROFILE and to find files
   through BINARIES.  A command does not start yet.  Either way, release
   RECORDER with recorder_end.  */
extern bool recorder_begin (struct recorder *recorder,
			    const struct run_settings *settings,
			    const struct recorder_hooks *hooks,
			    struct profile *profile, struct binaries *binaries,
			    struct failure *why);
extern void recorder_end (struct recorder *recorder);

/* Start any command, collect until the run is over, and complete the profile
   and the report.  Only the start can fail.  */
extern bool recorder_run (struct recorder *recorder, struct failure *why);

/* Take what the rings have, for a hook that is slow.  */
extern void recorder_drain (struct recorder *recorder);

/* Like fork, but the child's profile is complete as it stands.  The child has
   our original priority, dies with us, and must end with _exit.  */
extern pid_t recorder_fork (struct recorder *recorder);

#endif
