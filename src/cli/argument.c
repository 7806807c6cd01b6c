/* Reading the values of options.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "cli/argument.h"

#include "util/clock.h"

#define DIGITS "0123456789"

uint64_t
argument_number (const char *option, const char *text, uint64_t least,
		 uint64_t most)
{
  errno = 0;
  uint64_t value = strtoull (text, NULL, 10);
  if (text[0] == '\0' || text[strspn (text, DIGITS)] != '\0' || errno != 0
      || value < least || value > most)
    argument_error (
	_ ("bad value '%s' for %s; give a whole number from %" PRIu64
	   " to %" PRIu64),
	text, option, least, most);
  return value;
}

/* Return the billionths in the number that *REST starts with, and step over it; or else
   return ABSENT.  */
static uint64_t
take_decimal (const char **rest, uint64_t absent)
{
  const char *text = *rest;
  size_t whole = strspn (text, DIGITS);
  const char *fraction = text + whole + (text[whole] == '.');
  size_t places = strspn (fraction, DIGITS);
  uint64_t value = whole <= 10 ? strtoull (text, NULL, 10) * NS_PER_SECOND
			       : UINT64_MAX / 2;
  uint64_t unit = NS_PER_SECOND;
  for (size_t i = 0; i < places; i++)
    value += (unit /= 10) * (uint64_t) (fraction[i] - '0');
  if (whole + places == 0)
    return absent;
  *rest = fraction + places;
  return value;
}

uint64_t
argument_decimal (const char *option, const char *text, uint64_t least,
		  uint64_t most, const char *wanted)
{
  const char *rest = text;
  uint64_t value = take_decimal (&rest, UINT64_MAX);
  if (*rest != '\0' || value < least || value > most)
    argument_error (_ ("bad value '%s' for %s; give %s"), text, option,
		    wanted);
  return value;
}

uint64_t
argument_seconds (const char *option, const char *text)
{
  return argument_decimal (
      option, text, NS_PER_MS, NS_PER_SECOND * NS_PER_SECOND,
      _ ("a number of seconds from 0.001 up, such as 10 or 0.5"));
}

struct stretch
argument_stretch (const char *option, const char *text)
{
  const char *rest = text;
  struct stretch stretch = { .from = take_decimal (&rest, 0) };
  bool has_dash = *rest == '-';
  rest += has_dash;
  stretch.to = take_decimal (&rest, UINT64_MAX);
  if (!has_dash || *rest != '\0')
    argument_error (_ ("bad value '%s' for %s; give FROM-TO in seconds, such "
		       "as 1.5-2, 10- or -0.25"),
		    text, option);
  if (stretch.from > stretch.to)
    argument_error (_ ("the range '%s' of %s ends before it starts; give the "
		       "earlier time first"),
		    text, option);
  if (stretch.from == stretch.to)
    argument_error (_ ("the range '%s' of %s is empty; give an end that is "
		       "later than its start"),
		    text, option);
  return stretch;
}

unsigned
argument_choice (const char *option, const char *text, const char *choices)
{
  const char *choice = choices;
  for (unsigned index = 0; *choice != '\0'; index++)
    {
      size_t length = strcspn (choice, ",");
      if (strlen (text) == length && strncasecmp (text, choice, length) == 0)
	return index;
      choice += length + strspn (choice + length, ", ");
    }
  argument_error (_ ("bad value '%s' for %s; give one of: %s"), text, option,
		  choices);
}
