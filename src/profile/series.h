/* The moments of one total, packed.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef PROFILE_SERIES_H
#define PROFILE_SERIES_H 1

#include "profile/moment.h"

/* Moments of whole ticks, in the order in which they came, which is mostly that of time.  Those
   that follow each other in one tick are one.  All zeros is an empty series; release it with
   series_clear.  */
struct series
{
  union
  {
    /* Most stacks of a large program are met only once or twice.  */
    struct
    {
      uint8_t size;
      uint8_t shift;
      unsigned char bytes[14];
    } small;
    struct
    {
      /* In the place of SIZE, and too large for that.  */
      uint8_t mark;
      struct series_block *block;
    } large;
  };
};

struct series_reader
{
  struct cursor bytes;
  struct moment_coder coder;
  unsigned shift;
  struct moment moment;
};

/* Visit each READER.MOMENT of *SERIES, which must not change or move meanwhile.  */
#define SERIES_FOREACH(reader, series)                              \
 for (struct series_reader (reader) = series_read (series);         \
      moment_get (&(reader).coder, (reader).shift, &(reader).bytes, \
		  &(reader).moment);)

extern struct series_reader series_read (const struct series *series);
extern void series_clear (struct series *series);

/* Return the bytes that SERIES takes besides itself.  */
extern size_t series_memory (const struct series *series);

/* Give SERIES ticks of SHIFT, unless its own are as long.  */
extern void series_coarsen (struct series *series, unsigned shift);

/* Do that, and add MOMENT, which may start and end anywhere.  */
extern void series_add (struct series *series, unsigned shift,
			struct moment moment);

/* Take MOMENT, which lies within a tick and has been added, out again.  */
extern void series_remove (struct series *series, struct moment moment);

/* Return the sum of what SERIES has in STRETCH.  */
extern struct figure series_sum (const struct series *series,
				 struct stretch stretch);

/* Return that part as a series with ticks of SHIFT, whose times count from the start of STRETCH.
   That must be on such a tick.  */
extern struct series series_cut (const struct series *series, unsigned shift,
				 struct stretch stretch);

/* Append SERIES to a stream of them, in which each starts from the first tick of the last.  */
extern void series_put (const struct series *series,
			struct moment_coder *coder, struct buffer *out);

#endif
