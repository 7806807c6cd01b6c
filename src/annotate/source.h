/* Finding and reading source files.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef ANNOTATE_SOURCE_H
#define ANNOTATE_SOURCE_H 1

#include "annotate/subject.h"
#include "output/output.h"

#define SOURCE_SIZE_LIMIT ((uint64_t) 256 << 20)

/* How many bytes of a line are shown.  */
#define SOURCE_LINE_LIMIT 400

struct source
{
  /* Where it was found; NULL if it was not.  */
  char *path;
  char *text;
  /* Where each line starts in TEXT, and last where the final one ends.  */
  VECTOR (uint32_t) starts;
  bool was_called_short;
  /* Why it was not found, until that has been said; or NULL.  */
  char *lack;
};

/* Set FOLDERS, those of --source-dir, and RUN, and leave the rest zero.  */
struct sources
{
  const struct string_list *folders;
  const struct profile_run *run;
  struct intern keys;
  VECTOR (struct source *) all;
};

/* Fail unless the folders of --source-dir and --kernel-dir exist.  */
extern bool source_check_folders (const struct output_options *options,
				  struct failure *why);

/* Return the source that the DWARF of SUBJECT calls FILE, and compiled in
   FOLDER, which may be NULL.  The first time, warn if it is newer
   than the binary.  SOURCES owns the result.  */
extern struct source *source_find (struct sources *sources,
				   const struct subject *subject,
				   const char *file, const char *folder);

/* Warn, once, if SOURCE is missing.  */
extern void source_explain (struct source *source);

extern void source_clear (struct sources *sources);

static inline size_t
source_line_count (const struct source *source)
{
  return source->path != NULL ? source->starts.count - 1 : 0;
}

/* Print line NUMBER, from one, without its end and safe for a terminal.  For a
   line that SOURCE lacks, say so and warn.  */
extern void source_print (FILE *stream, struct source *source,
			  uint32_t number);

/* Return the line that closes a function which is declared at line FIRST and
   has code up to line LAST, going by indentation; or else LAST.  */
extern uint32_t source_function_end (const struct source *source,
				     uint32_t first, uint32_t last);

#endif
