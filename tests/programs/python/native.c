/* C for Python to call through ctypes.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

/* Each takes a few microseconds.  */
#define SPIN(name)               \
 void name (void)                \
 {                               \
  for (int i = 0; i < 5000; i++) \
   __asm__ volatile("# " #name); \
 }

SPIN (c_left)
SPIN (c_right)

void
c_calls_back (void (*function) (void))
{
  function ();
  __asm__ volatile("");
}
