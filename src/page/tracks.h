/* The threads and times in the page's data.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef PAGE_TRACKS_H
#define PAGE_TRACKS_H 1

#include "analysis/threads.h"

/* Write the members of what data.js calls RunData that tell, for each total of the selection PROFILE,
   its thread, its moments and its node, which LEAVES has.  */
extern void tracks_put_moments (FILE *stream, const struct profile *profile,
				const struct threads *threads,
				const uint32_t *leaves);

/* Write what data.js calls a Recording.  */
extern void tracks_put_recording (FILE *stream, const struct profile *profile,
				  const struct threads *threads);

#endif
