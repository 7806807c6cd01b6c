/* Asking a running Java for the names of its code.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef RUNTIME_HOTSPOT_H
#define RUNTIME_HOTSPOT_H 1

#include "runtime/perfmap.h"

/* Have the process of MAP write that now, if it listens for such requests.  Wait a few seconds at most.  */
extern void hotspot_write_map (const struct perfmap *map);

#endif
