/* The spells in which a run samples.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef RECORD_SPELL_H
#define RECORD_SPELL_H 1

#include "record/state.h"

/* Make this moment the profile's start.  */
extern void spell_start_clock (struct recorder *recorder);

/* Begin a spell, when the rings have just been read.  */
extern void spell_begin (struct recorder *recorder);

/* End one in two steps, between which the rings must be emptied.  */
extern void spell_stop (struct recorder *recorder);
extern void spell_end (struct recorder *recorder);

/* Make the profile last until now.  */
extern void spell_stop_clock (struct recorder *recorder);

/* Return whether the delay is not over yet.  */
static inline bool
spell_is_delayed (const struct recorder *recorder)
{
  return recorder->report.settings.delay_ns != 0
	 && recorder->report.spells == 0;
}

#endif
