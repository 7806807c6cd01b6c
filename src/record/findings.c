/* A list of causes and cures.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "record/findings.h"

void
findings_add (struct findings *out, enum log_level level, bool has_cure,
	      char *sentence)
{
  struct finding finding = { level, .cause = sentence };

  char *end = has_cure ? strrchr (finding.cause, ';') : NULL;
  if (end != NULL && end[1] == ' ')
    {
      *end = '\0';
      finding.cure = end + 2;
    }
  VECTOR_PUSH (out, finding);
}

void
findings_clear (struct findings *findings)
{
  VECTOR_FOREACH (finding, findings)
    free (finding->cause);
  free (findings->items);
}
