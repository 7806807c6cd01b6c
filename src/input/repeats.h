/* Knowing an input whose samples have been read before.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef INPUT_REPEATS_H
#define INPUT_REPEATS_H 1

#include "profile/profile.h"
#include "util/failure.h"

/* What tells the samples of one file from those of others.  */
struct repeats_file
{
  const char *path;
  int fd;
  /* If it has no start, only the file itself can tell.  */
  const struct profile_run *run;
  /* Equal for all files of one live run and for no others, or zero.  */
  uint64_t run_id;
  /* Which part of its run it holds, or zero for a pprof file.  */
  uint64_t part;
  uint64_t samples;
  /* A hash of its counts, for a file that tells of its run.  */
  uint64_t digest;
};

/* A run of which files have been read.  */
struct repeats_run
{
  /* The first file, and the folder that it is in, or zero for a pprof file.  */
  const char *path;
  uint64_t folder;
  /* Zero where no file has told.  */
  uint64_t id;
  uint64_t start_fraction_ns;
  uint64_t samples;
};

/* All zeros is a start.  Release it with repeats_clear.  */
struct repeats
{
  struct intern paths;
  /* From hashes of what a file is known by to its path.  */
  struct map seen;
  VECTOR (struct repeats_run) runs;
  /* From hashes of what a run is known by to its index.  */
  struct map run_indices;
  /* For each kind of warning, how often it applies and the first two files.  */
  struct repeats_finding
  {
    size_t count;
    const char *path;
    const char *earlier;
  } left_out, alike, overlapping;
};

/* Take note of FILE, and set *IS_REPEAT if it must be left out, as all its samples
   have been read.  Fail if some have.  */
extern bool repeats_check (struct repeats *repeats,
			   const struct repeats_file *file, bool *is_repeat,
			   struct failure *why);

/* Tell of the files that were left out, and of those that perhaps should be.  */
extern void repeats_warn (const struct repeats *repeats);

extern void repeats_clear (struct repeats *repeats);

#endif
