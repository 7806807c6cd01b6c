/* The names of system calls.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef ARCH_SYSCALLS_H
#define ARCH_SYSCALLS_H 1

#include "arch/arch.h"

/* Return the name of system call NUMBER in a task of ARCH, which is ours, that of our 32-bit
   tasks, or NULL for ours; or NULL if our headers did not have it.  */
extern const char *syscalls_name (const struct arch *arch, long number);

#endif
