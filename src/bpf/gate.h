/* The small programs that hold a place for the real one.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef BPF_GATE_H
#define BPF_GATE_H 1

/* A task inherits only a program that its parent's event had before the fork.  A gate
   loads in a tenth of a millisecond and without libbpf, so it can be there from the start.  It
   lets each sample pass, and once it is open runs a program first.  */

#include "util/system.h"

/* These return a descriptor, or -1 with errno set.  */

/* Make a table for COUNT gates.  */
extern int gate_make_table (uint32_t count);

/* Make the gate INDEX of TABLE.  */
extern int gate_make (int table, uint32_t index);

#endif
