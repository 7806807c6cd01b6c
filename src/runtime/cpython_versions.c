/* The layout of each version of CPython.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "runtime/cpython_versions.h"

#define FIRST_WITH_DEBUG_OFFSETS 13
#define DEBUG_COOKIE "xdebugpy"
#define DEBUG_FREE_THREADED 2

/* A column for each version.  Up to 3.12 it has the offsets, and then the index of each among
   the words of _Py_DebugOffsets.  tests/python/layout.sh compares them with the headers.  */
static const uint8_t table[CPYTHON_OFFSETS]
			  [CPYTHON_NEWEST - CPYTHON_OLDEST + 1]
    = {
	[CPYTHON_RUNTIME_INTERPRETERS] = { 32, 32, 40, 40, 5, 5 },
	[CPYTHON_INTERPRETER_NEXT] = { 0, 0, 0, 0, 8, 8 },
	[CPYTHON_INTERPRETER_THREADS] = { 8, 8, 16, 72, 9, 9 },
	[CPYTHON_THREAD_NEXT] = { 8, 8, 8, 8, 21, 24 },
	[CPYTHON_THREAD_FRAME] = { 24, 24, 56, 56, 23, 26 },
	[CPYTHON_THREAD_ID] = { 176, 176, 160, 144, 25, 28 },
	[CPYTHON_CFRAME_FRAME] = { 0, 0, 8, 0, 0, 0 },
	[CPYTHON_CFRAME_PREVIOUS] = { 0, 0, 16, 8, 0, 0 },
	[CPYTHON_FRAME_PREVIOUS] = { 24, 24, 48, 8, 29, 32 },
	[CPYTHON_FRAME_CODE] = { 32, 32, 32, 0, 30, 33 },
	[CPYTHON_FRAME_INSTRUCTION] = { 104, 96, 56, 56, 31, 34 },
	[CPYTHON_FRAME_OWNER] = { 0, 0, 68, 70, 33, 36 },
	[CPYTHON_OBJECT_TYPE] = { 8, 8, 8, 8, 45, 51 },
	[CPYTHON_OBJECT_LENGTH] = { 16, 16, 16, 16, 65, 75 },
	[CPYTHON_CODE_FIRST_LINE] = { 40, 40, 72, 68, 39, 44 },
	[CPYTHON_CODE_FILE] = { 104, 104, 112, 112, 35, 40 },
	[CPYTHON_CODE_NAME] = { 112, 112, 128, 128, 37, 42 },
	[CPYTHON_CODE_LINES] = { 120, 120, 136, 136, 38, 43 },
	[CPYTHON_CODE_INSTRUCTIONS] = { 0, 0, 184, 192, 43, 48 },
	[CPYTHON_BYTES_DATA] = { 32, 32, 32, 32, 66, 76 },
	[CPYTHON_STRING_STATE] = { 32, 32, 32, 32, 68, 78 },
	[CPYTHON_STRING_ASCII] = { 48, 48, 48, 40, 70, 80 },
	[CPYTHON_FRAME_COPY] = { 0, 0, 0, 0, 0, 38 },
	[CPYTHON_CODE_COPIES] = { 0, 0, 0, 0, 0, 49 },
      };

bool
cpython_versions_layout (unsigned minor,
			 const uint64_t words[CPYTHON_DEBUG_WORDS],
			 struct cpython_layout *layout)
{
  bool is_told = minor >= FIRST_WITH_DEBUG_OFFSETS;
  if (minor < CPYTHON_OLDEST || minor > CPYTHON_NEWEST
      || (is_told && memcmp (words, DEBUG_COOKIE, sizeof *words) != 0))
    return false;

  /* Without the GIL, 3.14 gives the first two bits of a string's state a byte of their own.  */
  *layout = (struct cpython_layout){
    .minor = (uint16_t) minor,
    .width_shift = minor >= 14 && words[DEBUG_FREE_THREADED] != 0 ? 8 : 2
  };
  for (size_t i = 0; i < CPYTHON_OFFSETS; i++)
    {
      uint64_t offset = table[i][minor - CPYTHON_OLDEST];
      if (is_told && offset != 0)
	offset = words[offset];
      if (offset
	  > (i < CPYTHON_THREAD_NEXT ? UINT16_MAX : CPYTHON_OBJECT_LIMIT))
	return false;
      layout->offsets[i] = (uint16_t) offset;
    }
  return true;
}
