/* Compare both our unwinders with a plain libdwfl for each process.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

/* Usage: oracle COMMAND [ARGUMENT...]

   The oracle shares none of our address translation, file handling or rules.  */

#include <dwarf.h>
#include <elfutils/libdwfl.h>
#include <inttypes.h>
#include <stdio.h>
#include <sys/auxv.h>

#include "tools/recording.h"
#include "unwind/unwind.h"
#include "util/file.h"

#define UNUSED __attribute__ ((unused))
#define LIMIT 4096

struct ours
{
  struct binaries *binaries;
  struct tracker *tracker;
  struct unwinder *unwinder;
  struct frame frames[LIMIT];
  size_t count;
  enum unwind_end end;
};

static struct ours cached;
static struct ours uncached;
static struct map handles;
static const struct event_sample *sample;
static uint64_t pcs[LIMIT];
static size_t pc_count;
static size_t samples, frames, differing, partial;
static size_t probed_whole, probed_wrong;

static uint64_t
sampled_register (unsigned index)
{
  uint64_t value;
  memcpy (&value, sample->registers + (size_t) 8 * index, 8);
  return value;
}

static Dwarf_Frame *
frame_at (Dwfl *dwfl, uint64_t pc)
{
  Dwarf_Addr bias;
  Dwarf_Frame *frame;
  Dwarf_CFI *cfi = dwfl_module_eh_cfi (dwfl_addrmodule (dwfl, pc), &bias);
  return cfi != NULL && dwarf_cfi_addrframe (cfi, pc - bias, &frame) == 0
	     ? frame
	     : NULL;
}

/* The kernel copies nothing below sp.  A slot there has been popped, so what it
   held is in its register.  */
static bool
read_popped (Dwfl *dwfl, uint64_t address, Dwarf_Word *value)
{
  const uint8_t *index = sample->arch->perf_index;
  Dwarf_Frame *frame = frame_at (dwfl, sample->pc);
  Dwarf_Op room[3];
  Dwarf_Op *ops;
  size_t count;
  bool found = false;
  if (frame != NULL && dwarf_frame_cfa (frame, &ops, &count) == 0
      && count == 1)
    {
      uint64_t cfa = sampled_register (index[ops[0].number]) + ops[0].number2;
      for (unsigned number = 0;
	   !found && number < sample->arch->register_count; number++)
	{
	  found
	      = dwarf_frame_register (frame, (int) number, room, &ops, &count)
		    == 0
		&& count == 2 && ops[1].atom == DW_OP_plus_uconst
		&& cfa + ops[1].number == address;
	  *value = sampled_register (index[number]);
	}
    }
  free (frame);
  return found;
}

static bool
read_memory (Dwfl *dwfl, Dwarf_Addr address, Dwarf_Word *value,
	     void *argument UNUSED)
{
  uint64_t sp = sampled_register (sample->arch->perf_index[sample->arch->sp]);
  if (address < sp)
    return read_popped (dwfl, address, value);
  if (address - sp + 8 > sample->stack_size)
    return false;
  memcpy (value, sample->stack + (address - sp), 8);
  return true;
}

static bool
set_registers (Dwfl_Thread *thread, void *argument UNUSED)
{
  const struct arch *arch = sample->arch;
  Dwarf_Word values[ARCH_REGISTERS + 1];
  for (unsigned i = 0; i < arch->register_count; i++)
    values[i] = sampled_register (arch->perf_index[i]);
  values[arch->register_count] = sample->pc;
  dwfl_thread_state_register_pc (thread, sample->pc);
  return dwfl_thread_state_registers (
      thread, 0, arch->register_count + !arch->has_link_register, values);
}

static pid_t
next_thread (Dwfl *dwfl UNUSED, void *argument UNUSED, void **thread UNUSED)
{
  return 1;
}

static int
take_frame (Dwfl_Frame *frame, void *argument UNUSED)
{
  dwfl_frame_pc (frame, &pcs[pc_count++], NULL);
  return pc_count < LIMIT ? DWARF_CB_OK : DWARF_CB_ABORT;
}

static void
oracle_apply (const struct event *event)
{
  static const Dwfl_Callbacks callbacks
      = { .find_debuginfo = dwfl_build_id_find_debuginfo };
  Dwfl *dwfl = map_get_pointer (&handles, event->pid);
  if (event->type == EVENT_NAME && event->name.is_exec)
    {
      dwfl_end (dwfl);
      map_put_pointer (&handles, event->pid, dwfl_begin (&callbacks));
    }
  else if (event->type == EVENT_MAP && dwfl != NULL)
    {
      const struct event_map *map = &event->map;
      int fd = strcmp (map->path, "[vdso]") == 0 ? file_from_memory (
		   (void *) getauxval (AT_SYSINFO_EHDR), map->size)
						 : -1;
      dwfl_report_begin_add (dwfl);
      dwfl_report_elf (dwfl, map->path, map->path, fd,
		       map->start_pc - map->offset, false);
      dwfl_report_end (dwfl, NULL, NULL);
    }
}

/* Return whether libdwfl is no authority on what called the frame at PC: without
   CFI it guesses, and version 0.188 forgets that calls preserve %rbx.  */
static bool
is_beyond_oracle (Dwfl *dwfl, uint64_t pc)
{
  Dwarf_Frame *frame = frame_at (dwfl, pc);
  Dwarf_Op *ops;
  size_t count;
  bool is_beyond = frame == NULL
		   || (dwarf_frame_cfa (frame, &ops, &count) == 0 && count == 1
		       && ops[0].number == 3);
  free (frame);
  return is_beyond;
}

static size_t
common_length (const struct ours *ours)
{
  size_t length = 0;
  while (length < ours->count && length < pc_count
	 && ours->frames[length].pc == pcs[length])
    length++;
  return length;
}

static void
compare (Dwfl *dwfl)
{
  static const Dwfl_Thread_Callbacks callbacks
      = { .next_thread = next_thread,
	  .memory_read = read_memory,
	  .set_initial_registers = set_registers };
  if (dwfl_pid (dwfl) < 0)
    dwfl_attach_state (dwfl, NULL, 1, &callbacks, NULL);
  pc_count = 0;
  dwfl_getthread_frames (dwfl, 1, take_frame, NULL);

  size_t length = common_length (&cached);
  bool agree = cached.count == uncached.count && cached.end == uncached.end;
  for (size_t i = 0; agree && i < cached.count; i++)
    agree = cached.frames[i].pc == uncached.frames[i].pc
	    && cached.frames[i].sp == uncached.frames[i].sp;

  samples++;
  frames += cached.count;
  if (agree && length == cached.count && length == pc_count)
    return;
  if (agree && length != 0
      && is_beyond_oracle (dwfl, pcs[length - 1] - (length > 1)))
    partial++;
  else if (differing++ < 10)
    printf ("pc %" PRIx64 ": %zu cached frames, %zu by libdwfl steps, %zu by "
	    "the oracle; %zu in common\n",
	    sample->pc, cached.count, uncached.count, pc_count, length);
}

static void
feed (struct ours *ours, const struct event *event)
{
  if (event->type != EVENT_SAMPLE)
    tracker_apply (ours->tracker, event);
  else
    ours->count = unwind_sample (
	ours->unwinder, tracker_thread (ours->tracker, event)->process, event,
	ours->frames, LIMIT, &ours->end);
}

/* With only the pc and sp, as a probe has them, frames may be missing but not wrong.  */
static void
compare_probe (const struct event *event)
{
  static struct frame found[LIMIT];
  struct event probe = *event;
  enum unwind_end end;
  probe.sample.sp = cached.frames[0].sp;
  probe.sample.registers = NULL;
  size_t count = unwind_sample (
      cached.unwinder, tracker_thread (cached.tracker, event)->process, &probe,
      found, LIMIT, &end);
  bool agree = count <= cached.count
	       && (end != UNWIND_WHOLE || count == cached.count);
  for (size_t i = 0; agree && i < count; i++)
    agree = found[i].pc == cached.frames[i].pc;
  probed_whole += end == UNWIND_WHOLE;
  if (!agree && probed_wrong++ < 10)
    printf ("pc %" PRIx64 " at %" PRIx64
	    " in %s: %zu frames by a probe, not %zu\n",
	    event->sample.pc, found[0].vaddr, found[0].binary->path, count,
	    cached.count);
}

static void
take (void *context UNUSED, const struct event *event)
{
  feed (&cached, event);
  feed (&uncached, event);
  oracle_apply (event);
  Dwfl *dwfl = map_get_pointer (&handles, event->pid);
  sample = &event->sample;
  if (event->type == EVENT_SAMPLE && dwfl != NULL)
    compare (dwfl);
  if (event->type == EVENT_SAMPLE && cached.end == UNWIND_WHOLE)
    compare_probe (event);
}

static void
begin (struct ours *ours, bool always_libdwfl)
{
  ours->binaries = binaries_begin (&access_live);
  ours->tracker
      = tracker_begin (ours->binaries, (struct tracker_observer){ 0 });
  ours->unwinder = unwind_begin (ours->tracker, always_libdwfl);
}

int
main (int argc UNUSED, char **argv)
{
  struct recording recording;
  recording_make (&recording, argv + 1);
  begin (&cached, false);
  begin (&uncached, true);
  recording_replay (&recording, &(struct event_sink){ take, .context = NULL });
  recording_free (&recording);
  printf ("samples %zu\nframes %zu\ndiffering %zu\npartial %zu\n", samples,
	  frames, differing, partial);
  printf ("probed_whole %zu\nprobed_wrong %zu\n", probed_whole, probed_wrong);
  return differing + probed_wrong != 0;
}
