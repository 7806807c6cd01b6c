/* What an output format is, and what it is given.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef OUTPUT_OUTPUT_H
#define OUTPUT_OUTPUT_H 1

#include "profile/profile.h"
#include "store/binaries.h"
#include "util/atomic_file.h"

enum gmon_split
{
  GMON_SPLIT_EVEN,
  GMON_SPLIT_NONE,
  GMON_SPLIT_FLEX
};

enum annotate_style
{
  ANNOTATE_SOURCE,
  ANNOTATE_ASSEMBLY,
  ANNOTATE_MIXED
};

enum annotate_mode
{
  ANNOTATE_BLOCK,
  ANNOTATE_GLOBAL,
  ANNOTATE_RAW
};

/* The values of an option that may be repeated.  */
struct string_list
{
  VECTOR (const char *);
};

/* The options that shape outputs.  Strings are borrowed from the command
   line.  */
struct output_options
{
  bool force;
  bool inlines;
  bool threads;
  bool with_idle;
  enum gmon_split split;
  bool per_process;
  bool gprof_symbols;
  /* Of -x, or NULL.  */
  const char *executable;

  /* The names in TASKS are owned.  */
  struct string_list tasks;
  struct string_list focus;
  struct string_list ignore;

  /* In percent of the selection, or negative if each section is to choose.  */
  double min;
  struct string_list only;
  struct string_list exclude;
  bool static_call_graph;
  bool unused;

  enum annotate_style style;
  enum annotate_mode mode;
  /* In percent of all samples.  */
  double level;
  const char *kernel_dir;
  struct string_list source_dirs;

  /* A random number for a live run, by which it knows its own files.  */
  uint64_t run_id;
  /* Whether this run may have written its outputs before.  */
  bool is_rewrite;
  /* Whether it will write them again.  */
  bool is_interim;
};

/* What a format wants of the profile.  */
enum output_needs
{
  /* It is refused for a source without stacks.  */
  NEED_STACKS = 1,
  /* Every location has been named.  */
  NEED_SYMBOLS = 2,
  /* With lines and inlined functions, where there is DWARF.  */
  NEED_LINES = 4,
  /* Tasks have pids and tids.  */
  NEED_IDS = 8,
  /* Waits are charged to the calls that led to them; see struct selection.  */
  NEED_ADDRESSES = 16,
  /* Idle threads are left out, unless the user asks for them.  */
  NEED_ACTIVE_THREADS = 32,
  /* It tells a compiler what code runs, so waits count only if --metric says so.  */
  NEED_EXECUTION = 64,
  /* Stacks have no frames of Python.  */
  NEED_NATIVE = 128,
  /* They have none of its interpreter, unless the user asks for those.  */
  NEED_PYTHON_ALONE = 256,
  /* The profile keeps times, if its source has them.  */
  NEED_TIMES = 512,
  /* Gmon files keep their processes apart, where their names tell.  */
  NEED_PIDS = 1024,
  /* It reads source files, as annotation does.  */
  NEED_SOURCES = 2048,
  /* It looks up lines by itself.  */
  NEED_DWARF = 4096
};

/* The options that a format heeds.  Where none that was chosen heeds one that
   was given, the first that does is implied.  */
enum output_serves
{
  /* -o, --hist-split and --gprof-symbols.  */
  SERVES_HISTOGRAMS = 1,
  /* --level, --mode and their like.  */
  SERVES_ANNOTATION = 2,
  /* --unused and --static-call-graph.  */
  SERVES_CODE = 4,
  SERVES_BASELINE = 8,
  /* --only and --exclude.  */
  SERVES_SYMSPECS = 16,
  SERVES_MIN = 32
};

/* What the argument of a format's option is.  */
enum output_target
{
  /* A file, or - for standard output.  The writer gets a stream.  */
  TO_FILE,
  /* Something optional; the stream is standard output.  */
  TO_STDOUT,
  /* A folder, made if missing.  The writer gets it open.  */
  TO_FOLDER,
  /* A folder that the writer makes or replaces whole, by itself.  */
  TO_TREE
};

/* What a user can do next with an output, from the least useful up.  */
enum output_sequel
{
  SEQUEL_NONE,
  /* Give it to -i.  */
  SEQUEL_HISTOGRAMS,
  SEQUEL_BROWSER,
  SEQUEL_STACKS
};

struct output_job
{
  const struct output_options *options;
  /* Of the format's option, or NULL.  */
  const char *argument;
  /* Of --baseline, named like PROFILE, or NULL.  */
  const struct profile *baseline;

  /* The rest is not set for a check.  PROFILE is a selection.  The caller looks
     for errors on STREAM.  */
  const struct profile *profile;
  struct binaries *binaries;
  FILE *stream;
  const struct folder *folder;
};

struct output_format
{
  /* The long option, its short form or zero, what --help calls its argument or
     NULL, and its text there.  */
  const char *name;
  int key;
  const char *argument;
  const char *doc;

  enum output_target target;
  unsigned needs;
  unsigned serves;
  enum output_sequel sequel;
  /* May be NULL.  Return what else it needs for ARGUMENT, which has been checked.  */
  unsigned (*argument_needs) (const char *argument);
  /* May be NULL.  Refuse an ARGUMENT that is wrong usage.  */
  bool (*check_argument) (const char *argument, struct failure *why);
  /* May be NULL.  Refuse whatever is sure to fail, before any sampling.  */
  bool (*check) (const struct output_job *job, struct failure *why);
  bool (*write) (const struct output_job *job, struct failure *why);
};

#endif
