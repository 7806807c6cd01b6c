/* Drawing the live view.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef TOP_DRAW_H
#define TOP_DRAW_H 1

#include "top/state.h"

extern void draw_all (struct top *top);

#endif
