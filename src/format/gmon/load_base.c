/* What the addresses in a gmon file of elfutils' eu-stackprof count from.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "format/gmon/load_base.h"

#include "arch/arch.h"
#include "store/disasm.h"
#include "store/symbols.h"
#include "util/log.h"

/* How many bins are tried, and as many arcs, and how far into a function.  */
#define PROBE_LIMIT 256
#define DECODE_LIMIT 16384

/* The usual page.  The file does not tell of a larger one.  */
#define PAGE_BYTES 4096

/* Fewer samples than this are not worth a warning.  */
#define FEW_SAMPLES 20

struct poll
{
  struct binary *binary;
  bool can_decode;
  /* The two candidates, and the counts whose addresses make sense with each alone.  */
  uint64_t bases[2];
  uint64_t votes[2];
  size_t bins;
  size_t arcs;
  uint64_t samples;
};

/* Return whether VADDR may be where an instruction of a function starts.  */
static bool
is_instruction (const struct poll *poll, uint64_t vaddr)
{
  struct binary *binary = poll->binary;
  struct fde_range range;
  if (binary_segment (binary, vaddr) == NULL
      || !symbols_range (binary, vaddr, &range))
    return false;

  unsigned char code[DECODE_LIMIT + 16];
  size_t wanted = (size_t) (vaddr - range.vaddr);
  if (!poll->can_decode || vaddr - range.vaddr > DECODE_LIMIT
      || !binary_code (binary, range.vaddr, code, wanted + 16))
    return true;
  size_t at = 0;
  while (at < wanted)
    at += binary->arch->decode (code + at, wanted + 16 - at, range.vaddr + at)
	      .size;
  return at == wanted;
}

static bool
follows_call (const struct poll *poll, uint64_t vaddr)
{
  unsigned char before[ARCH_CODE_WINDOW];
  uint64_t target_vaddr;
  return poll->can_decode
	 && binary_code (poll->binary, vaddr - sizeof before, before,
			 sizeof before)
	 && poll->binary->arch->call_before (before, vaddr, &target_vaddr)
		!= ARCH_NO_CALL;
}

static void
vote (struct poll *poll,
      bool (*fits) (const struct poll *poll, uint64_t vaddr), uint64_t address,
      uint64_t count)
{
  bool second = fits (poll, address + poll->bases[1]);
  if (fits (poll, address + poll->bases[0]) != second)
    poll->votes[second] += count;
}

static bool
try_bin (void *context, const struct records_histogram *histogram,
	 uint32_t index, unsigned count)
{
  struct poll *poll = context;
  poll->samples += count;
  if (poll->bins++ < PROBE_LIMIT)
    vote (poll, is_instruction, histogram->low + index, count);
  return true;
}

static bool
try_arc (void *context, uint64_t from_vaddr, uint64_t to_vaddr UNUSED,
	 uint64_t count)
{
  struct poll *poll = context;
  if (poll->arcs++ < PROBE_LIMIT)
    vote (poll, follows_call, from_vaddr, count);
  return true;
}

static uint64_t
first_page (struct binary *binary)
{
  AUTO (elffile_close) struct elffile file;
  GElf_Phdr header;
  if (elffile_open (&file, binary_fd (binary)) && file.header.e_type == ET_DYN)
    for (int i = 0; gelf_getphdr (file.elf, i, &header) != NULL; i++)
      if (header.p_type == PT_LOAD)
	return header.p_vaddr & -(uint64_t) PAGE_BYTES;
  return 0;
}

uint64_t
load_base_find (const struct records_file *file, struct binary *binary)
{
  uint64_t code_vaddr = binary->segments.items[0].vaddr;
  struct poll poll = {
    .binary = binary,
    .can_decode = binary->arch != NULL && disasm_has_code (binary, code_vaddr),
    .bases = { first_page (binary), code_vaddr & -(uint64_t) PAGE_BYTES }
  };
  struct records_visitor visitor = { &poll, try_bin, try_arc, NULL };
  struct records_summary summary;
  struct failure why;
  if (poll.bases[0] == poll.bases[1]
      || !records_read (file, &visitor, &summary, &why))
    return poll.bases[0];

  bool winner = poll.votes[1] > poll.votes[0];
  if (poll.samples >= FEW_SAMPLES
      && 20 * poll.votes[!winner] >= poll.votes[winner])
    log_warning (_ ("the addresses in '%s' may count from the start of '%s' "
		    "or from that of its code, so names may be wrong; profile "
		    "again with this program"),
		 file->path, binary->path);
  return poll.bases[winner];
}
