/* Fuzz the unwinder and the symbol tables with an ELF file.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "store/symbols.h"
#include "unwind/unwind.h"
#include "util/file.h"

#define WORDS 128
#define FRAMES 32
#define STACK_START 0x7000000

int LLVMFuzzerTestOneInput (const uint8_t *data, size_t size);

static uint64_t
next_random (uint64_t *state)
{
  *state = *state * 6364136223846793005U + 1442695040888963407U;
  return *state >> 33;
}

/* Registers and stack are full of addresses in the code and on the stack.  */
static void
unwind_once (struct unwinder *unwinder, struct process *process,
	     struct binary *binary, uint64_t *random)
{
  const struct segment *code = &binary->segments.items[0];
  const struct arch *arch = binary->arch;
  uint64_t words[2][WORDS];
  for (size_t i = 0; i < (size_t) 2 * WORDS; i++)
    words[i % 2][i / 2]
	= next_random (random) % 3 != 0
	      ? code->offset + next_random (random) % code->size
	      : STACK_START + 8 * (next_random (random) % WORDS);
  words[0][arch->perf_index[arch->sp]] = STACK_START;

  struct event event = { .sample = { .arch = arch,
				     .registers = (unsigned char *) words[0],
				     .stack = (unsigned char *) words[1],
				     .stack_size = sizeof words[1] } };
  event.sample.user_chain = (unsigned char *) words[1];
  event.sample.user_chain_count = next_random (random) % WORDS;
  event.sample.interrupted_pc = words[0][arch->perf_pc_index];
  struct frame frames[FRAMES];
  enum unwind_end end;
  size_t count
      = unwind_sample (unwinder, process, &event, frames, FRAMES, &end);
  for (size_t i = 0; i < count; i++)
    if (frames[i].kind == FRAME_FILE)
      {
	struct symbol_name name;
	symbols_name (binary, frames[i].vaddr, &name);
	symbols_name_free (&name);
      }
}

int
LLVMFuzzerTestOneInput (const uint8_t *data, size_t size)
{
  struct binaries *binaries = binaries_begin (&access_live);
  binaries->debug_path = "";
  struct binary *binary = binaries_add (
      binaries, file_from_memory (data, size), "/absent/input");
  if (binary != NULL && binary->arch != NULL)
    {
      struct tracker *tracker
	  = tracker_begin (binaries, (struct tracker_observer){ 0 });
      struct unwinder *unwinder
	  = unwind_begin (tracker, data[size - 1] % 2 != 0);
      struct process *process
	  = tracker_thread (tracker, &(struct event){ .pid = 1, .tid = 1 })
		->process;
      maps_insert (&process->maps, &(struct mapping){ .end_pc = STACK_START,
						      .binary = binary });
      uint64_t random = data[size - 2];
      for (int i = 0; i < 24; i++)
	unwind_once (unwinder, process, binary, &random);
      unwind_end (unwinder);
      tracker_end (tracker);
    }
  binaries_end (binaries);
  return 0;
}
