/* A list of causes and cures.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef RECORD_FINDINGS_H
#define RECORD_FINDINGS_H 1

#include "util/log.h"
#include "util/vector.h"

/* One translated sentence: CAUSE and then, after "; ", any CURE.  Paths in it
   may hold any bytes.  What makes the figures wrong or empty is a
   LOG_WARNING.  */
struct finding
{
  enum log_level level;
  char *cause;
  /* NULL if there is nothing to be done.  */
  const char *cure;
};

/* All zeros is none.  Release them with findings_clear.  */
struct findings
{
  VECTOR (struct finding);
};

/* Give SENTENCE to OUT.  Translators get whole sentences; if one HAS_CURE, that
   is its last clause.  */
extern void findings_add (struct findings *out, enum log_level level,
			  bool has_cure, char *sentence);
#define STATE(out, ...) \
 findings_add (out, LOG_NORMAL, false, xasprintf (__VA_ARGS__))
#define ADVISE(out, ...) \
 findings_add (out, LOG_NORMAL, true, xasprintf (__VA_ARGS__))
#define WARN(out, ...) \
 findings_add (out, LOG_WARNING, true, xasprintf (__VA_ARGS__))

extern void findings_clear (struct findings *findings);

#endif
