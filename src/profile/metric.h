/* What weights measure, and when two metrics measure the same.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef PROFILE_METRIC_H
#define PROFILE_METRIC_H 1

#include "util/intern.h"

/* Ends the name of an event whose weights are samples of unknown periods.  */
#define METRIC_SAMPLES_SUFFIX "-samples"

/* The metrics of --wall: time off a CPU, and all of a thread's life.  */
#define METRIC_WAIT "wait"
#define METRIC_WALL "wall"

/* Starts the DECODED of a tracepoint.  */
#define METRIC_TRACEPOINT_PREFIX "tracepoint::"

/* All that an output may ask in order to show a weight.  */
enum unit
{
  UNIT_EVENTS,
  /* Time on a CPU, and any other, such as that of waiting.  */
  UNIT_CPU_NANOSECONDS,
  UNIT_NANOSECONDS,
  /* Whatever the metric's UNIT_NAME says.  */
  UNIT_NAMED
};

struct metric
{
  /* A short name such as "cpu-clock" or "page-faults".  */
  const char *name;
  /* The argument of -e, and libpfm4's reading of it, or NULL.  */
  const char *given;
  const char *decoded;
  enum unit unit;
  /* For UNIT_NAMED a word such as "bytes", safe to print; else NULL.  */
  const char *unit_name;
  /* The weight of every sample, or zero if it varies.  */
  uint64_t period;
  /* The samples a second that were asked for, or zero for a period.  */
  uint64_t frequency;
  /* Unless it is a time, the weight that one count in a gmon file should stand
     for: a power of 1000.  */
  uint64_t gmon_unit;
  /* The sums of its totals, which its profile keeps.  SAMPLES is zero if the
     source told only of weights, as a heap profile does.  */
  uint64_t samples;
  uint64_t weight;
};

struct metric_name
{
  char text[640];
};

static inline bool
metric_is_time (const struct metric *metric)
{
  return metric->unit == UNIT_CPU_NANOSECONDS
	 || metric->unit == UNIT_NANOSECONDS;
}

/* Return whether METRIC is one of those of --wall.  They have no numbers of samples,
   and their FREQUENCY is that of the samples of CPU time.  */
static inline bool
metric_is_elapsed (const struct metric *metric)
{
  return metric->unit == UNIT_NANOSECONDS
	 && (strcmp (metric->name, METRIC_WALL) == 0
	     || strcmp (metric->name, METRIC_WAIT) == 0);
}

static inline bool
metric_is_tracepoint (const struct metric *metric)
{
  return metric->decoded != NULL
	 && startswith (metric->decoded, METRIC_TRACEPOINT_PREFIX);
}

/* Return what --metric and pprof files call METRIC.  */
static inline const char *
metric_type (const struct metric *metric)
{
  return metric->unit == UNIT_CPU_NANOSECONDS ? "cpu" : metric->name;
}

/* Return whether METRIC is CPU time or a number of events, as all that we
   sample is.  Outputs must say what any other is.  */
static inline bool
metric_is_native (const struct metric *metric)
{
  return metric->unit == UNIT_CPU_NANOSECONDS || metric->unit == UNIT_EVENTS;
}

/* Return how files spell the unit of METRIC, or NULL for a number of
   events.  */
static inline const char *
metric_unit_word (const struct metric *metric)
{
  return metric_is_time (metric) ? "nanoseconds" : metric->unit_name;
}

/* Return whether METRIC tells how many samples its weight is made of.  */
static inline bool
metric_has_counts (const struct metric *metric)
{
  return metric->samples != 0 || metric->weight == 0;
}

/* Give METRIC, which has its name, the unit that a file tells of: nanoseconds
   if IS_TIME, and else that called TEXT, which may be NULL.  STRINGS keeps a
   copy.  */
extern void metric_set_unit (struct metric *metric, bool is_time,
			     const char *text, struct intern *strings);

/* Return the WORDS that follow the PMU's name in libpfm4's reading of an event, in
   lower case and without those that have no say in what is counted.  */
extern struct metric_name metric_encoding (const char *words);

/* Return a name that tells METRIC from every other, which a stored NAME may
   not: it can lack a raw code, a unit mask or a modifier.  The result is empty
   for a raw event whose code was not kept.  */
extern struct metric_name metric_name (const struct metric *metric);

/* The same for people, with any unit.  */
extern struct metric_name metric_label (const struct metric *metric);

/* Return whether the weights of A and B may be summed or compared.  */
extern bool metric_is_same (const struct metric *a, const struct metric *b);

/* Return the index of the one among the COUNT METRICS that is the same as WANTED, or
   that the user means by NAME; or else COUNT.  */
extern uint32_t metric_find_same (const struct metric *metrics, size_t count,
				  const struct metric *wanted);
extern uint32_t metric_find_named (const struct metric *metrics, size_t count,
				   const char *name);

/* Return the labels of the COUNT METRICS or, BY_TYPE, their types, with commas between.
   The caller frees the result.  */
extern char *metric_list (const struct metric *metrics, size_t count,
			  bool by_type);

/* Return about what one sample of METRIC weighs, or zero if that is not known.  */
extern double metric_sample_weight (const struct metric *metric);

/* Return whether A and B are known to cover different ones of user, kernel and
   hypervisor code.  */
extern bool metric_modes_differ (const struct metric *a,
				 const struct metric *b);

#endif
