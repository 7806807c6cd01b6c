/* The layout of each version of CPython.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef RUNTIME_CPYTHON_VERSIONS_H
#define RUNTIME_CPYTHON_VERSIONS_H 1

#include "runtime/cpython_layout.h"
#include "util/system.h"

#define CPYTHON_OLDEST 9
#define CPYTHON_NEWEST 14

/* From 3.13 on, _PyRuntime starts with a _Py_DebugOffsets.  So many of its words are needed.  */
#define CPYTHON_DEBUG_WORDS 81

/* Fill *LAYOUT for 3.MINOR on a 64-bit CPU, whose _PyRuntime starts with the WORDS.  Return
   false for a version that we do not know, or for offsets that cannot be.  */
extern bool cpython_versions_layout (unsigned minor,
				     const uint64_t words[CPYTHON_DEBUG_WORDS],
				     struct cpython_layout *layout);

#endif
