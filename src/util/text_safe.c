/* Making untrusted text safe to show.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "util/text_safe.h"

/* Unicode 17's general categories Cc, Cf, Cs, Zl and Zp, in rising order, with
   the gaps that it reserves among them.  The C library cannot tell: it calls
   Cf printable, and knows only the characters of the current locale.  */
static const struct
{
  uint32_t first;
  uint32_t last;
} unsafe[] = {
  { 0x80, 0x9f },	{ 0xad, 0xad },	      { 0x600, 0x605 },
  { 0x61c, 0x61c },	{ 0x6dd, 0x6dd },     { 0x70f, 0x70f },
  { 0x890, 0x891 },	{ 0x8e2, 0x8e2 },     { 0x180e, 0x180e },
  { 0x200b, 0x200f },	{ 0x2028, 0x202e },   { 0x2060, 0x206f },
  { 0xd800, 0xdfff },	{ 0xfeff, 0xfeff },   { 0xfff0, 0xfffb },
  { 0x110bd, 0x110bd }, { 0x110cd, 0x110cd }, { 0x13430, 0x1343f },
  { 0x1bca0, 0x1bca3 }, { 0x1d173, 0x1d17a }, { 0xe0000, 0xe00ff },
};

static bool
is_harmless (uint32_t code)
{
  for (size_t i = 0; i < sizeof unsafe / sizeof *unsafe; i++)
    if (code <= unsafe[i].last)
      return code < unsafe[i].first;
  return code <= 0x10ffff;
}

/* Return the length of the safe multibyte character at BYTES, or zero.  */
static size_t
multibyte_length (const unsigned char *bytes)
{
  static const uint32_t least[] = { 0, 0, 0x80, 0x800, 0x10000 };
  if (bytes[0] < 0xc0 || bytes[0] > 0xf4)
    return 0;
  size_t length = bytes[0] < 0xe0 ? 2 : bytes[0] < 0xf0 ? 3 : 4;
  uint32_t code = bytes[0] & (0x7fU >> length);
  for (size_t i = 1; i < length; i++)
    {
      if ((bytes[i] & 0xc0) != 0x80)
	return 0;
      code = code << 6 | (bytes[i] & 0x3fU);
    }
  return code >= least[length] && is_harmless (code) ? length : 0;
}

size_t
text_safe_length (const char *text)
{
  const unsigned char *bytes = (const unsigned char *) text;
  size_t at = 0;
  for (;;)
    {
      size_t length = bytes[at] >= ' ' && bytes[at] < 0x7f
			  ? 1
			  : multibyte_length (bytes + at);
      if (length == 0)
	return at;
      at += length;
    }
}

void
text_print (FILE *stream, const char *text)
{
  for (;;)
    {
      size_t length = text_safe_length (text);
      fwrite (text, 1, length, stream);
      if (text[length] == '\0')
	return;
      fprintf (stream, "\\x%02x", (unsigned char) text[length]);
      text += length + 1;
    }
}
