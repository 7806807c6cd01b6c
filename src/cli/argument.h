/* Reading the values of options.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef CLI_ARGUMENT_H
#define CLI_ARGUMENT_H 1

#include <argp.h>
#include <sysexits.h>

#include "profile/moment.h"
#include "util/log.h"

/* Print one line about wrong usage, and exit with status 64.  */
#define argument_error(...) (log_error (__VA_ARGS__), exit (EX_USAGE))

/* Each of these returns the value of TEXT, which was given for OPTION, or calls
   argument_error.  */

extern uint64_t argument_number (const char *option, const char *text,
				 uint64_t least, uint64_t most);

/* A number with a point, whatever the locale, in billionths.  */
extern uint64_t argument_decimal (const char *option, const char *text,
				  uint64_t least, uint64_t most,
				  const char *wanted);

/* Seconds, as nanoseconds.  */
extern uint64_t argument_seconds (const char *option, const char *text);

/* [FROM]-[TO] in seconds.  */
extern struct stretch argument_stretch (const char *option, const char *text);

/* The position of TEXT, in any case, among CHOICES, which have ", " between.  */
extern unsigned argument_choice (const char *option, const char *text,
				 const char *choices);

#endif
