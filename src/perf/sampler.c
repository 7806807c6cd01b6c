/* The perf events of a run, and their rings.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "perf/sampler.h"

#include <sys/ioctl.h>
#include <sys/mman.h>

#include "event/abi.h"
#include "event/order.h"
#include "perf/attr.h"
#include "perf/explain.h"
#include "util/alloc.h"
#include "util/file.h"

/* What a sample takes besides its stack; and the longest other record, which
   is a mapping with a path.  */
#define SAMPLE_OVERHEAD 384
#define CHAIN_OVERHEAD 1024
#define OTHER_RECORD_LIMIT 4200

/* The least and the most memory that one ring gets, and the most of all
   together.  */
#define RING_FLOOR ((size_t) 512 << 10)
#define RING_LIMIT ((size_t) 64 << 20)
#define TOTAL_LIMIT ((size_t) 512 << 20)

/* For an event with a fixed period, whose rate is not known.  */
#define BURST_RING_SIZE ((size_t) 16 << 20)

/* A tracepoint can fill a ring within milliseconds, so we are woken when one part in so many
   is used.  */
#define BURST_PARTS 16

/* Threads born later inherit their events, so new ones that go on appearing
   need no more than a few looks.  */
#define ATTACH_ROUNDS 8

/* Descriptors for all else that a run needs.  */
#define SPARE_DESCRIPTORS 64

#define PAGE_BYTES ((size_t) getpagesize ())

/* Open the first event of SOURCE, and keep there what the kernel could agree to.  */
static int
negotiate (const struct sampler *sampler, struct sampler_source *source,
	   pid_t tid, int cpu)
{
  struct perf_event_attr filtered = source->attr;
  do
    {
      struct perf_event_attr attr = filtered;
      do
	{
	  int fd = attr_open (&attr, tid, cpu, sampler->cgroup);
	  if (fd >= 0 || errno == ENOENT)
	    source->attr = attr;
	  if (fd >= 0 || errno != EINVAL)
	    return fd;
	}
      while (attr_drop_feature (&attr));
    }
  while (attr_drop_filter (&filtered));
  return -1;
}

/* On a hybrid processor a generic event means that of the big cores, unless it
   names another PMU.  */
static int
open_on_own_pmu (struct sampler *sampler, struct perf_event_attr attr,
		 pid_t tid, uint32_t cpu)
{
  if (attr.type != PERF_TYPE_HARDWARE && attr.type != PERF_TYPE_HW_CACHE)
    return -1;
  if (sampler->pmus.count == 0)
    procfs_core_pmus (&sampler->pmus);
  uint64_t type = map_get (&sampler->pmus, cpu);
  attr.config |= type << ABI_PMU_TYPE_SHIFT;
  return type != 0 ? attr_open (&attr, tid, (int) cpu, sampler->cgroup) : -1;
}

/* A program on a tracepoint would run for every task, and not just for ours.  */
static bool
attach (const struct sampler *sampler, struct sampler_event *event)
{
  if (sampler->programs == NULL || event->has_program || event->is_side_band
      || event->source >= sampler->source_count)
    return true;
  const struct sampler_source *source = &sampler->sources[event->source];
  if (source->attr.type == PERF_TYPE_TRACEPOINT)
    return true;
  event->has_program = ioctl (event->fd, PERF_EVENT_IOC_SET_BPF,
			      sampler->programs[source->is_of_switches])
		       == 0;
  return event->has_program;
}

/* Keep EVENT, which has ATTR, and have its records known as those of source INDEX.  */
static void
keep_event (struct sampler *sampler, struct sampler_event event,
	    const struct perf_event_attr *attr, uint32_t index)
{
  uint64_t id;
  VECTOR_PUSH (&sampler->events, event);
  if ((attr->sample_type & PERF_SAMPLE_IDENTIFIER) != 0
      && ioctl (event.fd, PERF_EVENT_IOC_ID, &id) == 0)
    *map_at (&sampler->ids, id)
	= map_pair (index, (uint32_t) attr->sample_type);
}

/* Open the event of source INDEX on TID and CPU.  Return it, or -1 with errno set.  */
static int
add_event (struct sampler *sampler, uint32_t index, pid_t tid, uint32_t cpu)
{
  struct sampler_source *source = &sampler->sources[index];
  struct sampler_event event
      = { .fd
	  = source->is_settled
		? attr_open (&source->attr, tid, (int) cpu, sampler->cgroup)
		: negotiate (sampler, source, tid, (int) cpu),
	  .source = index };
  if (event.fd < 0 && errno == ENOENT
      && source->attr.type != PERF_TYPE_SOFTWARE
      && (event.fd = open_on_own_pmu (sampler, source->attr, tid, cpu)) < 0)
    {
      /* Tasks fork and map files on this CPU too.  */
      struct perf_event_attr attr = attr_side_band (&source->attr);
      event.fd = attr_open (&attr, tid, (int) cpu, sampler->cgroup);
      event.is_side_band = true;
    }
  if (event.fd < 0)
    return -1;
  if (event.is_side_band)
    *map_at (&source->lacking_cpus, cpu) = 1;
  else
    source->is_settled = true;
  /* A failure is told of by sampler_attach, if the program is ever needed.  */
  attach (sampler, &event);
  keep_event (sampler, event, &source->attr, index);
  return event.fd;
}

static int
add_dummy (struct sampler *sampler, pid_t tid, int cpu)
{
  struct perf_event_attr attr = attr_dummy ();
  attr.wakeup_watermark = sampler->sources[0].attr.wakeup_watermark;
  int fd = attr_open (&attr, tid, cpu, -1);
  if (fd >= 0)
    VECTOR_PUSH (&sampler->dummies, fd);
  return fd;
}

static size_t
sample_size (const struct perf_event_attr *attr)
{
  return attr->sample_stack_user + SAMPLE_OVERHEAD
	 + ((attr->sample_type & PERF_SAMPLE_CALLCHAIN) != 0 ? CHAIN_OVERHEAD
							     : 0);
}

static size_t
largest_sample (const struct sampler *sampler)
{
  size_t size = 0;
  for (size_t i = 0; i < sampler->source_count; i++)
    size = MAX (size, sample_size (&sampler->sources[i].attr));
  return size;
}

static bool
has_tracepoint (const struct sampler *sampler)
{
  for (size_t i = 0; i < sampler->source_count; i++)
    if (sampler->sources[i].attr.type == PERF_TYPE_TRACEPOINT)
      return true;
  return false;
}

/* Return the bytes that a ring should hold: a quarter of a second, if the rates
   are known.  */
static uint64_t
ample_size (const struct sampler *sampler,
	    const struct sampler_request *request)
{
  uint64_t size = has_tracepoint (sampler) ? RING_LIMIT : 0;
  for (size_t i = 0; i < sampler->source_count - request->has_switch_stacks;
       i++)
    size += spec_rate (request->specs[i]) != 0
		? spec_rate (request->specs[i])
		      * sample_size (&sampler->sources[i].attr) / 4
		: BURST_RING_SIZE;
  return size;
}

static size_t
ring_count (const struct sampler *sampler,
	    const struct sampler_request *request)
{
  return sampler->cpus.count * (request->has_switch_stacks ? 2 : 1);
}

/* Return an ample size, if the limits allow.  */
static size_t
wanted_ring_size (const struct sampler *sampler,
		  const struct sampler_request *request)
{
  uint64_t bytes = MAX (ample_size (sampler, request), RING_FLOOR);
  if (request->may_fetch)
    bytes = MAX (bytes, (uint64_t) 2 * request->stack_limit);
  uint64_t memory = (uint64_t) sysconf (_SC_PHYS_PAGES) * PAGE_BYTES;
  uint64_t share
      = MIN (memory / 16, TOTAL_LIMIT) / ring_count (sampler, request);
  size_t size = PAGE_BYTES;
  while (size < 4 * largest_sample (sampler)
	 || (size < bytes && 2 * size <= MIN (share, RING_LIMIT)))
    size *= 2;
  return size;
}

static void
close_all (struct sampler *sampler)
{
  VECTOR_FOREACH (ring, &sampler->rings)
    munmap (*ring, PAGE_BYTES + sampler->ring_size);
  VECTOR_FOREACH (event, &sampler->events)
    file_close (event->fd);
  VECTOR_FOREACH (dummy, &sampler->dummies)
    file_close (*dummy);
  sampler->rings.count = sampler->polls.count = sampler->events.count
      = sampler->dummies.count = 0;
  map_clear (&sampler->ids);
}

/* Return the source that writes to the rings from FIRST_RING on, and owns them unless they
   are those of running processes.  */
static uint32_t
owner_of (const struct sampler *sampler, size_t first_ring)
{
  return first_ring == 0 ? 0 : (uint32_t) sampler->source_count - 1;
}

static size_t
first_ring_of (const struct sampler *sampler,
	       const struct sampler_request *request, uint32_t source)
{
  return request->has_switch_stacks && source == sampler->source_count - 1
	     ? sampler->cpus.count
	     : 0;
}

/* Fail because of errno, in opening SOURCE on PID, which has so many THREADS, with so many events
   of others BEFORE it.  */
static bool
refuse (const struct sampler *sampler, const struct sampler_request *request,
	uint32_t source, uint32_t pid, size_t before, size_t threads,
	struct failure *why)
{
  size_t descriptors
      = before
	+ threads * (sampler->source_count + request->starts_off)
	      * sampler->cpus.count
	+ SPARE_DESCRIPTORS
	+ (request->scope == SCOPE_PROCESSES ? ring_count (sampler, request)
					     : 0);
  return explain_open (request, request->specs[source], pid, descriptors,
		       errno, why);
}

/* Make the rings of each CPU.  The rings of running processes belong to events
   on ourselves, since any of their threads may end.  Stop short, without
   failing, where locked memory runs out.  */
static bool
open_rings (struct sampler *sampler, const struct sampler_request *request,
	    struct failure *why)
{
  uint32_t pid = request->scope == SCOPE_CPUS ? 0 : request->pids[0];

  /* A ring that is smaller than we would like wakes us sooner.  */
  size_t parts = has_tracepoint (sampler) ? BURST_PARTS
		 : sampler->ring_size >= ample_size (sampler, request) ? 2
								       : 4;
  for (size_t i = 0; i < sampler->source_count; i++)
    sampler->sources[i].attr.wakeup_watermark
	= (uint32_t) (sampler->ring_size / parts);
  for (size_t i; (i = sampler->rings.count) < ring_count (sampler, request);)
    {
      uint32_t cpu = sampler->cpus.items[i % sampler->cpus.count];
      uint32_t source = owner_of (sampler, i - i % sampler->cpus.count);
      int fd = request->scope == SCOPE_PROCESSES
		   ? add_dummy (sampler, 0, (int) cpu)
		   : add_event (sampler, source, pid != 0 ? (pid_t) pid : -1,
				cpu);
      if (fd < 0 && errno == ENODEV && source == 0 && sampler->cpus.count > 1)
	{
	  /* It has just gone offline.  */
	  sampler->cpus.items[i] = sampler->cpus.items[--sampler->cpus.count];
	  continue;
	}
      if (fd < 0)
	return refuse (sampler, request, source, pid, 0, 1, why);

      void *ring = mmap (NULL, PAGE_BYTES + sampler->ring_size,
			 PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
      if (ring == MAP_FAILED)
	break;
      VECTOR_PUSH (&sampler->rings, ring);
      VECTOR_ADD (&sampler->polls, .fd = fd, .events = POLLIN);
    }
  return true;
}

static bool
add_trackers (struct sampler *sampler, const struct sampler_request *request,
	      pid_t tid)
{
  struct perf_event_attr attr
      = attr_tracker (request, &sampler->sources[0].attr);
  for (size_t i = 0; i < sampler->cpus.count; i++)
    {
      int fd = attr_open (&attr, tid, (int) sampler->cpus.items[i],
			  sampler->cgroup);
      if (fd < 0)
	return false;
      keep_event (sampler,
		  (struct sampler_event){ fd, .source = SAMPLER_TRACKER },
		  &attr, 0);
      if (ioctl (fd, PERF_EVENT_IOC_SET_OUTPUT, sampler->polls.items[i].fd)
	  != 0)
	return false;
    }
  return true;
}

/* Sample thread TID, or for -1 all, on every CPU, with each source that has no ring of its
   own for that.  On failure, set errno and leave the source in *SOURCE.  */
static bool
attach_thread (struct sampler *sampler, const struct sampler_request *request,
	       pid_t tid, uint32_t *source)
{
  for (*source = 0; *source < sampler->source_count; ++*source)
    {
      size_t first = first_ring_of (sampler, request, *source);
      if (request->scope != SCOPE_PROCESSES
	  && *source == owner_of (sampler, first))
	continue;
      for (size_t i = 0; i < sampler->cpus.count; i++)
	{
	  int fd = add_event (sampler, *source, tid, sampler->cpus.items[i]);
	  if (fd < 0
	      || ioctl (fd, PERF_EVENT_IOC_SET_OUTPUT,
			sampler->polls.items[first + i].fd)
		     != 0)
	    return false;
	}
    }
  *source = 0;
  return !request->starts_off || add_trackers (sampler, request, tid);
}

int
sampler_add_process (struct sampler *sampler,
		     const struct sampler_request *request, uint32_t pid,
		     struct failure *why)
{
  AUTO (map_clear) struct map seen = { 0 };
  AUTO_FREE struct id_list threads = { 0 };
  size_t before = sampler->events.count;
  uint32_t source = 0;
  int error = 0;
  bool found_new = true;
  for (int round = 0; error == 0 && found_new && round < ATTACH_ROUNDS;
       round++)
    {
      found_new = false;
      threads.count = 0;
      procfs_list (pid, &threads);
      for (size_t i = 0; error == 0 && i < threads.count; i++)
	if ((*map_at (&seen, threads.items[i]))++ == 0)
	  {
	    found_new = true;
	    if (!attach_thread (sampler, request, (pid_t) threads.items[i],
				&source)
		&& errno != ESRCH)
	      error = errno;
	  }
    }
  if (error == 0 && sampler->events.count == before)
    {
      source = 0;
      error = ESRCH;
    }
  errno = error;
  if (error != 0)
    refuse (sampler, request, source, pid, before, threads.count, why);
  return error;
}

static bool
open_all (struct sampler *sampler, const struct sampler_request *request,
	  struct failure *why)
{
  sampler->ring_size = wanted_ring_size (sampler, request);
  for (;;)
    {
      if (!open_rings (sampler, request, why))
	return false;
      if (sampler->rings.count == ring_count (sampler, request))
	break;
      close_all (sampler);
      sampler->ring_size /= 2;
      sampler->was_shrunk = true;
      if (sampler->ring_size < 3 * largest_sample (sampler)
	  || sampler->ring_size < 2 * PAGE_BYTES)
	return fail (
	    why, 0,
	    _ ("too little locked memory for the sample buffers; raise "
	       "'ulimit -l' or the sysctl kernel.perf_event_mlock_kb, stop "
	       "other profilers, or lower --stack-size"));
    }

  for (size_t i = 0;
       request->scope == SCOPE_PROCESSES && i < request->pid_count; i++)
    if (sampler_add_process (sampler, request, request->pids[i], why) != 0)
      return false;
  uint32_t pid = request->scope == SCOPE_COMMAND ? request->pids[0] : 0;
  uint32_t source;
  if (request->scope != SCOPE_PROCESSES
      && !attach_thread (sampler, request, pid != 0 ? (pid_t) pid : -1,
			 &source))
    return refuse (sampler, request, source, pid, 0, 1, why);
  for (source = 0; source < sampler->source_count; source++)
    if (!sampler->sources[source].is_settled)
      return explain_open (request, request->specs[source], 0, 0, ENOENT, why);

  /* These are never multiplexed, so they run until their CPU goes offline.  */
  for (size_t i = 0; request->scope == SCOPE_CPUS && i < sampler->cpus.count;
       i++)
    add_dummy (sampler, -1, (int) sampler->cpus.items[i]);
  return true;
}

struct sampler *
sampler_begin (const struct sampler_request *request, struct failure *why)
{
  /* A task may move to a CPU that comes online later.  */
  struct sampler *sampler = xcalloc (1, sizeof *sampler);
  procfs_cpus (request->scope == SCOPE_CPUS ? "online" : "present",
	       &sampler->cpus);
  sampler->cgroup = request->cgroup;
  sampler->source_count = request->spec_count;
  sampler->programs = request->programs;
  for (size_t i = 0; i < request->spec_count; i++)
    attr_make (request, i, &sampler->sources[i].attr);
  sampler->sources[request->spec_count - 1].is_of_switches
      = request->has_switch_stacks;
  if (!open_all (sampler, request, why))
    {
      sampler_end (sampler);
      return NULL;
    }

  size_t record_limit = MAX (largest_sample (sampler), OTHER_RECORD_LIMIT);
  struct decode_layout layout = attr_layout (&sampler->sources[0].attr);
  layout.sources
      = sampler->source_count > 1 || request->may_fetch ? &sampler->ids : NULL;
  sampler->order = order_begin (&layout);
  VECTOR_FOREACH (ring, &sampler->rings)
    order_add_ring (sampler->order, *ring,
		    (unsigned char *) *ring + PAGE_BYTES, sampler->ring_size,
		    record_limit);
  return sampler;
}

bool
sampler_attach (struct sampler *sampler, const int *programs)
{
  sampler->programs = programs;
  VECTOR_FOREACH (event, &sampler->events)
    if (!attach (sampler, event))
      return false;
  return true;
}

int
sampler_add_output (struct sampler *sampler, uint32_t ring, bool is_urgent)
{
  struct perf_event_attr attr = attr_output (is_urgent);
  attr.read_format = sampler->sources[0].attr.read_format & ABI_FORMAT_LOST;
  struct sampler_event event = {
    attr_open (&attr, -1,
	       (int) sampler->cpus.items[ring % sampler->cpus.count], -1),
    .source = sampler_is_ring_of_stacks (sampler, ring) ? SAMPLER_SWITCH_OUTPUT
							: SAMPLER_OUTPUT
  };
  if (event.fd < 0)
    return -1;
  keep_event (sampler, event, &attr, 0);
  return ioctl (event.fd, PERF_EVENT_IOC_SET_OUTPUT,
		sampler->polls.items[ring].fd)
		 == 0
	     ? event.fd
	     : -1;
}

void
sampler_end (struct sampler *sampler)
{
  if (sampler == NULL)
    return;
  order_end (sampler->order);
  close_all (sampler);
  free (sampler->cpus.items);
  free (sampler->polls.items);
  free (sampler->rings.items);
  free (sampler->events.items);
  free (sampler->dummies.items);
  map_clear (&sampler->pmus);
  for (size_t i = 0; i < sampler->source_count; i++)
    map_clear (&sampler->sources[i].lacking_cpus);
  free (sampler);
}
