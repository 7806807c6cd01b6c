/* A figure with its time, and its packed form.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef PROFILE_MOMENT_H
#define PROFILE_MOMENT_H 1

#include "profile/figure.h"
#include "util/buffer.h"
#include "util/clock.h"
#include "util/cursor.h"

/* Times are kept in ticks, which last a millisecond times two to the power of a shift.  */
#define MOMENT_SHIFT_LIMIT 40

/* No time is later; it is over a century.  */
#define MOMENT_TIME_LIMIT ((uint64_t) 1 << 62)

/* Nanoseconds since a profile's start.  FROM is inside, TO is not.  */
struct stretch
{
  uint64_t from;
  uint64_t to;
};

#define STRETCH_ALL ((struct stretch){ 0, UINT64_MAX })

/* FIGURE, spread evenly over a STRETCH that is not empty.  */
struct moment
{
  struct stretch stretch;
  struct figure figure;
};

/* The last moment in a stream, from which the next is told.  doc/formats.md has the bytes.  All
   zeros is the start.  */
struct moment_coder
{
  uint64_t tick;
  struct figure figure;
};

static inline uint64_t
moment_tick_ns (unsigned shift)
{
  return NS_PER_MS << shift;
}

/* Return the number of the tick that TIME lies in.  */
static inline uint64_t
moment_tick_of (uint64_t time, unsigned shift)
{
  return time / NS_PER_MS >> shift;
}

/* Return the part of MOMENT that lies in STRETCH.  Adjacent parts add up exactly.  */
extern struct figure moment_part (const struct moment *moment,
				  struct stretch stretch);

/* Append MOMENT, which is made of whole ticks, to OUT.  */
extern void moment_put (struct moment_coder *coder, unsigned shift,
			struct moment moment, struct buffer *out);

/* Read the next moment.  Return false at the end of IN, or with that failed if what follows
   is none.  */
extern bool moment_get (struct moment_coder *coder, unsigned shift,
			struct cursor *in, struct moment *moment);

#endif
