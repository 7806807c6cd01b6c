/* Making and taking apart strings.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "util/text.h"

#include <string.h>

#include "util/alloc.h"

char *
text_escape (const char *text)
{
  if (text[text_safe_length (text)] == '\0')
    return xstrdup (text);

  char *escaped;
  size_t size;
  FILE *stream = alloc_checked (open_memstream (&escaped, &size));
  text_print (stream, text);
  if (fclose (stream) != 0)
    alloc_failed ();
  return escaped;
}

char *
text_hex (const unsigned char *bytes, size_t size)
{
  static const char digits[] = "0123456789abcdef";
  char *hex = xmalloc (2 * size + 1);
  for (size_t i = 0; i < size; i++)
    {
      hex[2 * i] = digits[bytes[i] >> 4];
      hex[2 * i + 1] = digits[bytes[i] & 15];
    }
  hex[2 * size] = '\0';
  return hex;
}

const char *
text_base_name (const char *path)
{
  return basename (path);
}
