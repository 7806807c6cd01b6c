/* What the parts of the pprof reader share.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef FORMAT_PPROF_READER_H
#define FORMAT_PPROF_READER_H 1

#include "format/pprof/schema.h"
#include "format/pprof/stream.h"
#include "profile/profile.h"

/* How many field numbers count, of profile.proto's and of ours.  */
#define PPROF_FIELD_COUNT 16

/* A message, with its numeric fields decoded; see pprof_get.  */
struct pprof_message
{
  struct pprof_reader *reader;
  struct cursor bytes;
  /* The messages that follow it in its table.  */
  struct cursor rest;
  uint64_t slots[2 * PPROF_FIELD_COUNT];
};

struct pprof_string
{
  /* The profile's copy.  */
  const char *text;
  size_t size;
};

enum pprof_cut
{
  PPROF_CUT_NOTHING,
  /* Its inlined functions were dropped, and so are its callees.  */
  PPROF_CUT_CALLEES,
  PPROF_CUT_ITSELF
};

struct pprof_reader
{
  const char *name;
  struct profile *profile;
  struct failure *why;
  /* The first failure stands.  After it, functions give harmless values.  */
  bool has_failed;
  /* Whether the file has our own fields.  */
  bool is_ours;

  /* Fields come in any order, so all but the samples are first gathered: the
     numbers, the strings, and the messages of each field, each after its size.  */
  struct pprof_message top;
  VECTOR (struct pprof_string) strings;
  struct buffer tables[2 * PPROF_FIELD_COUNT];
  /* The bytes of all the strings that have been asked for.  */
  uint64_t string_work;

  /* From the id of a location to its index in the profile.  */
  struct map locations;
  /* For each location, where drop_frames cuts a stack that has it; or NULL.  */
  enum pprof_cut *cuts;

  /* The number of values in a sample, and which of them is its count or SIZE_MAX.  */
  size_t value_count;
  size_t count_index;
  /* For each metric, in rising order: which value is its weight, what to multiply that by,
     and whether the file's values have turned out to be of no use.  */
  struct pprof_column
  {
    size_t index;
    uint64_t scale;
    bool is_spoilt;
  } columns[PROFILE_METRIC_LIMIT];

  /* If the file HAS_TIMES: its ticks, their end, the moments that are left, and the last of each
     metric.  */
  bool has_times;
  unsigned shift;
  uint64_t length_ns;
  struct cursor moments;
  struct moment_coder coders[PROFILE_METRIC_LIMIT];
};

/* Return the slot of the field NUMBER, or zero if it does not count.  */
static inline size_t
pprof_slot (uint32_t number)
{
  if (number - PPROF_OURS < PPROF_FIELD_COUNT)
    return number - PPROF_OURS + PPROF_FIELD_COUNT;
  return number < PPROF_FIELD_COUNT ? number : 0;
}

static inline uint64_t
pprof_get (const struct pprof_message *message, uint32_t field)
{
  return message->slots[pprof_slot (field)];
}

/* Fail because of CAUSE unless IS_SOUND.  Return whether all is well so far.  */
extern bool pprof_require (struct pprof_reader *reader, bool is_sound,
			   const char *cause);

/* Fail with a message as of printf.  */
#define pprof_refuse(reader, ...) \
 ((reader)->has_failed            \
  = (reader)->has_failed || !fail ((reader)->why, 0, __VA_ARGS__))

/* Gather the tables from STREAM.  Release them with pprof_reader_clear.  */
extern void pprof_gather (struct pprof_reader *reader,
			  struct pprof_stream *stream);
extern void pprof_reader_clear (struct pprof_reader *reader);

/* Return what comes before the first of the messages of FIELD.  */
extern struct pprof_message pprof_table (struct pprof_reader *reader,
					 uint32_t field);

/* Move *MESSAGE to the next of its table, and decode that.  Its fields up to
   LAST must be numbers.  */
extern bool pprof_next (struct pprof_message *message, uint32_t last);

/* Move *INNER to the next message in the field NUMBER of the one that REST is
   the rest of, and decode that as above.  */
extern bool pprof_next_inner (struct pprof_message *inner, uint32_t number,
			      uint32_t last);

#define PPROF_FOREACH(message, reader, field, last)                 \
 for (struct pprof_message (message) = pprof_table (reader, field); \
      pprof_next (&(message), last);)

#define PPROF_FOREACH_IN(inner, outer, field, last)  \
 for (struct pprof_message (inner)                   \
      = { (outer)->reader, .rest = (outer)->bytes }; \
      pprof_next_inner (&(inner), field, last);)

/* Return the string with INDEX.  */
extern const char *pprof_string (struct pprof_reader *reader, uint64_t index);

/* Return the string that FIELD of MESSAGE refers to.  The second gives NULL for
   an empty one.  */
extern const char *pprof_text (const struct pprof_message *message,
			       uint32_t field);
extern const char *pprof_optional (const struct pprof_message *message,
				   uint32_t field);

/* Add the objects, functions and locations to the profile.  */
extern void pprof_read_code (struct pprof_reader *reader);

/* Then find the frames that the file asks to have dropped, such as an allocator's.  */
extern void pprof_find_cuts (struct pprof_reader *reader);

/* Return how many of the COUNT LOCATIONS of a stack, innermost first, that drops.  */
extern size_t pprof_count_dropped (const struct pprof_reader *reader,
				   const uint32_t *locations, size_t count);

/* Before the samples, read what there is of times but their moments.  The profile keeps none if the
   file has none.  */
extern void pprof_begin_times (struct pprof_reader *reader);

/* Check the moments of TOTAL, which are next, and add them to SERIES unless that is NULL.  */
extern void pprof_read_moments (struct pprof_reader *reader,
				const struct total *total,
				struct series *series);
extern void pprof_end_times (struct pprof_reader *reader);

/* Then add the samples that STREAM has.  */
extern void pprof_read_samples (struct pprof_reader *reader,
				struct pprof_stream *stream);

#endif
