/* Messages on standard error.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef UTIL_LOG_H
#define UTIL_LOG_H 1

#include "util/failure.h"

enum log_level
{
  /* These two are always printed, after the program's name.  */
  LOG_ERROR = -3,
  LOG_WARNING,
  LOG_QUIET,
  LOG_NORMAL,
  LOG_BINARIES,
  LOG_SAMPLES,
  LOG_FRAMES
};

/* The stages that --debug traces, by gprof's numbers.  */
enum log_trace
{
  TRACE_TOPOLOGY = 2,
  TRACE_CYCLES = 4,
  TRACE_TALLY = 16,
  TRACE_ARC_ORDER = 32,
  TRACE_RECORDS = 64,
  TRACE_SYMBOLS = 128,
  TRACE_STATIC_CALLS = 256,
  TRACE_LOOKUPS = 512,
  TRACE_PROPAGATION = 1024,
  TRACE_BLOCKS = 2048,
  TRACE_SYMSPECS = 4096,
  TRACE_ANNOTATION = 8192
};

struct log_settings
{
  enum log_level level;
  unsigned traces;
  /* What to exit with when we ourselves fail.  */
  int failure_status;
  /* Whether lines above LOG_NORMAL wait for log_flush.  Only while nothing is
     written to standard output.  */
  bool is_buffered;
  /* Whether a status line is on the terminal now.  */
  bool status_shown;
};

extern struct log_settings log_settings;

static inline bool
log_wants (enum log_level level)
{
  return log_settings.level >= level;
}

static inline bool
log_traces (enum log_trace stage)
{
  return (log_settings.traces & stage) != 0;
}

/* Print one line if LEVEL is wanted; FORMAT has no newline.  Control characters
   and invalid UTF-8 are escaped, so the arguments may come from anywhere.  */
extern void log_line (enum log_level level, const char *format, ...)
    __attribute__ ((format (printf, 2, 3)));
#define log_warning(...) log_line (LOG_WARNING, __VA_ARGS__)
#define log_error(...) log_line (LOG_ERROR, __VA_ARGS__)

/* Print a line of LOG_NORMAL that stands out: after an empty one, and bold on a terminal.  */
extern void log_heading (const char *format, ...)
    __attribute__ ((format (printf, 1, 2)));

/* Print WHY as an error, and return the status to exit with.  */
extern int log_failure (const struct failure *why);

/* Like log_line if STAGE is traced, after its name in brackets.  Traces are not
   translated.  */
extern void log_trace (enum log_trace stage, const char *format, ...)
    __attribute__ ((format (printf, 2, 3)));

/* If standard error is a terminal, show a line there that the next message
   replaces.  */
extern void log_status (const char *format, ...)
    __attribute__ ((format (printf, 1, 2)));

/* Return whether STREAM is a terminal whose user wants colours.  */
extern bool log_has_colour (FILE *stream);

/* Send any lines that wait.  */
extern void log_flush (void);

/* Take away the status line, if there is one.  */
extern void log_clear_status (void);

#endif
