/* From a frame to its location in the profile.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef COLLECT_LOCATE_H
#define COLLECT_LOCATE_H 1

#include "collect/state.h"

/* Return the location of FRAME, which is in PROCESS or IS_KERNEL, and have the unwinder
   remember that of a user's file.  */
extern uint32_t locate_frame (struct collector *collector,
			      struct process *process,
			      const struct frame *frame, bool is_kernel);

/* Return that of a FRAME_FILE; and have the CPU fetch what that will read.  */
extern uint32_t locate_in_file (struct collector *collector,
				const struct frame *frame);
extern void locate_soon (const struct collector *collector,
			 const struct frame *frame);

#endif
