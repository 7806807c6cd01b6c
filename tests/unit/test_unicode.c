/* What is escaped, against the Unicode Character Database.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "check.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#include "util/file.h"
#include "util/text.h"

#define DATABASE "/usr/share/unicode/UnicodeData.txt"
#define EXIT_SKIP 77

/* Return whether the character CODE is shown as it is.  */
static bool
is_shown (uint32_t code)
{
  char text[5] = { (char) code };
  size_t length = code < 0x80 ? 1 : code < 0x800 ? 2 : code < 0x10000 ? 3 : 4;
  for (size_t i = length - 1; i > 0; i--, code >>= 6)
    text[i] = (char) (0x80 | (code & 0x3f));
  if (length > 1)
    text[0] = (char) (0xff00U >> length | code);
  return text_safe_length (text) == length;
}

static void
categories_decide (void **database)
{
  unsigned formats = 0;
  unsigned wrong = 0;
  for (char *rest = *database; *rest != '\0'; rest = strchr (rest, '\n') + 1)
    {
      uint32_t code = (uint32_t) strtoul (rest, &rest, 16);
      const char *field = strchr (rest + 1, ';');
      char category[] = { field[1], field[2], '\0' };
      if (is_shown (code) != (strstr ("Cc Cf Cs Zl Zp", category) == NULL))
	{
	  print_error ("U+%04X, of category %s\n", (unsigned) code, category);
	  wrong++;
	}
      formats += strcmp (category, "Cf") == 0;
    }
  assert_int_equal (wrong, 0);
  assert_in_range (formats, 150, 1000);
}

int
main (void)
{
  char *database = file_read_text (DATABASE);
  if (database == NULL)
    {
      puts ("SKIP: no " DATABASE);
      return EXIT_SKIP;
    }
  const struct CMUnitTest tests[]
      = { cmocka_unit_test_prestate (categories_decide, database) };
  int failures = cmocka_run_group_tests (tests, NULL, NULL);
  free (database);
  return failures;
}
