/* The raw records of a command, kept in memory to be replayed.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "tools/recording.h"

#include <error.h>
#include <unistd.h>

#include "event/order.h"
#include "perf/attr.h"
#include "perf/launch.h"
#include "perf/sampler.h"
#include "util/alloc.h"

static void
copy_rings (const struct sampler *sampler, struct recording *recording)
{
  for (size_t i = 0; i < sampler->rings.count; i++)
    {
      struct perf_event_mmap_page *control = sampler->rings.items[i];
      const unsigned char *data
	  = (const unsigned char *) control + sysconf (_SC_PAGESIZE);
      uint64_t head = __atomic_load_n (&control->data_head, __ATOMIC_ACQUIRE);
      for (uint64_t at = control->data_tail; at != head;)
	{
	  size_t start = at % sampler->ring_size;
	  size_t size = head - at < sampler->ring_size - start
			    ? head - at
			    : sampler->ring_size - start;
	  buffer_add (&recording->rings.items[i], data + start, size);
	  at += size;
	}
      __atomic_store_n (&control->data_tail, head, __ATOMIC_RELEASE);
    }
}

void
recording_make (struct recording *recording, char *const *command)
{
  struct failure why;
  struct spec spec;
  struct launch launch = { 0 };
  if (!spec_parse (NULL, 0, false, &spec, &why)
      || !launch_begin (&launch, command, NULL, NULL, &why))
    error (EXIT_FAILURE, 0, "%s", why.message);
  uint32_t pid = (uint32_t) launch.pid;
  struct sampler_request request = { .specs = { &spec },
				     .spec_count = 1,
				     .scope = SCOPE_COMMAND,
				     .pids = &pid,
				     .pid_count = 1,
				     .cgroup = -1,
				     .stack_size = 32768,
				     .max_frames = UINT32_MAX };
  struct sampler *sampler = sampler_begin (&request, &why);
  if (sampler == NULL || !launch_release (&launch, &why))
    {
      error (0, 0, "%s", why.message);
      exit (EXIT_FAILURE);
    }

  *recording = (struct recording){ .layout
				   = attr_layout (&sampler->sources[0].attr) };
  recording->rings.count = sampler->rings.count;
  recording->rings.items
      = xcalloc (recording->rings.count, sizeof (struct buffer));
  for (bool is_over = false; !is_over; copy_rings (sampler, recording))
    {
      poll (sampler->polls.items, sampler->polls.count, 20);
      is_over = launch_has_ended (&launch);
    }
  sampler_end (sampler);
  if (launch.status != 0)
    error (EXIT_FAILURE, 0, "%s failed", command[0]);
}

void
recording_free (struct recording *recording)
{
  for (size_t i = 0; i < recording->rings.count; i++)
    free (recording->rings.items[i].data);
  free (recording->rings.items);
}

void
recording_replay (const struct recording *recording,
		  const struct event_sink *sink)
{
  /* Each is a ring so large that it has never wrapped.  */
  struct perf_event_mmap_page *controls
      = xcalloc (recording->rings.count, sizeof *controls);
  struct order *order = order_begin (&recording->layout);
  for (size_t i = 0; i < recording->rings.count; i++)
    {
      controls[i].data_head = recording->rings.items[i].size;
      order_add_ring (order, &controls[i], recording->rings.items[i].data,
		      SIZE_MAX / 2 + 1, 0);
    }
  order_deliver (order, true, sink);
  order_end (order);
  free (controls);
}
