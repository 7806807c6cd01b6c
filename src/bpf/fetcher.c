/* Having BPF fetch what a sample lacks.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "bpf/fetcher.h"

#include "bpf/gate.h"
#include "bpf/loader.h"
#include "bpf/maps.h"
#include "event/fetch.h"
#include "perf/sampler.h"
#include "util/alloc.h"
#include "util/file.h"
#include "util/log.h"

/* The inode of the first PID namespace.  */
#define FIRST_NAMESPACE 0xeffffffcU

/* A record has at most 64 KiB, so its other parts take up to this much from the stack.  */
#define SAMPLE_OVERHEAD 4096

struct fetcher
{
  enum bpf_obstacle obstacle;
  struct sampler *sampler;
  bool has_same_ids;
  struct maps_settings settings;
  /* For the samples, and with --wall for the switches.  */
  size_t gate_count;
  int gates[2];
  int table;
  enum fetcher_job job;
  /* NULL until there is one.  */
  struct loader *loader;
  struct loader_parts parts;
};

static bool
refuse (struct fetcher *fetcher)
{
  fetcher->obstacle = obstacle_of_error (errno);
  return false;
}

static bool
make_gates (struct fetcher *fetcher)
{
  if (fetcher->table >= 0)
    return true;
  fetcher->table = gate_make_table (COUNT_OF (fetcher->gates));
  for (uint32_t i = 0; i < fetcher->gate_count; i++)
    if (fetcher->table < 0
	|| (fetcher->gates[i] = gate_make (fetcher->table, i)) < 0)
      return refuse (fetcher);
  return true;
}

bool
fetcher_is_possible (void)
{
  struct loader_parts parts;
  AUTO_CLOSE int table = gate_make_table (1);
  struct loader *loader = table >= 0 ? loader_begin () : NULL;
  bool is_possible
      = loader != NULL && loader_load (loader, 1, 1, false, &parts);
  loader_end (loader);
  return is_possible;
}

struct fetcher *
fetcher_begin (struct sampler_request *request, bool is_wanted)
{
  struct fetcher *fetcher = xmalloc (sizeof *fetcher);
  *fetcher = (struct fetcher){
    .obstacle = !is_wanted	     ? OBSTACLE_UNWANTED
		: loader_has_program ? OBSTACLE_NONE
				     : OBSTACLE_NOT_BUILT,
    .settings = { .sampled_size = MIN (request->stack_size,
				       SAMPLER_STACK_LIMIT - SAMPLE_OVERHEAD),
		  .stack_limit = request->stack_limit },
    .gate_count = 1 + request->has_switch_stacks,
    .gates = { -1, -1 },
    .table = -1,
  };

  /* The events of CPUs are not inherited, so their gates can wait.  */
  if (fetcher->obstacle == OBSTACLE_NONE && request->scope != SCOPE_CPUS
      && make_gates (fetcher))
    request->programs = fetcher->gates;
  request->may_fetch = fetcher->obstacle == OBSTACLE_NONE;
  return fetcher;
}

void
fetcher_end (struct fetcher *fetcher)
{
  if (fetcher == NULL)
    return;
  for (size_t i = 0; i < fetcher->gate_count; i++)
    file_close (fetcher->gates[i]);
  file_close (fetcher->table);
  loader_end (fetcher->loader);
  free (fetcher);
}

void
fetcher_serve (struct fetcher *fetcher, struct sampler *sampler)
{
  fetcher->sampler = sampler;
  VECTOR_FOREACH (cpu, &sampler->cpus)
    fetcher->settings.cpu_count = MAX (fetcher->settings.cpu_count, *cpu + 1);

  /* A ring wakes us when it is half full.  */
  fetcher->settings.page_limit
      = (uint32_t) (sampler->ring_size / 8 * 5 / FETCH_PAGE_SIZE);
}

static bool
set (const struct fetcher *fetcher, int map, uint32_t key, const void *value)
{
  return loader_set (fetcher->loader, map, key, value);
}

/* Return the key of the output of KIND for the CPU of RING.  */
static uint32_t
output_of (const struct fetcher *fetcher, enum maps_output kind, uint32_t ring)
{
  const struct id_list *cpus = &fetcher->sampler->cpus;
  return kind * fetcher->settings.cpu_count + cpus->items[ring % cpus->count];
}

static enum maps_output
kind_of (const struct fetcher *fetcher, uint32_t ring)
{
  return sampler_is_ring_of_stacks (fetcher->sampler, ring) ? MAPS_OF_SWITCHES
							    : MAPS_OF_SAMPLES;
}

/* A CPU that is offline can have none.  */
static bool
add_output (struct fetcher *fetcher, enum maps_output kind, uint32_t ring)
{
  int fd = sampler_add_output (fetcher->sampler, ring, kind == MAPS_URGENT);
  return fd >= 0 ? set (fetcher, fetcher->parts.outputs,
			output_of (fetcher, kind, ring), &fd)
		 : errno == ENODEV;
}

/* Connect the first program to the rings and the events.  */
static bool
connect_all (struct fetcher *fetcher)
{
  struct stat status;
  fetcher->has_same_ids = stat ("/proc/self/ns/pid", &status) == 0
			  && status.st_ino == FIRST_NAMESPACE;
  bool ok = set (fetcher, fetcher->parts.settings, 0, &fetcher->settings);
  for (uint32_t ring = 0; ok && ring < fetcher->sampler->rings.count; ring++)
    ok = add_output (fetcher, kind_of (fetcher, ring), ring)
	 && (kind_of (fetcher, ring) != MAPS_OF_SAMPLES
	     || add_output (fetcher, MAPS_URGENT, ring));

  /* perf_event_open has its own word for a lack of privilege.  */
  if (!ok && errno == EACCES)
    errno = EPERM;
  return ok && sampler_attach (fetcher->sampler, fetcher->gates);
}

bool
fetcher_start (struct fetcher *fetcher, enum fetcher_job job)
{
  if (fetcher_obstacle (fetcher) != OBSTACLE_NONE || fetcher->job >= job
      || !make_gates (fetcher))
    return fetcher_is_running (fetcher);
  fetcher->loader = fetcher->loader ?: loader_begin ();
  if (fetcher->loader == NULL)
    {
      fetcher->obstacle = OBSTACLE_LIBRARY;
      return false;
    }
  bool ok = loader_load (fetcher->loader, fetcher->settings.cpu_count,
			 fetcher->gate_count, job == FETCHER_PYTHON,
			 &fetcher->parts)
	    && (fetcher->job != FETCHER_NOTHING || connect_all (fetcher));
  for (uint32_t i = 0; ok && i < fetcher->gate_count; i++)
    ok = set (fetcher, fetcher->table, i, &fetcher->parts.programs[i]);
  if (!ok)
    return refuse (fetcher);
  fetcher->job = job;
  log_line (LOG_BINARIES,
	    job == FETCHER_PYTHON
		? _ ("BPF fetches Python's frames and deep stacks")
		: _ ("BPF fetches deep stacks"));
  return true;
}

bool
fetcher_is_running (const struct fetcher *fetcher)
{
  return fetcher_obstacle (fetcher) == OBSTACLE_NONE
	 && fetcher->job != FETCHER_NOTHING;
}

enum bpf_obstacle
fetcher_obstacle (const struct fetcher *fetcher)
{
  return fetcher != NULL ? fetcher->obstacle : OBSTACLE_UNWANTED;
}

uint32_t
fetcher_id (const struct fetcher *fetcher, uint32_t id)
{
  return fetcher != NULL && fetcher->has_same_ids ? id : 0;
}

void
fetcher_set_python (struct fetcher *fetcher, uint32_t pid,
		    const struct cpython_process *process)
{
  if (fetcher_is_running (fetcher) && pid != 0)
    set (fetcher, fetcher->parts.pythons, pid, process);
}

void
fetcher_expect_python (struct fetcher *fetcher,
		       const struct cpython_process *process)
{
  if (fetcher_is_running (fetcher))
    set (fetcher, fetcher->parts.pythons, 0, process);
}

void
fetcher_set_top (struct fetcher *fetcher, uint32_t tid, uint64_t top)
{
  if (fetcher_is_running (fetcher) && tid != 0)
    set (fetcher, fetcher->parts.tops, tid, top != 0 ? &top : NULL);
}

void
fetcher_confirm (struct fetcher *fetcher, uint32_t ring, uint32_t serial)
{
  if (fetcher_is_running (fetcher))
    set (fetcher, fetcher->parts.receipts,
	 output_of (fetcher, kind_of (fetcher, ring), ring), &serial);
}

void
fetcher_forget_code (struct fetcher *fetcher, uint64_t key)
{
  if (fetcher_is_running (fetcher))
    set (fetcher, fetcher->parts.codes, maps_code_slot (key),
	 &(uint64_t){ 0 });
}

void
fetcher_pause (struct fetcher *fetcher, bool is_paused)
{
  if (!fetcher_is_running (fetcher)
      || fetcher->settings.is_paused == is_paused)
    return;
  fetcher->settings.is_paused = is_paused;
  set (fetcher, fetcher->parts.settings, 0, &fetcher->settings);
}
