/* What the gmon files of elfutils' eu-stackprof count, and from which address.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "format/gmon/elfutils.h"

#include "arch/arch.h"
#include "profile/metric.h"
#include "store/disasm.h"
#include "store/symbols.h"
#include "util/clock.h"
#include "util/log.h"

/* The kernel's usual limit on a frequency, and a usual period for a clock.  */
#define LOWEST_PERIOD 100000

#define NAME_LIMIT 60

/* Put the name in SPEC, such as perf::PAGE-FAULTS:u, at NAME in our spelling.  */
static void
simplify (const char *spec, char *name, size_t room)
{
  const char *colons = strstr (spec, "::");
  if (colons != NULL)
    spec = colons + 2;
  if (strncasecmp (spec, "PERF_COUNT_SW_", 14) == 0
      || strncasecmp (spec, "PERF_COUNT_HW_", 14) == 0)
    spec += 14;
  size_t i = 0;
  for (; spec[i] != '\0' && spec[i] != ':' && i + 1 < room; i++)
    name[i] = (char) (spec[i] == '_'			 ? '-'
		      : spec[i] >= 'A' && spec[i] <= 'Z' ? spec[i] - 'A' + 'a'
							 : spec[i]);
  name[i] = '\0';
}

static bool
has_period (const char *spec)
{
  const char *at = spec != NULL ? strcasestr (spec, ":period=") : NULL;
  return at != NULL && strtoull (at + strlen (":period="), NULL, 0) != 0;
}

bool
elfutils_read_metric (const struct records_histogram *first,
		      struct metric *metric, struct intern *strings)
{
  if (first->bins == 0 || first->high - first->low != first->bins
      || strcmp (first->dimension, "seconds") == 0)
    return false;

  /* A dimension may have lost its last letter.  */
  char name[NAME_LIMIT + sizeof METRIC_SAMPLES_SUFFIX];
  simplify (metric->given ?: first->dimension, name, NAME_LIMIT);
  bool is_time = strcmp (name, "ticks") == 0 || strcmp (name, "cpu-clock") == 0
		 || startswith (name, "task-cloc");
  /* libpfm4's reading cannot tell: it has the rate as both a period and a frequency.  */
  bool is_period = metric->given != NULL
		       ? has_period (metric->given)
		       : is_time && first->rate >= LOWEST_PERIOD;
  metric->period = is_period ? first->rate
		   : is_time ? clock_reciprocal (first->rate)
			     : 1;
  metric->gmon_unit = 1;

  /* At a frequency, the file does not say how many events a sample stood for.  */
  if (!is_period)
    stpcpy (strchr (name, '\0'), METRIC_SAMPLES_SUFFIX);
  metric->name = is_time ? "cpu-clock" : intern_string (strings, name);
  metric_set_unit (metric, is_time, metric->unit_name, strings);
  return true;
}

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
elfutils_load_base (const struct records_file *file, struct binary *binary)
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
