/* Print a gmon file of this machine's byte order, by a reader of its own.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

/* Usage: gmondump WORD_SIZE FILE

   Prints "record LOW HIGH RATE DIMENSION", "bin ADDRESS COUNT" and "arc FROM TO
   COUNT" lines, in decimal.  Fails unless the file is whole.  */

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static FILE *input;

static void
take (void *bytes, size_t size)
{
  if (fread (bytes, 1, size, input) != size)
    exit (1);
}

static uint64_t
number (size_t size)
{
  uint64_t value = 0;
  take (&value, size);
  return value;
}

static void
histogram (size_t word)
{
  char dimension[17] = "";
  uint64_t low = number (word);
  uint64_t high = number (word);
  uint64_t bins = number (4);
  uint64_t rate = number (4);
  take (dimension, 16);
  printf ("record %" PRIu64 " %" PRIu64 " %" PRIu64 " %.15s\n", low, high,
	  rate, dimension);
  if (high - low != 2 * bins)
    exit (1);
  for (uint64_t address = low; address < high; address += 2)
    {
      uint64_t count = number (2);
      if (count != 0)
	printf ("bin %" PRIu64 " %" PRIu64 "\n", address, count);
    }
}

int
main (int argc, char **argv)
{
  char header[20];
  if (argc != 3 || (input = fopen (argv[2], "rb")) == NULL)
    return 2;
  size_t word = strcmp (argv[1], "4") == 0 ? 4 : 8;
  take (header, sizeof header);
  if (memcmp (header, "gmon\1\0\0", 8) != 0)
    return 1;

  int tag;
  int last = EOF;
  for (; (tag = getc (input)) == 0 || tag == 1; last = tag)
    if (tag == 0)
      histogram (word);
    else
      {
	uint64_t from = number (word);
	uint64_t to = number (word);
	printf ("arc %" PRIu64 " %" PRIu64 " %" PRIu64 "\n", from, to,
		number (4));
      }

  /* Our files always end in an arc.  */
  return tag != EOF || last != 1;
}
