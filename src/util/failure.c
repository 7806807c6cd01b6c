/* Why an operation failed.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "util/failure.h"

void
failure_set (struct failure *why, int error, const char *format, ...)
{
  FORMAT_ARGUMENTS (why->message, sizeof why->message, format);

  why->error = error;
  size_t length = strlen (why->message);
  if (error != 0)
    snprintf (why->message + length, sizeof why->message - length, ": %s",
	      strerror (error));
}

void
failure_advise (struct failure *why, const char *format, ...)
{
  size_t length = strlen (why->message);
  if (length + 3 > sizeof why->message)
    return;
  why->message[length++] = ';';
  why->message[length++] = ' ';

  FORMAT_ARGUMENTS (why->message + length, sizeof why->message - length,
		    format);
}
