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
#include "util/clock.h"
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

/* Threads born later inherit their events, so new ones that go on appearing
   need no more than a few looks.  */
#define ATTACH_ROUNDS 8

/* Descriptors for all else that a run needs.  */
#define SPARE_DESCRIPTORS 64

#define PAGE_BYTES ((size_t) getpagesize ())

/* Open the first event, and keep in SAMPLER what the kernel could agree to.  */
static int
negotiate (struct sampler *sampler, pid_t tid, int cpu)
{
  struct perf_event_attr filtered = sampler->attr;
  do
    {
      struct perf_event_attr attr = filtered;
      do
	{
	  int fd = attr_open (&attr, tid, cpu, sampler->cgroup);
	  if (fd >= 0 || errno == ENOENT)
	    sampler->attr = attr;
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
open_on_own_pmu (struct sampler *sampler, pid_t tid, uint32_t cpu)
{
  struct perf_event_attr attr = sampler->attr;
  if (attr.type != PERF_TYPE_HARDWARE && attr.type != PERF_TYPE_HW_CACHE)
    return -1;
  if (sampler->pmus.count == 0)
    procfs_core_pmus (&sampler->pmus);
  uint64_t type = map_get (&sampler->pmus, cpu);
  attr.config |= type << ABI_PMU_TYPE_SHIFT;
  return type != 0 ? attr_open (&attr, tid, (int) cpu, sampler->cgroup) : -1;
}

/* Open the sampling event on TID and CPU.  Return it, or -1 with errno set.  */
static int
add_event (struct sampler *sampler, pid_t tid, uint32_t cpu)
{
  struct sampler_event event
      = { .fd = sampler->is_settled ? attr_open (&sampler->attr, tid,
						 (int) cpu, sampler->cgroup)
				    : negotiate (sampler, tid, (int) cpu) };
  if (event.fd < 0 && errno == ENOENT
      && sampler->attr.type != PERF_TYPE_SOFTWARE
      && (event.fd = open_on_own_pmu (sampler, tid, cpu)) < 0)
    {
      /* Tasks fork and map files on this CPU too.  */
      struct perf_event_attr attr = attr_side_band (&sampler->attr);
      event.fd = attr_open (&attr, tid, (int) cpu, sampler->cgroup);
      event.is_side_band = true;
    }
  if (event.fd < 0)
    return -1;
  if (event.is_side_band)
    *map_at (&sampler->lacking_cpus, cpu) = 1;
  else
    sampler->is_settled = true;
  VECTOR_PUSH (&sampler->events, event);
  return event.fd;
}

static int
add_dummy (struct sampler *sampler, pid_t tid, int cpu)
{
  struct perf_event_attr attr = attr_dummy ();
  attr.wakeup_watermark = sampler->attr.wakeup_watermark;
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

/* Return the bytes that a ring should hold: a quarter of a second, if the rate
   is known.  */
static uint64_t
ample_size (const struct sampler *sampler, const struct spec *spec)
{
  return spec_rate (spec) != 0
	     ? spec_rate (spec) * sample_size (&sampler->attr) / 4
	     : BURST_RING_SIZE;
}

/* Return an ample size, if the limits allow.  */
static size_t
wanted_ring_size (const struct sampler *sampler, const struct spec *spec)
{
  uint64_t bytes = MAX (ample_size (sampler, spec), RING_FLOOR);
  uint64_t memory = (uint64_t) sysconf (_SC_PHYS_PAGES) * PAGE_BYTES;
  uint64_t share = MIN (memory / 16, TOTAL_LIMIT) / sampler->cpus.count;
  size_t size = PAGE_BYTES;
  while (size < 4 * sample_size (&sampler->attr)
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
}

/* Make a ring for each CPU.  The rings of running processes belong to events
   on ourselves, since any of their threads may end.  Stop short, without
   failing, where locked memory runs out.  */
static bool
open_rings (struct sampler *sampler, const struct sampler_request *request,
	    struct failure *why)
{
  uint32_t pid = request->scope == SCOPE_CPUS ? 0 : request->pids[0];

  /* A ring that is smaller than we would like wakes us sooner.  */
  bool is_ample = sampler->ring_size >= ample_size (sampler, request->spec);
  sampler->attr.wakeup_watermark
      = (uint32_t) (sampler->ring_size / (is_ample ? 2 : 4));
  for (size_t i; (i = sampler->rings.count) < sampler->cpus.count;)
    {
      uint32_t cpu = sampler->cpus.items[i];
      int fd = request->scope == SCOPE_PROCESSES
		   ? add_dummy (sampler, 0, (int) cpu)
		   : add_event (sampler, pid != 0 ? (pid_t) pid : -1, cpu);
      if (fd < 0 && errno == ENODEV && sampler->cpus.count > 1)
	{
	  /* It has just gone offline.  */
	  sampler->cpus.items[i] = sampler->cpus.items[--sampler->cpus.count];
	  continue;
	}
      if (fd < 0)
	return explain_open (
	    request, pid, sampler->cpus.count + SPARE_DESCRIPTORS, errno, why);

      void *ring = mmap (NULL, PAGE_BYTES + sampler->ring_size,
			 PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
      if (ring == MAP_FAILED)
	break;
      VECTOR_PUSH (&sampler->rings, ring);
      VECTOR_ADD (&sampler->polls, .fd = fd, .events = POLLIN);
    }
  return true;
}

/* Sample thread TID on every CPU.  Return zero or an errno value.  */
static int
attach_thread (struct sampler *sampler, uint32_t tid)
{
  for (size_t i = 0; i < sampler->cpus.count; i++)
    {
      int fd = add_event (sampler, (pid_t) tid, sampler->cpus.items[i]);
      if (fd < 0
	  || ioctl (fd, PERF_EVENT_IOC_SET_OUTPUT, sampler->polls.items[i].fd)
		 != 0)
	return errno;
    }
  return 0;
}

static bool
attach_process (struct sampler *sampler, const struct sampler_request *request,
		uint32_t pid, struct failure *why)
{
  AUTO (map_clear) struct map seen = { 0 };
  AUTO_FREE struct id_list threads = { 0 };
  size_t before = sampler->events.count;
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
	    error = attach_thread (sampler, threads.items[i]);
	    if (error == ESRCH)
	      error = 0;
	  }
    }
  if (error == 0 && sampler->events.count == before)
    error = ESRCH;
  size_t needed
      = before + (threads.count + 1) * sampler->cpus.count + SPARE_DESCRIPTORS;
  return error == 0 || explain_open (request, pid, needed, error, why);
}

static bool
open_all (struct sampler *sampler, const struct sampler_request *request,
	  struct failure *why)
{
  sampler->ring_size = wanted_ring_size (sampler, request->spec);
  for (;;)
    {
      if (!open_rings (sampler, request, why))
	return false;
      if (sampler->rings.count == sampler->cpus.count)
	break;
      close_all (sampler);
      sampler->ring_size /= 2;
      sampler->was_shrunk = true;
      if (sampler->ring_size < 3 * sample_size (&sampler->attr)
	  || sampler->ring_size < 2 * PAGE_BYTES)
	return fail (
	    why, 0,
	    _ ("too little locked memory for the sample buffers; raise "
	       "'ulimit -l' or the sysctl kernel.perf_event_mlock_kb, stop "
	       "other profilers, or lower --stack-size"));
    }

  for (size_t i = 0;
       request->scope == SCOPE_PROCESSES && i < request->pid_count; i++)
    if (!attach_process (sampler, request, request->pids[i], why))
      return false;
  if (!sampler->is_settled)
    return explain_open (request, 0, 0, ENOENT, why);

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
  attr_make (request, &sampler->attr);
  if (!open_all (sampler, request, why))
    {
      sampler_end (sampler);
      return NULL;
    }

  size_t record_limit = MAX (sample_size (&sampler->attr), OTHER_RECORD_LIMIT);
  struct decode_layout layout = attr_layout (&sampler->attr);
  sampler->order = order_begin (&layout);
  VECTOR_FOREACH (ring, &sampler->rings)
    order_add_ring (sampler->order, *ring,
		    (unsigned char *) *ring + PAGE_BYTES, sampler->ring_size,
		    record_limit);
  return sampler;
}

void
sampler_stop (struct sampler *sampler)
{
  VECTOR_FOREACH (event, &sampler->events)
    ioctl (event->fd, PERF_EVENT_IOC_DISABLE, 0);
}

struct sampler_totals
sampler_totals (const struct sampler *sampler)
{
  struct sampler_totals totals
      = { .knows_lost = (sampler->attr.read_format & ABI_FORMAT_LOST) != 0 };
  uint64_t enabled_ns = 0;
  VECTOR_FOREACH (event, &sampler->events)
    {
      struct
      {
	uint64_t count, enabled_ns, running_ns, lost;
      } values = { 0 };
      if (read (event->fd, &values, sizeof values) <= 0)
	continue;
      enabled_ns += values.enabled_ns;
      totals.count += values.count;
      totals.enabled_ns += values.running_ns;
      totals.lacking_ns += event->is_side_band ? values.running_ns : 0;
      totals.lost += values.lost;
    }

  /* A task's event for one CPU is enabled while the task runs on any.  */
  if (sampler->attr.inherit)
    enabled_ns /= sampler->cpus.count;
  if (sampler->attr.type != PERF_TYPE_SOFTWARE
      && enabled_ns > totals.enabled_ns)
    {
      totals.multiplexed_ns = enabled_ns - totals.enabled_ns;
      totals.enabled_ns = enabled_ns;
    }
  return totals;
}

bool
sampler_cpus_changed (const struct sampler *sampler, uint64_t elapsed_ns)
{
  AUTO_FREE struct id_list now = { 0 };
  procfs_cpus ("online", &now);
  bool changed = now.count != sampler->cpus.count
		 || memcmp (now.items, sampler->cpus.items,
			    now.count * sizeof *now.items)
			!= 0;

  /* The kernel times events by another clock than ours.  */
  uint64_t slack_ns = elapsed_ns / 100 + 10 * NS_PER_MS;
  uint64_t values[2];
  for (size_t i = 0; !changed && i < sampler->dummies.count; i++)
    changed = read (sampler->dummies.items[i], values, sizeof values)
		  == sizeof values
	      && values[1] + slack_ns < elapsed_ns;
  return changed;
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
  map_clear (&sampler->lacking_cpus);
  free (sampler);
}
