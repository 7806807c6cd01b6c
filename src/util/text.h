/* Making untrusted text safe to show.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef UTIL_TEXT_H
#define UTIL_TEXT_H 1

#include <stddef.h>
#include <stdio.h>

/* Return how many bytes at the start of TEXT are valid UTF-8 without
   control characters, line or paragraph separators, or format characters,
   which are invisible and can reorder text.  */
extern size_t text_safe_length (const char *text);

/* Write TEXT to STREAM with each other byte as \xNN.  */
extern void text_print (FILE *stream, const char *text);

/* Return what text_print would write.  The caller frees it.  */
extern char *text_escape (const char *text);

/* Return SIZE BYTES in lower-case hex.  The caller frees it.  */
extern char *text_hex (const unsigned char *bytes, size_t size);

/* Return what follows the last slash of PATH.  */
extern const char *text_base_name (const char *path);

#endif
