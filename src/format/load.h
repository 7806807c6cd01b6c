/* Reading saved profiles.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef FORMAT_LOAD_H
#define FORMAT_LOAD_H 1

#include "profile/profile.h"
#include "store/binaries.h"

struct input_options
{
  /* The program that plain gmon files belong to, or NULL.  */
  const char *executable;
  /* Whether to keep processes apart.  */
  bool per_process;
  /* Whether EXECUTABLE may be meant for another profile, so that it need not
     fit this one.  */
  bool executable_is_shared;
  /* Whether to download binaries even for code that has its names.  */
  bool wants_code;
  /* May be NULL.  It is called with CONTEXT before each file is read, and fails to
     refuse that.  */
  bool (*check_file) (const void *context, const char *path,
		      struct failure *why);
  const void *context;
};

/* Sum the COUNT files and folders at PATHS into the empty PROFILE.  */
extern bool input_load (const char *const *paths, size_t count,
			const struct input_options *options,
			struct profile *profile, struct binaries *binaries,
			struct failure *why);

#endif
