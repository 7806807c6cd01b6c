/* Making and taking apart strings.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef UTIL_TEXT_H
#define UTIL_TEXT_H 1

#include "util/text_safe.h"

/* Return what text_print would write.  The caller frees it.  */
extern char *text_escape (const char *text);

/* Return the COUNT CHARACTERS in UTF-8, without any that it lacks.  The caller frees it.  */
extern char *text_from_wide (const wchar_t *characters, size_t count);

/* Return the last number on the line of STATUS, as /proc has it, that starts with KEY; or
   FALLBACK.  STATUS may be NULL.  */
extern unsigned long text_last_field (const char *status, const char *key,
				      unsigned long fallback);

/* Return SIZE BYTES in lower-case hex.  The caller frees it.  */
extern char *text_hex (const unsigned char *bytes, size_t size);

/* Put NUMBER at OUT, in at least LEAST digits of at most 20, and return its
   end.  printf would take most of the time of a report.  */
extern char *text_digits (char *out, uint64_t number, int least);

/* Add TAIL, which this frees, to the list *TEXT: after SEPARATOR, unless *TEXT
   is NULL.  The caller frees *TEXT.  */
extern void text_append (char **text, const char *separator, char *tail);

/* Return the index of the LENGTH bytes of WORD among the COUNT WORDS, or
   COUNT.  */
extern size_t text_find_word (const char *word, size_t length,
			      const char *const *words, size_t count);

/* Return the folder of PATH, with its slash, or ".".  The caller frees it.  */
extern char *text_folder (const char *path);

#endif
