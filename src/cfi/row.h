/* The plain rows of call frame information.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef CFI_ROW_H
#define CFI_ROW_H 1

#include "arch/arch.h"
#include "cfi/fde.h"

/* What compilers write for nearly all code: the CFA is a register plus a
   constant, and registers are either untouched or saved near it.  libdw takes
   ten times as long to say so, since it builds a table of all registers and
   a tree of all entries.  It is asked about every other kind of row.  */
struct row
{
  unsigned cfa_register;
  int32_t cfa_offset;
  /* A bit for each register that is at its offset from the CFA.  */
  uint32_t saved;
  int16_t offsets[ARCH_REGISTERS];
};

/* Fill *ROW for VADDR in FDE, which is code of ARCH.  Return false unless all
   instructions up to there are plain.  */
extern bool row_at (const struct arch *arch, const struct fde *fde,
		    uint64_t vaddr, struct row *row);

#endif
