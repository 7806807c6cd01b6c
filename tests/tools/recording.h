/* The raw records of a command, kept in memory to be replayed.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef TESTS_TOOLS_RECORDING_H
#define TESTS_TOOLS_RECORDING_H 1

#include "event/decode.h"
#include "util/buffer.h"
#include "util/vector.h"

struct recording
{
  struct decode_layout layout;
  VECTOR (struct buffer) rings;
};

/* Run COMMAND and keep all its records, with whole stacks.  Exit on failure.  */
extern void recording_make (struct recording *recording, char *const *command);
extern void recording_free (struct recording *recording);

/* Give SINK the events, through the decoder and ordering of a live run.  */
extern void recording_replay (const struct recording *recording,
			      const struct event_sink *sink);

#endif
