/* Where CPython keeps its threads, frames and code.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-2.0-or-later  */

#ifndef RUNTIME_CPYTHON_LAYOUT_H
#define RUNTIME_CPYTHON_LAYOUT_H 1

#include <linux/types.h>

/* The fields of a thread, a frame, a code object and a string lie below this.  */
#define CPYTHON_OBJECT_LIMIT 248

/* Offsets in the structures that the names start with.  Zero for one that a version
   lacks.  */
enum cpython_offset
{
  CPYTHON_RUNTIME_INTERPRETERS,
  CPYTHON_INTERPRETER_NEXT,
  CPYTHON_INTERPRETER_THREADS,
  CPYTHON_THREAD_NEXT,
  /* In 3.11 and 3.12 this leads to a _PyCFrame.  */
  CPYTHON_THREAD_FRAME,
  /* Before 3.11 this is the pthread_t, and not the kernel's id.  */
  CPYTHON_THREAD_ID,
  CPYTHON_CFRAME_FRAME,
  CPYTHON_CFRAME_PREVIOUS,
  CPYTHON_FRAME_PREVIOUS,
  CPYTHON_FRAME_CODE,
  CPYTHON_FRAME_INSTRUCTION,
  /* In 3.11, is_entry.  */
  CPYTHON_FRAME_OWNER,
  CPYTHON_OBJECT_TYPE,
  /* Of bytes and strings alike.  */
  CPYTHON_OBJECT_LENGTH,
  CPYTHON_CODE_FIRST_LINE,
  CPYTHON_CODE_FILE,
  CPYTHON_CODE_NAME,
  CPYTHON_CODE_LINES,
  CPYTHON_CODE_INSTRUCTIONS,
  CPYTHON_BYTES_DATA,
  CPYTHON_STRING_STATE,
  CPYTHON_STRING_ASCII,
  /* Free-threaded 3.14 gives each thread a copy of the instructions.  */
  CPYTHON_FRAME_COPY,
  CPYTHON_CODE_COPIES,
  CPYTHON_OFFSETS
};

struct cpython_layout
{
  /* The N of 3.N.  */
  __u16 minor;
  /* Where in a string's state its width is, with the bits "compact" and "ascii" above.  */
  __u16 width_shift;
  __u16 offsets[CPYTHON_OFFSETS];
};

/* What it takes to find the frames of a thread.  */
struct cpython_process
{
  /* The address of _PyRuntime.  */
  __u64 runtime;
  /* Its PID namespace.  */
  __u64 namespace_device;
  __u64 namespace_inode;
  struct cpython_layout layout;
};

#endif
