/* What each line of source costs.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef ANNOTATE_HOTLINES_H
#define ANNOTATE_HOTLINES_H 1

#include "analysis/calltree.h"
#include "annotate/source.h"

/* A line of an object; or else the code of a function that has none, or none that could be read.  */
struct hotline
{
  uint32_t object;
  uint32_t number;
  /* NULL for the latter.  FOLDER is the compile directory, or NULL.  */
  const char *file;
  const char *folder;
  /* Of the function, which may be inlined, or of a state.  */
  const char *name;
  /* A real function that has the line.  */
  uint32_t function;
  /* Whether its object weighs too little to be read.  */
  bool is_unread;
};

/* Set the first part, and leave the rest zero.  Release it with hotlines_end.  */
struct hotlines
{
  /* A selection with names, its objects and their files.  All are borrowed.  */
  const struct profile *profile;
  struct subjects *subjects;
  struct sources *sources;
  /* Whether code from system headers keeps its own lines.  */
  bool with_headers;
  /* Unless NULL, whether each real function was asked for.  Just the objects of those are read, and
   their samples stay with them even if they are of a header.  Otherwise objects are read that
   have the weight LEAST.  */
  const bool *wanted;
  uint64_t least;

  VECTOR (struct hotline) all;
  /* For each of the profile's totals, its line and the real function that has that there.  */
  uint32_t *lines;
  uint32_t *functions;

  /* For each location, its run in CHAINS: the lines of its frames, innermost first.  */
  struct hotlines_site *sites;
  VECTOR (uint32_t) chains;
  bool *is_read;
  struct intern keys;
  struct intern strings;
};

extern void hotlines_begin (struct hotlines *hotlines);
extern void hotlines_end (struct hotlines *hotlines);

/* Return the source of LINE, which has a file.  */
extern struct source *hotlines_source (const struct hotlines *hotlines,
				       const struct hotline *line);

/* Return, for the caller to free, the weight of the stacks that have each line.  The profile has
   stacks.  This may add lines.  */
extern struct calltree_sum *hotlines_totals (struct hotlines *hotlines);

#endif
