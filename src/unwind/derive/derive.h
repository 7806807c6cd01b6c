/* Rules that are derived from the instructions of a function.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef UNWIND_DERIVE_DERIVE_H
#define UNWIND_DERIVE_DERIVE_H 1

#include "unwind/rule.h"
#include "util/intern.h"

struct derived_row
{
  /* From the start of its stretch of code.  */
  uint16_t start;
  uint16_t end;
  /* Among the deriver's rules.  */
  uint32_t rule;
  /* An earlier row of the same stretch, or MAP_ABSENT.  */
  uint32_t previous;
};

/* All zeros has read nothing.  Release it with derive_clear.  */
struct deriver
{
  /* Loaded for the first function that is read, which settles ARCH.  */
  const struct arch *arch;
  struct capstone *capstone;
  /* From a stretch of a binary to the last of its ROWS.  */
  struct map stretches;
  VECTOR (struct derived_row) rows;
  struct intern rules;
  /* The functions with a symbol or an FDE that have been read.  */
  struct map functions;
  /* The work of failed searches that samples have not made up for.  */
  int64_t waste;
  /* The stretches in which no entry is looked for.  */
  struct map hopeless;
};

/* Fill *RULE for VADDR in BINARY with a RULE_DERIVED, or with a RULE_ROOT where a
   thread starts.  Return false, and leave it, if the code does not show one.  Any
   CFI tells only where functions are.  */
extern bool derive_rule (struct deriver *deriver, struct binary *binary,
			 uint64_t vaddr, struct rule *rule);

extern void derive_count_sample (struct deriver *deriver);

/* Return whether there was code to read, but no Capstone to do it with.  */
extern bool derive_lacks_capstone (const struct deriver *deriver);

extern void derive_clear (struct deriver *deriver);

#endif
