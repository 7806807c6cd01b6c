/* Why an operation failed.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef UTIL_FAILURE_H
#define UTIL_FAILURE_H 1

#include "util/system.h"

struct failure
{
  /* The errno value behind the failure, or zero.  */
  int error;
  /* One line that names the cause and, where we know it, the cure.  */
  char message[2048];
};

/* Record the message in WHY, followed by the text for ERROR unless that is
   zero.  */
extern void failure_set (struct failure *why, int error, const char *format,
			 ...) __attribute__ ((format (printf, 3, 4)));

/* Add a cure to the message in WHY.  */
extern void failure_advise (struct failure *why, const char *format, ...)
    __attribute__ ((format (printf, 2, 3)));

static inline bool
failure_result (void)
{
  return false;
}

/* Like failure_set, with the value false.  It is a macro so that static
   analysis sees that value.  */
#define fail(...) (failure_set (__VA_ARGS__), failure_result ())

#endif
