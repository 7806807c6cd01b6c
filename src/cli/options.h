/* The command line.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef CLI_OPTIONS_H
#define CLI_OPTIONS_H 1

#include "output/destination.h"
#include "record/run.h"

/* Strings are borrowed from the arguments.  */
struct options
{
  char *const *arguments;

  /* What to sample and how, with the defaults for stacks filled in.  */
  struct run_settings run;
  /* Or saved profiles.  */
  struct string_list inputs;

  bool list_events;
  const char *debug_path;

  struct plan plan;
};

/* Fill *OPTIONS and set the log level.  Wrong usage ends the program with status
   64.  Release OPTIONS with options_free.  */
extern void options_parse (int argc, char **argv, struct options *options);
extern void options_free (struct options *options);

#endif
