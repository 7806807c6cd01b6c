/* Compare the rules made from plain rows with those made through libdw.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

/* Usage: rules STRIDE FILE
   Look at every STRIDEth address of FILE's code.  Print how many have CFI and how
   many of those are plain, and fail at the first difference.  */

#include <error.h>
#include <inttypes.h>
#include <stdio.h>

#include "cfi/cfi.h"
#include "store/binaries.h"
#include "unwind/rule.h"

static void
compare (struct binary *binary, uint64_t vaddr)
{
  struct rule ours;
  struct rule theirs;
  rule_make (binary, vaddr, true, false, &ours);
  rule_make (binary, vaddr, true, true, &theirs);
  if (memcmp (&ours, &theirs, sizeof ours) != 0)
    error (EXIT_FAILURE, 0, "the rules differ at 0x%" PRIx64, vaddr);
}

int
main (int argc, char **argv)
{
  if (argc != 3)
    return 2;
  struct failure why;
  struct binaries *binaries = binaries_begin (&access_live);
  struct binary *binary = binaries_open (binaries, argv[2], &why);
  if (binary == NULL)
    {
      error (0, 0, "%s", why.message);
      exit (EXIT_FAILURE);
    }

  size_t covered = 0;
  size_t plain = 0;
  for (size_t i = 0; i < binary->segments.count; i++)
    for (uint64_t at = 0; at < binary->segments.items[i].size;
	 at += strtoul (argv[1], NULL, 10))
      {
	uint64_t vaddr = binary->segments.items[i].vaddr + at;
	struct fde_range range;
	struct row row;
	covered += cfi_range (binary_cfi (binary), vaddr, &range);
	plain += cfi_row (binary_cfi (binary), vaddr, &row);
	compare (binary, vaddr);
      }
  printf ("covered %zu\nplain %zu\n", covered, plain);
  binaries_end (binaries);
  return 0;
}
