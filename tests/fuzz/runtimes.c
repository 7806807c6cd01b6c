/* Fuzz what is read from runtimes: CPython's memory, what BPF sends, and jitdumps.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "collect/collect.h"
#include "event/fetch.h"
#include "runtime/cpython_join.h"
#include "runtime/cpython_probe.h"
#include "runtime/cpython_versions.h"
#include "runtime/jitcode.h"
#include "store/binary.h"
#include "util/file.h"

#define TID 7
#define STACK 0x1000

int LLVMFuzzerTestOneInput (const uint8_t *data, size_t size);

/* The process, from address zero on.  */
static struct cursor memory;

static bool
read_memory (uint32_t pid UNUSED, uint64_t pc, void *bytes, size_t size)
{
  struct cursor cursor = memory;
  cursor_seek (&cursor, pc);
  const unsigned char *there = cursor_take (&cursor, size);
  if (there != NULL)
    memcpy (bytes, there, size);
  return there != NULL;
}

static const struct access fuzzed_access = { .read = read_memory };

/* Join FETCHED to native frames that the bits of CHOICE make up.  */
static void
join_frames (const struct cpython *cpython, const struct fetch_frames *fetched,
	     uint64_t choice)
{
  static struct cpython_join join;
  struct binary binaries[] = { { .key = 1, .path = (char *) "python" },
			       { .key = 2, .path = (char *) "_greenlet.so" } };
  struct frame frames[12];
  size_t count = 1 + choice % COUNT_OF (frames);
  for (size_t i = 0; i < count; i++)
    {
      unsigned bits = choice >> (8 + 4 * i) & 15;
      frames[i] = (struct frame){ &binaries[bits == 15], bits & 1,
				  .sp = bits == 14 ? 0 : 64 * (i + 1),
				  .method = bits >> 1 == 6 ? FRAME_PAST_GAP
							   : FRAME_BY_RULE };
    }
  join = (struct cpython_join){ cpython,
				fetched,
				frames,
				count,
				choice >> 7 & 1,
				memory.data,
				.stack_size = memory.size };
  if (!cpython_join (&join))
    return;
  for (size_t i = 0; i < fetched->count; i++)
    if (join.runners[i] > join.count
	|| (i != 0 && join.runners[i] < join.runners[i - 1]))
      abort ();
}

static void
fuzz_memory (struct profile *profile, struct cursor input)
{
  uint64_t words[CPYTHON_DEBUG_WORDS] = { 0 };
  struct cpython cpython = { 1, CPYTHON_OLDEST + cursor_u8 (&input) % 6,
			     .eval = { { 1, 1 } }, .eval_count = 1 };
  uint64_t choice = cursor_u64 (&input);
  memory = cursor_over (input.data + input.at, cursor_left (&input), false);
  read_memory (TID, 0, words, sizeof words);
  struct cpython_process process = { 0 };
  if (!cpython_versions_layout (cpython.minor, words, &process.layout))
    return;

  AUTO (cpython_codes_clear) struct cpython_codes codes = { 0 };
  AUTO (map_clear) struct map states = { 0 };
  struct cpython_probe probe = { &fuzzed_access, .codes = &codes };
  const struct fetch_frames *fetched
      = (const void *) cpython_probe (&probe, &process, &states, TID, TID)
	    .data;
  for (size_t i = 0; fetched != NULL && i < fetched->count; i++)
    if (cpython_codes_have (&codes, fetched->frames[i].key))
      cpython_codes_locate (&codes, profile, &fetched->frames[i]);
  if (fetched != NULL)
    join_frames (&cpython, fetched, choice);
  free (probe.walk);
}

/* Each record has a size, and that of a page is made up with zeros.  Size zero is a sample.  */
static void
fuzz_fetches (struct profile *profile, struct cursor input)
{
  struct binaries *binaries = binaries_begin (&fuzzed_access);
  struct collector *collector = collect_begin (
      &(struct collect_options){
	  .max_frames = 16, .stack_limit = 65536, .wants_names = true },
      profile, binaries);
  struct event_sink sink = collect_sink (collector);
  memory = input;
  sink.take (sink.context,
	     &(struct event){ EVENT_MAP, TID, TID, .time = 1,
			      .map = { .size = STACK, .path = "//anon" } });
  while (cursor_left (&input) != 0)
    {
      unsigned char record[sizeof (struct fetch_page)] = { 0 };
      size_t size = cursor_u8 (&input);
      for (size_t i = 0; i < size; i++)
	record[i] = cursor_u8 (&input);
      struct event event
	  = { EVENT_FETCH, TID, TID, .time = 1,
	      .fetch
	      = { record, record[0] == FETCH_PAGE ? sizeof record : size } };
      if (size == 0)
	event
	    = (struct event){ EVENT_SAMPLE, TID, TID, .time = 1,
			      .sample = { .has_user_side = true,
					  .arch = &arch_x86_64,
					  .sp = cursor_u32 (&input),
					  .stack = record,
					  .stack_size = cursor_u8 (&input) } };
      sink.take (sink.context, &event);
    }
  collect_end (collector);
  binaries_end (binaries);
}

/* Samples come first, so that all of the file is late for them.  */
static void
fuzz_jitdump (struct profile *profile, struct cursor input)
{
  uint32_t task = profile_task (profile, &(struct task){ .pid = TID });
  struct jitcode code
      = { profile, profile_object (profile, OBJECT_JIT, "[jit]", NULL, 0),
	  .dump = jitdump_begin (
	      file_from_memory (input.data + input.at, cursor_left (&input)),
	      "jit-1.dump") };
  for (uint64_t time = 1; time <= 64; time++)
    {
      bool is_folded;
      uint32_t locations[] = { jitcode_locate (&code, time % 8 * 4, time),
			       jitcode_locate (&code, 16, time) };
      struct total total
	  = { task, profile_stack (profile, task, locations, 2, &is_folded),
	      .figure = { 1, 1 } };
      profile_add_total (profile, total);
      jitcode_count (&code, &total, time);
    }
  jitdump_refresh (code.dump);
  jitcode_catch_up (&code, UINT64_MAX);
  jitcode_name (&code, profile);

  struct row row;
  uint32_t load = jitcode_load_at (&code, 16);
  if (load != PROFILE_NONE)
    jitdump_row (code.dump, jitdump_load (code.dump, load), &arch_x86_64, 16,
		 &row);
  VECTOR_FOREACH (total, &profile->totals)
    if (total->figure.samples > 64)
      abort ();
  if (profile->metric->samples != 64)
    abort ();
  jitcode_clear (&code);
}

/* The first byte chooses.  */
int
LLVMFuzzerTestOneInput (const uint8_t *data, size_t size)
{
  static void (*const parts[]) (struct profile *, struct cursor)
      = { fuzz_memory, fuzz_fetches, fuzz_jitdump };
  struct cursor input = cursor_over (data, size, false);
  struct profile *profile = profile_begin ();
  profile_add_metric (profile, &(struct metric){ .name = "cycles" });
  unsigned choice = cursor_u8 (&input);
  parts[choice % COUNT_OF (parts)](profile, input);
  profile_end (profile);
  return 0;
}
