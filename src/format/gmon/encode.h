/* The bytes of a gmon.out file.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef FORMAT_GMON_ENCODE_H
#define FORMAT_GMON_ENCODE_H 1

#include "analysis/flat.h"
#include "output/output.h"

/* The bytes of code that one record of an "even" histogram covers.  gprof can
   sum only records that are equal or apart, so this can never change.  */
#define GMON_GRID 512

/* What a count in a gmon file stands for.  */
struct gmon_scale
{
  /* Counts divided by RATE are in units of DIMENSION.  */
  uint32_t rate;
  char dimension[16];
  /* The nanoseconds or events of one count.  */
  uint64_t unit;
  /* Whether arcs count calls, which have no unit.  */
  bool has_calls;
};

extern struct gmon_scale gmon_choose_scale (const struct profile *profile);

/* Write the histogram and the arcs of FLAT, which are in OBJECT, to STREAM.  */
extern void gmon_encode (FILE *stream, const struct object *object,
			 const struct flat_object *flat,
			 const struct gmon_scale *scale,
			 enum gmon_split split);

/* Where gmon_encode puts the rate and the dimension for an object of WORD_SIZE:
   after the header, a tag, two addresses and the number of bins.  */
#define GMON_SCALE_OFFSET(word_size) (20 + 1 + 2 * (word_size) + 4)
#define GMON_SCALE_SIZE 20

#endif
