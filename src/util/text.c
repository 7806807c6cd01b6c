/* Making and taking apart strings.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "util/text.h"

#include <iconv.h>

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
text_from_wide (const wchar_t *characters, size_t count)
{
  /* glibc writes up to six bytes for a character.  */
  size_t left = count * sizeof *characters;
  size_t room = 6 * count;
  char *text = xcalloc (room + 1, 1);
  iconv_t converter = iconv_open ("UTF-8//IGNORE", "WCHAR_T");
  if (converter == (iconv_t) -1)
    alloc_failed ();
  iconv (converter, &(char *){ (char *) characters }, &left, &(char *){ text },
	 &room);
  iconv_close (converter);
  return xrealloc (text, strlen (text) + 1);
}

unsigned long
text_last_field (const char *status, const char *key, unsigned long fallback)
{
  const char *line = status != NULL ? strstr (status, key) : NULL;
  if (line == NULL)
    return fallback;
  const char *field = strchrnul (line + 1, '\n');
  while (isdigit ((unsigned char) field[-1]))
    field--;
  return strtoul (field, NULL, 10);
}

char *
text_hex (const unsigned char *bytes, size_t size)
{
  char *hex = xcalloc (2 * size + 1, 1);
  for (size_t i = 0; i < size; i++)
    sprintf (hex + 2 * i, "%02x", bytes[i]);
  return hex;
}

char *
text_digits (char *out, uint64_t number, int least)
{
  char digits[20];
  int count = 0;
  for (; number != 0 || count < least; number /= 10)
    digits[count++] = (char) ('0' + number % 10);
  while (count != 0)
    *out++ = digits[--count];
  return out;
}

void
text_append (char **text, const char *separator, char *tail)
{
  AUTO_FREE char *head = *text;
  *text
      = xasprintf ("%s%s%s", head ?: "", head != NULL ? separator : "", tail);
  free (tail);
}

size_t
text_find_word (const char *word, size_t length, const char *const *words,
		size_t count)
{
  size_t i = 0;
  while (
      i < count
      && (strlen (words[i]) != length || memcmp (words[i], word, length) != 0))
    i++;
  return i;
}

char *
text_folder (const char *path)
{
  size_t length = (size_t) (basename (path) - path);
  return length != 0 ? xstrndup (path, length) : xstrdup (".");
}
