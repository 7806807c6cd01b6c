/* What the generated programs of scale.sh are made of.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef BENCH_STEPS_H
#define BENCH_STEPS_H 1

/* Take some microseconds.  */
extern void work (void);

/* Have main call FUNCTION in its turn.  */
#define STEP(function)                         \
 static void (*step_##function) (void)         \
     __attribute__ ((used, section ("steps"))) \
     = function

#endif
