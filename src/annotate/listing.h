/* One function, with its samples summed by instruction and by line.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef ANNOTATE_LISTING_H
#define ANNOTATE_LISTING_H 1

#include "annotate/choice.h"
#include "annotate/subject.h"

/* The function itself, or one that is inlined in it, with all its copies.  Its
   tally, like that of a line, takes in what is inlined further.  */
struct body
{
  const char *name;
  /* Where it is declared, or NULL and 0.  */
  const char *file;
  uint32_t line;
  struct tally tally;
};

/* A line of a body.  Code that is of no line has NULL and 0.  */
struct body_line
{
  uint32_t body;
  uint32_t number;
  const char *file;
  /* The compile directory, or NULL.  */
  const char *folder;
  struct tally tally;
};

/* An instruction or, where the code is missing, an address with samples.  */
struct row
{
  uint64_t vaddr;
  struct tally tally;
  /* A location here, or PROFILE_NONE if nothing is charged here.  */
  uint32_t location;
  /* Its run in CHAINS; empty if its lines were not looked up.  */
  uint32_t first_link;
  uint32_t link_count;
  /* The row at the head of the innermost loop that holds this one, or
     PROFILE_NONE.  For a head itself, that is the next loop out.  */
  uint32_t loop;
  /* How many loops hold it.  */
  uint32_t depth;
  /* For the head of a loop, the samples of the whole loop.  */
  bool is_head;
  struct figure loop_figure;
};

/* The code of one symbol: the function, a clone, or a cold part.  */
struct part
{
  uint64_t vaddr;
  uint64_t size;
  /* NULL for addresses that are in no file.  */
  const char *label;
  /* Either empty, or with an instruction for each of ROWS.  */
  struct disasm disasm;
  VECTOR (struct row) rows;
};

struct listing
{
  const struct profile *profile;
  const struct function *function;
  struct subject *subject;

  /* Cold parts come last.  */
  VECTOR (struct part) parts;
  /* The first is the function itself.  */
  VECTOR (struct body) bodies;
  VECTOR (struct body_line) lines;
  /* Indices of LINES: for each row the function's own line, then those of the
     functions inlined there.  */
  VECTOR (uint32_t) chains;

  /* Equal strings above have equal addresses.  */
  struct intern strings;
  struct intern body_keys;
  struct intern line_keys;
};

/* Fill *LISTING for CHOSEN, a function of SUBJECT.  Lines are looked up for
   rows without samples only WITH_ALL_LINES.  Release it with listing_clear.  */
extern void listing_make (struct listing *listing,
			  const struct profile *profile,
			  struct subject *subject, const struct chosen *chosen,
			  bool with_all_lines);
extern void listing_clear (struct listing *listing);

#endif
