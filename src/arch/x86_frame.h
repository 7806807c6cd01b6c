/* How deep the frame of an x86-64 function is, from its code.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef ARCH_X86_FRAME_H
#define ARCH_X86_FRAME_H 1

#include "util/system.h"

/* The frame_depth of struct arch.  */
extern int x86_frame_depth (const unsigned char *code, size_t size, size_t at);

#endif
