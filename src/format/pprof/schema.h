/* The field numbers of pprof's profile.proto, and of our additions.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef FORMAT_PPROF_SCHEMA_H
#define FORMAT_PPROF_SCHEMA_H 1

#include "profile/rank.h"

/* What profile.proto has no place for goes in fields from PPROF_OURS up, which
   other readers skip.  A tool that rewrites a file drops them all, and leaves
   a plain profile rather than notes on ids that have changed.

   Numbers in this file can never change.  "String" means an index in the table
   of strings, where zero stands for none.  */
#define PPROF_OURS 1000

/* A comment that pprof does not show, followed by the version.  That rises
   only for a change which older readers would get wrong, and a file has the lowest that
   will do: 2 is for several metrics and for the frames of states, and 3 for those of
   Python.  */
#define PPROF_VERSION_COMMENT "# eu-stackprof format "
#define PPROF_VERSION 3

/* Protocol buffers allow no larger message.  */
#define PPROF_SIZE_LIMIT ((uint64_t) INT32_MAX)

/* Our fields for a rank count from one, like ids, and are absent for none.  */
static inline uint64_t
pprof_from_rank (int32_t rank)
{
  return rank != RANK_NONE ? (uint64_t) rank + 1 : 0;
}

static inline int32_t
pprof_to_rank (uint64_t number)
{
  return number != 0 ? rank_of (number - 1) : RANK_NONE;
}

#define PPROF_KEY_PROCESS "process"
#define PPROF_KEY_THREAD "thread"
#define PPROF_KEY_PID "pid"
#define PPROF_KEY_TID "tid"
#define PPROF_KEY_RANK "rank"
#define PPROF_KEY_IDLE "idle"

enum
{
  PPROF_SAMPLE_TYPE = 1,
  PPROF_SAMPLE,
  PPROF_MAPPING,
  PPROF_LOCATION,
  PPROF_FUNCTION,
  PPROF_STRING,
  PPROF_DROP_FRAMES,
  PPROF_KEEP_FRAMES,
  PPROF_TIME,
  PPROF_DURATION,
  PPROF_PERIOD_TYPE,
  PPROF_PERIOD,
  PPROF_COMMENT,
  PPROF_DEFAULT_TYPE,
  /* Marks a file that has all of our fields.  */
  PPROF_RUN = PPROF_OURS,
  /* These are numbered from 1.  */
  PPROF_OBJECT,
  /* The true bytes of the string before it, if those had to be escaped.  */
  PPROF_RAW_STRING,
  /* What gmon files have in place of stacks.  */
  PPROF_ARC,
  PPROF_BLOCK,
  /* For each metric but the first, those fields of PPROF_RUN that describe one.  */
  PPROF_METRIC,
  /* Marks a file that has times.  */
  PPROF_TIMES,
  /* All of these together are the series of the samples, in their order and for each metric
     that they have.  */
  PPROF_MOMENTS,
  PPROF_REMARK
};

enum
{
  PPROF_TYPE_NAME = 1,
  PPROF_TYPE_UNIT
};

enum
{
  PPROF_SAMPLE_LOCATION = 1,
  PPROF_SAMPLE_VALUE,
  PPROF_SAMPLE_LABEL,
  /* Whether it comes from a histogram, so that it has no stack.  */
  PPROF_SAMPLE_IS_FLAT = PPROF_OURS,
  /* Its numbers of samples in each metric but the first, packed.  */
  PPROF_SAMPLE_COUNTS
};

enum
{
  PPROF_LABEL_KEY = 1,
  PPROF_LABEL_STRING,
  PPROF_LABEL_NUMBER,
  PPROF_LABEL_UNIT
};

enum
{
  PPROF_MAPPING_ID = 1,
  PPROF_MAPPING_START,
  PPROF_MAPPING_LIMIT,
  PPROF_MAPPING_OFFSET,
  PPROF_MAPPING_FILE,
  PPROF_MAPPING_BUILD_ID,
  PPROF_MAPPING_HAS_FUNCTIONS,
  PPROF_MAPPING_HAS_FILES,
  PPROF_MAPPING_HAS_LINES,
  PPROF_MAPPING_HAS_INLINES,
  PPROF_MAPPING_OBJECT = PPROF_OURS
};

enum
{
  PPROF_LOCATION_ID = 1,
  PPROF_LOCATION_MAPPING,
  PPROF_LOCATION_ADDRESS,
  PPROF_LOCATION_LINE,
  /* Only where there is no mapping.  */
  PPROF_LOCATION_OBJECT = PPROF_OURS
};

enum
{
  PPROF_LINE_FUNCTION = 1,
  PPROF_LINE_NUMBER,
  PPROF_LINE_DISCRIMINATOR = PPROF_OURS
};

/* A line takes its file from its function, so one of our functions has an entry
   for each file that its lines are in.  */
enum
{
  PPROF_FUNCTION_ID = 1,
  PPROF_FUNCTION_NAME,
  PPROF_FUNCTION_LINKAGE_NAME,
  PPROF_FUNCTION_FILE,
  PPROF_FUNCTION_LINE,
  PPROF_FUNCTION_OBJECT = PPROF_OURS,
  PPROF_FUNCTION_SCOPE,
  PPROF_FUNCTION_IS_NAMELESS,
  /* If the first is set, it is declared at the other two, not in FILE.  */
  PPROF_FUNCTION_IS_ELSEWHERE,
  PPROF_FUNCTION_OWN_FILE,
  PPROF_FUNCTION_OWN_LINE
};

/* See struct metric and struct profile_run.  */
enum
{
  PPROF_RUN_EVENT = 1,
  PPROF_RUN_GIVEN,
  PPROF_RUN_DECODED,
  PPROF_RUN_FREQUENCY,
  PPROF_RUN_GMON_UNIT,
  PPROF_RUN_MAX_FRAMES,
  PPROF_RUN_RECEIVED,
  PPROF_RUN_LOST,
  PPROF_RUN_THROTTLED,
  PPROF_RUN_FOLDED,
  PPROF_RUN_RANK,
  PPROF_RUN_HAS_CALLS,
  PPROF_RUN_SKIPPED,
  /* Only in a PPROF_METRIC.  */
  PPROF_RUN_PERIOD,
  PPROF_RUN_PAUSED
};

/* See struct times.  There is a GAP for each enum times_gap.  */
enum
{
  PPROF_TIMES_SHIFT = 1,
  PPROF_TIMES_LENGTH,
  PPROF_TIMES_GAP
};

enum
{
  PPROF_REMARK_TEXT = 1,
  PPROF_REMARK_IS_WARNING
};

/* See struct object.  BIAS has been added to the addresses of its locations.  */
enum
{
  PPROF_OBJECT_KIND = 1,
  PPROF_OBJECT_PATH,
  PPROF_OBJECT_BUILD_ID,
  PPROF_OBJECT_ID_IS_MADE,
  PPROF_OBJECT_IS_PROGRAM,
  PPROF_OBJECT_MACHINE,
  PPROF_OBJECT_WORD_SIZE,
  PPROF_OBJECT_BIG_ENDIAN,
  PPROF_OBJECT_BIAS,
  PPROF_OBJECT_SEGMENT,
  PPROF_OBJECT_BIN_SIZE
};

enum
{
  PPROF_SEGMENT_VADDR = 1,
  PPROF_SEGMENT_SIZE,
  PPROF_SEGMENT_OFFSET
};

/* See struct arc; its ends are ids of locations.  A block has TO and COUNT.  */
enum
{
  PPROF_ARC_FROM = 1,
  PPROF_ARC_TO,
  PPROF_ARC_COUNT,
  PPROF_ARC_PID,
  PPROF_ARC_RANK
};

#endif
