/* Short names that keep some functions apart.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef OUTPUT_LABELS_H
#define OUTPUT_LABELS_H 1

#include "profile/profile.h"

struct label
{
  const struct profile *profile;
  const struct function *function;
  /* Safe to print, and unlike that of any other function of its object.  */
  char *text;
};

/* All zeros is none.  Release them with labels_clear.  */
struct labels
{
  VECTOR (struct label);
  struct map indices;
};

/* Ask for a label for FUNCTION of PROFILE.  Both are borrowed.  */
extern void labels_add (struct labels *labels, const struct profile *profile,
			const struct function *function);

/* Give all of them their texts, of at most ROOM columns.  */
extern void labels_finish (struct labels *labels, int room);

extern const char *labels_text (const struct labels *labels,
				const struct function *function);
extern void labels_clear (struct labels *labels);

/* Return a name for FUNCTION that sets it apart from its namesakes.  The caller frees it.  */
extern char *labels_longer_name (const struct profile *profile,
				 const struct function *function);

/* Return the name of the object of FUNCTION, or NULL if its own name tells that.  It may hold any
   bytes.  */
extern const char *labels_object (const struct profile *profile,
				  const struct function *function);

/* Return the LABEL of FUNCTION and then any such name, safe to print.  The caller frees it.  */
extern char *labels_with_object (const char *label,
				 const struct profile *profile,
				 const struct function *function);

#endif
