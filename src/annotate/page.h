/* What all forms of annotation print alike.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef ANNOTATE_PAGE_H
#define ANNOTATE_PAGE_H 1

#include "annotate/listing.h"
#include "annotate/source.h"

struct page
{
  FILE *stream;
  const struct profile *profile;
  enum annotate_mode mode;
  bool has_colour;
  struct sources *sources;
  /* Whether the user has source to read, which that of headers and the instructions of libraries would
     bury.  */
  bool is_brief;
  /* Whether Capstone has failed to load.  */
  bool lacks_mnemonics;
  /* The function that is being printed.  */
  struct listing *listing;
};

static inline bool
page_is_blank (const struct tally *tally)
{
  return (tally->self.weight | tally->self.samples | tally->calls.weight) == 0;
}

/* Start a row with the samples of TALLY, and end it with those of its calls.
   TALLY may be NULL.  */
extern void page_start_row (const struct page *page,
			    const struct tally *tally);
extern void page_end_row (const struct page *page, const struct tally *tally);

/* Print FIGURE, in the page's mode, in brackets after LABEL.  */
extern void page_remark (const struct page *page, const char *label,
			 struct figure figure);

/* Print the heading of BODY, one of the listing's.  */
extern void page_heading (const struct page *page, const struct body *body);

/* Return the source file of LINE, which has one.  */
extern struct source *page_source (struct page *page,
				   const struct body_line *line);

#endif
