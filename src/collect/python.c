/* Processes that run CPython, and the Python frames of their samples.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "collect/python.h"

#include "bpf/fetcher.h"
#include "collect/fetched.h"
#include "collect/jit.h"

#include "util/file.h"

#include "util/text.h"

/* Past so many binaries, those that are no interpreters are forgotten.  */
#define BINARY_LIMIT 65536

struct python
{
  /* Borrowed from the INTERPRETERS.  */
  const struct cpython *cpython;
  struct cpython_process target;
  /* The pid by which BPF knows it, or zero.  */
  uint32_t told_pid;
  /* Whether its threads have other ids in their own namespace.  */
  bool is_nested;
  /* For cpython_probe.  */
  struct map states;
  struct trampolines trampolines;
};

struct pythons *
pythons_begin (const struct access *access)
{
  struct pythons *pythons = xcalloc (1, sizeof *pythons);
  pythons->probe = (struct cpython_probe){ access, .codes = &pythons->codes };
  return pythons;
}

void
pythons_end (struct pythons *pythons)
{
  MAP_FOREACH (slot, &pythons->interpreters)
    free (map_pointer_in (slot));
  map_clear (&pythons->interpreters);
  map_clear (&pythons->others);
  cpython_codes_clear (&pythons->codes);
  trampolines_clear_names (&pythons->trampoline_names);
  free (pythons->probe.walk);
  free (pythons->frames.items);
  free (pythons);
}

/* Return the interpreter in BINARY, or NULL.  */
static const struct cpython *
interpreter_in (struct pythons *pythons, struct binary *binary)
{
  struct cpython *known
      = map_get_pointer (&pythons->interpreters, binary->key);
  struct cpython found;
  if (known != NULL || map_get (&pythons->others, binary->key) != 0)
    return known;
  if (!cpython_recognise (binary, &found))
    {
      if (pythons->others.count >= BINARY_LIMIT)
	map_clear (&pythons->others);
      *map_at (&pythons->others, binary->key) = true;
      return NULL;
    }
  known = memcpy (xmalloc (sizeof found), &found, sizeof found);
  map_put_pointer (&pythons->interpreters, binary->key, known);
  return known;
}

void
python_announce (struct collector *collector, struct process *process)
{
  struct python *python = process->python;
  uint32_t pid
      = process->bpf_pid ?: fetcher_id (collector->fetcher, process->pid);
  if (python == NULL || !python->cpython->is_known || python->told_pid == pid)
    return;
  fetcher_set_python (collector->fetcher, pid, &python->target);
  python->told_pid = pid;
}

/* Give PROCESS the interpreter CPYTHON, whose _PyRuntime is at RUNTIME.  */
static void
begin_python (struct collector *collector, struct process *process,
	      const struct cpython *cpython, uint64_t runtime)
{
  /* A process that has gone already was most likely like us.  */
  struct stat ours = { 0 };
  struct stat its;
  AUTO_FREE char *path
      = xasprintf ("/proc/%" PRIu32 "/ns/pid",
		   tracker_live_id (collector->tracker, process));
  stat ("/proc/self/ns/pid", &ours);
  if (stat (path, &its) != 0)
    its = ours;
  process->python = xmalloc (sizeof *process->python);
  *process->python
      = (struct python){ cpython,
			 { runtime, its.st_dev, its.st_ino, cpython->layout },
			 .is_nested = its.st_ino != ours.st_ino };
  python_announce (collector, process);
}

/* Set *BIAS to what has been added to the addresses of the binary of MAPPING.  */
static bool
find_bias (const struct mapping *mapping, uint64_t *bias)
{
  VECTOR_FOREACH (segment, &mapping->binary->segments)
    if (segment->offset + segment->size > mapping->offset)
      {
	*bias = mapping->start_pc - mapping->offset + segment->offset
		- segment->vaddr;
	return true;
      }
  return false;
}

void
python_map (struct collector *collector, struct process *process,
	    const struct mapping *mapping)
{
  if (!collector->options.wants_names || collector->options.max_frames == 0
      || mapping->binary->kind != BINARY_FILE)
    return;

  /* The first interpreter's symbols override those of another.  */
  const struct python *old = process->python;
  const struct cpython *cpython
      = interpreter_in (collector->pythons, mapping->binary);
  uint64_t bias;
  if (cpython == NULL || (old != NULL && old->cpython != cpython)
      || !find_bias (mapping, &bias))
    return;
  uint64_t runtime = cpython->runtime_vaddr + bias;
  if (old != NULL && old->target.runtime == runtime)
    return;
  python_finish (collector, process);
  bool is_fetched = cpython->is_known
		    && fetcher_start (collector->fetcher, FETCHER_PYTHON);
  begin_python (collector, process, cpython, runtime);
  if (is_fetched)
    fetcher_expect_python (collector->fetcher, &process->python->target);
}

void
python_fork (struct collector *collector, struct process *process,
	     struct process *parent)
{
  struct python *inherited = parent->python;
  if (inherited == NULL)
    return;
  begin_python (collector, process, inherited->cpython,
		inherited->target.runtime);
  if (parent->jit != NULL)
    trampolines_read (&inherited->trampolines,
		      &collector->pythons->trampoline_names,
		      jit_perfmap (collector, parent));
  maps_copy (&process->python->trampolines.maps, &inherited->trampolines.maps);
}

void
python_finish (struct collector *collector, struct process *process)
{
  AUTO_FREE struct python *python = process->python;
  if (python == NULL)
    return;
  fetcher_set_python (collector->fetcher, python->told_pid, NULL);
  map_clear (&python->states);
  maps_clear (&python->trampolines.maps);
  process->python = NULL;
}

uint64_t
python_probe (struct collector *collector, struct thread *thread)
{
  struct python *python = thread->process->python;
  struct cpython_probe *probe = &collector->pythons->probe;
  if (python == NULL || !python->cpython->is_known)
    return 0;
  AUTO_FREE char *status
      = python->is_nested
	    ? file_read_text ("/proc/%" PRIu32 "/status", thread->tid)
	    : NULL;
  probe->reads = 0;
  fetched_take_frames (
      &collector->fetched, thread->tid,
      cpython_probe (
	  probe, &python->target, &python->states, thread->tid,
	  (uint32_t) text_last_field (status, "\nNSpid:", thread->tid)));
  return probe->reads;
}

bool
python_trampoline_rule (const struct process *process,
			const struct frame *callee, const struct state *state,
			struct rule *rule)
{
  return process->python != NULL && callee != NULL
	 && cpython_is_eval (process->python->cpython, callee)
	 && trampolines_rule (state, rule);
}

static void
add_frame (struct pythons *pythons, uint32_t location, size_t runner)
{
  if (location != PROFILE_NONE)
    VECTOR_ADD (&pythons->frames, location, (uint32_t) runner);
}

/* Return whether we have the code of all that was FETCHED, and ask again for what we lack.  */
static bool
has_all_code (struct collector *collector, const struct fetch_frames *fetched)
{
  bool has_all = true;
  for (const struct fetch_frame *frame = fetched->frames;
       frame < fetched->frames + fetched->count; frame++)
    if (frame->key != 0
	&& !cpython_codes_have (&collector->pythons->codes, frame->key))
      {
	fetcher_forget_code (collector->fetcher, frame->key);
	has_all = false;
      }
  return has_all;
}

/* Add the frames that were fetched for EVENT, if they belong to CHAIN.  */
static bool
add_fetched (struct collector *collector, const struct python *python,
	     const struct event *event, struct callchain *chain)
{
  struct pythons *pythons = collector->pythons;
  struct cpython_join *join = &pythons->join;
  const struct fetch_frames *fetched
      = fetched_frames (&collector->fetched, event);
  if (fetched == NULL || fetched->runtime != python->target.runtime
      || chain->end == UNWIND_SKID || !has_all_code (collector, fetched))
    return false;
  join->cpython = python->cpython;
  join->fetched = fetched;
  join->frames = chain->frames + chain->kernel_count;
  join->count = chain->count - chain->kernel_count;
  join->is_whole = chain->end == UNWIND_WHOLE;
  join->stack = event->sample.stack;
  join->stack_size = event->sample.stack_size;
  if (!cpython_join (join))
    return false;
  if (chain->kernel_count + join->count != chain->count || join->is_whole)
    chain->end = join->is_whole ? UNWIND_WHOLE : UNWIND_NO_CFI;
  chain->count = chain->kernel_count + join->count;

  size_t count = 0;
  for (; count < fetched->count
	 && (pythons->frames.count <= collector->options.max_frames
	     || fetched->frames[count].key == 0);
       count++)
    if (fetched->frames[count].key != 0)
      add_frame (pythons,
		 cpython_codes_locate (&pythons->codes, collector->profile,
				       &fetched->frames[count]),
		 chain->kernel_count + join->runners[count]);
  bool is_too_deep = count < fetched->count || fetched->end == FETCH_TOO_DEEP;
  if (is_too_deep || join->lacks_callers)
    {
      chain->python_end = count < fetched->count ? UNWIND_TOO_DEEP
			  : is_too_deep		 ? UNWIND_PYTHON_LIMIT
						 : UNWIND_NO_PYTHON;
      add_frame (pythons,
		 profile_mark (collector->profile, is_too_deep
						       ? MARK_TRUNCATED
						       : MARK_UNWIND_FAILED),
		 chain->kernel_count + join->runners[count - 1]);
    }
  return true;
}

/* Take the trampolines of -X perf out of CHAIN.  Unless it HAS_FRAMES already, add the function that
   each is named after.  */
static void
replace_trampolines (struct collector *collector, struct process *process,
		     struct callchain *chain, bool has_frames)
{
  struct pythons *pythons = collector->pythons;
  struct trampolines *trampolines = &process->python->trampolines;
  for (size_t i = chain->kernel_count; i < chain->count; i++)
    {
      struct frame *frame = &chain->frames[i];
      if (frame->kind != FRAME_JIT)
	continue;
      if (maps_find (&trampolines->maps, frame->vaddr) == NULL
	  && trampolines->read_time != collector->newest_time)
	{
	  trampolines->read_time = collector->newest_time;
	  trampolines_read (trampolines, &pythons->trampoline_names,
			    jit_perfmap (collector, process));
	}
      if (maps_find (&trampolines->maps, frame->vaddr) == NULL)
	continue;
      frame->tag = FRAME_LEFT_OUT;
      if (!has_frames)
	add_frame (
	    pythons,
	    trampolines_locate (trampolines, &pythons->trampoline_names,
				collector->profile, frame->vaddr),
	    i
		- (i != 0
		   && cpython_is_eval (process->python->cpython, frame - 1)));
    }
}

static enum python_lack
lack_of (const struct collector *collector, const struct cpython *cpython,
	 const struct event *event)
{
  if (!cpython->is_known)
    return LACK_VERSION;
  if (event->type == EVENT_PROBE)
    return LACK_MOMENT;
  if (collector->sources[event->source].is_tracepoint)
    return LACK_TRACEPOINT;
  if (fetcher_is_running (collector->fetcher))
    return LACK_MOMENT;
  return cpython->minor >= 12 ? LACK_BPF_OR_JIT : LACK_BPF;
}

void
python_add_frames (struct collector *collector, struct process *process,
		   const struct event *event, struct callchain *chain)
{
  const struct python *python = process->python;
  struct pythons *pythons = collector->pythons;
  if (python == NULL)
    return;
  pythons->frames.count = 0;
  bool has_frames = add_fetched (collector, python, event, chain);
  if (process->has_jit || !maps_is_empty (&python->trampolines.maps))
    replace_trampolines (collector, process, chain, has_frames);
  chain->python = pythons->frames.items;
  chain->python_count = pythons->frames.count;

  if (has_frames ? chain->python_end != UNWIND_NO_PYTHON
		 : chain->python_count != 0
		       || !cpython_join_is_due (python->cpython, chain->frames,
						chain->count))
    return;
  chain->lack = lack_of (collector, python->cpython, event);
  if (chain->lack == LACK_VERSION)
    collector->account.unknown_python = python->cpython->minor;
}
