/* The parts of a frame that the kernel's copy lacks, though it had room.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef UNWIND_UNCOPIED_H
#define UNWIND_UNCOPIED_H 1

#include "unwind/hint.h"

/* The copy stops at a page that the program has never touched.  If that is short of
   the page where RULE ends the frame of STATE, let later copies pass.  */
extern void uncopied_map_pages (const struct hints *hints,
				const struct rule *rule,
				const struct state *state);

/* The copy starts at sp.  If RULE has the CFA of STATE in a slot below, fill *OTHER
   with a derived rule that takes it from a second slot, which must prove itself.  */
extern bool uncopied_find_cfa (struct hints *hints, const struct rule *rule,
			       const struct state *state, struct rule *other);

#endif
