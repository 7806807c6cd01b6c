/* Print what we make of an interpreter, and of its tables of lines.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

/* Usage: cpython layout FILE
   Print its version, its shift of widths and its offsets, or "none".

   Usage: cpython lines MINOR
   Each line of the input has a first line, a number of instructions, and the size and the bytes of a table.
   Print the line of each instruction.  */

#include "runtime/cpython.h"
#include "runtime/cpython_lines.h"
#include "store/binaries.h"

static int
print_layout (const char *path)
{
  struct failure why;
  struct cpython cpython;
  struct binaries *binaries = binaries_begin (&access_live);
  struct binary *binary = binaries_open (binaries, path, &why);
  if (binary != NULL && cpython_recognise (binary, &cpython)
      && cpython.is_known)
    {
      printf ("3.%u %u", cpython.minor, cpython.layout.width_shift);
      for (size_t i = 0; i < CPYTHON_OFFSETS; i++)
	printf (" %u", cpython.layout.offsets[i]);
      puts ("");
    }
  else
    puts ("none");
  binaries_end (binaries);
  return binary == NULL;
}

static int
print_lines (unsigned minor)
{
  AUTO_FREE char *line = NULL;
  AUTO_FREE struct buffer table = { 0 };
  for (size_t room = 0; getline (&line, &room, stdin) > 0; puts (""))
    {
      char *rest = line;
      uint32_t first_line = (uint32_t) strtoul (rest, &rest, 10);
      long count = strtol (rest, &rest, 10);
      table.size = 0;
      for (long size = strtol (rest, &rest, 10); size > 0; size--)
	buffer_uint (&table, strtoul (rest, &rest, 10), 1);
      for (long i = 0; i < count; i++)
	printf ("%" PRIu32 " ",
		cpython_lines_find (
		    minor, cursor_over (table.data, table.size, false),
		    first_line, 2 * i));
    }
  return 0;
}

int
main (int argc, char **argv)
{
  if (argc != 3)
    return 2;
  return strcmp (argv[1], "layout") == 0
	     ? print_layout (argv[2])
	     : print_lines ((unsigned) strtoul (argv[2], NULL, 10));
}
