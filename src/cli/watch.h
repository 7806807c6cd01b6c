/* Feeding --top with a live run or a saved profile.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef CLI_WATCH_H
#define CLI_WATCH_H 1

#include "cli/results.h"
#include "record/recent.h"
#include "top/top.h"

/* All zeros is one that has not begun.  */
struct watch
{
  struct results *results;
  struct top top;
  /* Its RECORDER is NULL unless a live run has been shown.  */
  struct recent recent;
  /* By the clock, when the view may be made again.  */
  uint64_t look_time;
  bool has_screen;
  bool has_quit;
};

/* Check that --top can be shown for RESULTS, which is borrowed.  Either way, release WATCH with
   watch_end, before any recorder.  */
extern bool watch_begin (struct watch *watch, struct results *results,
			 struct failure *why);
extern void watch_end (struct watch *watch);

/* Show the saved profile, which has names, until the user quits.  */
extern bool watch_saved (struct watch *watch, struct failure *why);

/* Take the screen for RECORDER, which has begun, and give it back.  */
extern bool watch_enter (struct watch *watch, struct recorder *recorder,
			 struct failure *why);
extern void watch_leave (struct watch *watch);

/* For the recorder's hook after each batch.  */
extern void watch_advance (struct watch *watch);

/* Take any keys, after the signal NUMBER if it is not zero.  Return whether the user has quit.  */
extern bool watch_take_input (struct watch *watch, int number);

/* Once the run is over, return what its window has then.  WATCH owns that.  */
extern const struct profile *watch_last (struct watch *watch);

/* Print the hottest functions of that, and which filters matched nothing there.  */
extern void watch_recall (const struct watch *watch);

#endif
