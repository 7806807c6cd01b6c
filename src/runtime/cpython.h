/* Recognising a binary that holds CPython.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef RUNTIME_CPYTHON_H
#define RUNTIME_CPYTHON_H 1

#include "cfi/fde.h"
#include "runtime/cpython_layout.h"
#include "unwind/state.h"

struct binary;

/* What is known of one such binary.  */
struct cpython
{
  uint64_t binary_key;
  /* The N of 3.N, or zero for one older than we can tell.  */
  unsigned minor;
  /* Whether we can read its frames, so that the next two are set.  */
  bool is_known;
  struct cpython_layout layout;
  uint64_t runtime_vaddr;
  /* _PyEval_EvalFrameDefault, and the parts that the compiler split from it.  */
  struct fde_range eval[8];
  size_t eval_count;
};

/* Fill *CPYTHON if BINARY holds an interpreter.  That is quick if it does not.  */
extern bool cpython_recognise (struct binary *binary, struct cpython *cpython);

/* Return whether FRAME is in the interpreter's binary, and whether it is one that runs
   Python code.  */
extern bool cpython_has_frame (const struct cpython *cpython,
			       const struct frame *frame);
extern bool cpython_is_eval (const struct cpython *cpython,
			     const struct frame *frame);

#endif
