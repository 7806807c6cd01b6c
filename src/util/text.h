/* Making and taking apart strings.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef UTIL_TEXT_H
#define UTIL_TEXT_H 1

#include "util/text_safe.h"

/* Return what text_print would write.  The caller frees it.  */
extern char *text_escape (const char *text);

/* Return SIZE BYTES in lower-case hex.  The caller frees it.  */
extern char *text_hex (const unsigned char *bytes, size_t size);

/* Return what follows the last slash of PATH.  */
extern const char *text_base_name (const char *path);

#endif
