/* Reading the JSON file that goes with a gmon file.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef FORMAT_GMON_SIDECAR_H
#define FORMAT_GMON_SIDECAR_H 1

#include "profile/profile.h"
#include "util/failure.h"

#define GMON_FORMAT_VERSION 1

/* What is absent is NULL or zero, or RANK_NONE.  */
struct sidecar
{
  const char *build_id;
  const char *path;
  bool id_is_made;
  bool is_program;
  unsigned machine;
  unsigned word_size;
  uint32_t pid;

  /* Zero for a file of elfutils.  */
  uint64_t version;
  struct metric event;
  /* The nanoseconds or events of one count.  */
  uint64_t unit;
  uint64_t samples;
  uint64_t weight;
  bool has_calls;
  struct profile_run run;
  /* Equal for the files of one run.  */
  uint64_t run_key;
  /* Whether that comes from the random number of a live run.  */
  bool has_run_id;

  /* Owns the strings.  */
  struct json_object *root;
};

/* Fill *SIDECAR from the file at PATH, or with zeros if there is none.  Either
   way, release it with sidecar_end.  */
extern bool sidecar_read (const char *path, struct sidecar *sidecar,
			  struct failure *why);
extern void sidecar_end (struct sidecar *sidecar);

#endif
