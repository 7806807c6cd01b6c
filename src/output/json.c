/* Writing JSON that is too large to build first.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "output/json.h"

#include "util/alloc.h"
#include "util/text.h"

/* Without a "<", nothing can end the element that holds the JSON.  */
void
json_put_text (FILE *stream, const char *text)
{
  AUTO_FREE char *safe = text_escape (text);
  putc ('"', stream);
  for (const char *at = safe; *at != '\0'; at++)
    if (strchr ("\"\\<", *at) != NULL)
      fprintf (stream, "\\u%04x", (unsigned) *at);
    else
      putc (*at, stream);
  putc ('"', stream);
}

void
json_put_number (FILE *stream, char before, int64_t number)
{
  char text[24];
  char *end = text;
  if (before != '\0')
    *end++ = before;
  if (number < 0)
    *end++ = '-';
  end = text_digits (end, number < 0 ? -(uint64_t) number : (uint64_t) number,
		     1);
  fwrite_unlocked (text, 1, (size_t) (end - text), stream);
}
