/* Why unwinding stopped, as the unwinder tells it and the account counts it.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef PROFILE_UNWIND_END_H
#define PROFILE_UNWIND_END_H 1

enum unwind_end
{
  /* It has not.  */
  UNWIND_GO_ON,
  /* At a frame that is known to be the outermost.  */
  UNWIND_WHOLE,
  /* The limit on frames.  */
  UNWIND_TOO_DEEP,
  /* The stack goes on past what there was room to copy.  */
  UNWIND_STACK_CUT,
  /* And past the most that BPF may copy.  */
  UNWIND_STACK_LIMIT,
  /* The kernel could not copy it, or it goes on elsewhere.  */
  UNWIND_NO_STACK,
  /* There is neither CFI nor a plausible frame pointer.  */
  UNWIND_NO_CFI,
  /* The CFI leads nowhere.  */
  UNWIND_BAD_FRAME,
  /* The task is of a CPU that we do not know, such as 32-bit Arm.  */
  UNWIND_OTHER_CPU,
  /* A precise event's function had been left when the stack was copied.  */
  UNWIND_SKID,
  /* It takes a register that a probe does not have.  */
  UNWIND_NO_REGISTER,
  /* The native frames show that Python ones are missing further out.  */
  UNWIND_NO_PYTHON,
  /* There are more of those than BPF reads.  */
  UNWIND_PYTHON_LIMIT,
  UNWIND_ENDS
};

#endif
