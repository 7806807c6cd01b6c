/* What we ask of perf_event_open, and what we can do without.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "perf/attr.h"

#include <sys/syscall.h>
#include <sys/utsname.h>
#include <time.h>

#include "event/abi.h"
#include "util/file.h"

/* The bit of config2 that has the kernel filter the samples of AMD's IBS.  */
#define IBS_SOFTWARE_FILTER 1

#if HAVE_STRUCT_PERF_EVENT_ATTR_BUILD_ID
/* Older kernels flag a mapping as having a build-id for all the events that
   they serve after ours, so that other profilers take an inode for one.  */
static bool
build_ids_are_harmless (void)
{
  struct utsname system;
  return uname (&system) == 0 && strverscmp (system.release, "7.3") >= 0;
}
#endif

static void
follow_tasks (struct perf_event_attr *attr, bool is_wanted)
{
  attr->mmap = attr->mmap2 = attr->comm = attr->comm_exec = attr->task
      = is_wanted;
}

/* Return how many entries of the user's call chain are of use, or zero for all that the kernel
   allows.  The program pays for each.  After the pc, a frame takes at most one, and one more
   tells whether the stack goes on.  */
static uint16_t
chain_limit (const struct sampler_request *request)
{
  long allowed = file_read_number ("/proc/sys/kernel/perf_event_max_stack", 0);
  int64_t wanted = (int64_t) request->max_frames + 2;
  return wanted < MIN (allowed, UINT16_MAX) ? (uint16_t) wanted : 0;
}

void
attr_make (const struct sampler_request *request, size_t source,
	   struct perf_event_attr *attr)
{
  const struct spec *spec = request->specs[source];
  *attr = spec->attr;
  attr->size = sizeof *attr;
  attr->sample_type = PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_TIME;
  attr->read_format = PERF_FORMAT_TOTAL_TIME_ENABLED
		      | PERF_FORMAT_TOTAL_TIME_RUNNING | ABI_FORMAT_LOST;
  follow_tasks (attr, source == 0 && !request->starts_off);
  attr->context_switch = source == 0 && request->wants_switches;
  attr->sample_id_all = attr->use_clockid = attr->watermark = 1;
  attr->clockid = CLOCK_MONOTONIC;
  attr->exclude_idle = spec->is_time;
#if HAVE_STRUCT_PERF_EVENT_ATTR_BUILD_ID
  attr->build_id = source == 0 && build_ids_are_harmless ();
#endif

  /* With a fixed period, this would make a sample of every software event.  */
  if (spec->period == 0)
    attr->sample_type |= PERF_SAMPLE_PERIOD;

  attr->inherit = request->scope != SCOPE_CPUS;
  attr->disabled = request->scope == SCOPE_COMMAND || request->starts_off;
  attr->enable_on_exec
      = request->scope == SCOPE_COMMAND && !request->starts_off;
  if (request->scope == SCOPE_PROCESSES || request->spec_count > 1
      || request->may_fetch)
    attr->sample_type |= PERF_SAMPLE_IDENTIFIER;

  if (request->stack_size != 0 && arch_host () != NULL)
    {
      attr->sample_type |= PERF_SAMPLE_REGS_USER | PERF_SAMPLE_STACK_USER;
      attr->sample_regs_user = arch_host ()->perf_register_mask;
      attr->sample_stack_user = request->stack_size;
    }

  /* The user's part of the call chain goes on where the copy of the stack ends.  A
     context switch is spared that walk.  But its start also tells where the program
     had come to after a precise event.  */
  bool skips_walk
      = request->skips_user_chain
	|| (request->has_switch_stacks && source == request->spec_count - 1);
  bool wants_user_frames
      = attr->sample_stack_user != 0 && (!skips_walk || attr->precise_ip != 0);
  bool wants_kernel_frames
      = spec->has_kernel_frames && request->max_frames != 0;
  if (wants_kernel_frames || wants_user_frames)
    {
      attr->sample_type |= PERF_SAMPLE_CALLCHAIN;
      attr->exclude_callchain_user = !wants_user_frames;
      attr->exclude_callchain_kernel = !wants_kernel_frames;
      attr->sample_max_stack = wants_kernel_frames ? 0
			       : skips_walk	   ? 1
						   : chain_limit (request);
    }
}

struct decode_layout
attr_layout (const struct perf_event_attr *attr)
{
  struct decode_layout layout = { attr->sample_type, .arch = arch_host () };
#if HAVE_STRUCT_PERF_EVENT_ATTR_BUILD_ID
  layout.has_build_ids = attr->build_id;
#endif
  return layout;
}

bool
attr_drop_feature (struct perf_event_attr *attr)
{
  if ((attr->read_format & ABI_FORMAT_LOST) != 0)
    attr->read_format &= ~ABI_FORMAT_LOST;
#if HAVE_STRUCT_PERF_EVENT_ATTR_BUILD_ID
  else if (attr->build_id)
    attr->build_id = 0;
#endif
  else
    return false;
  return true;
}

/* AMD's precise events go to IBS, which cannot tell modes apart.  Recent kernels
   do that for it if asked, which needs no privilege.  */
bool
attr_drop_filter (struct perf_event_attr *attr)
{
  bool by_mode
      = attr->exclude_user || attr->exclude_kernel || attr->exclude_hv;
  if (attr->precise_ip == 0
      || !(by_mode || attr->exclude_guest || attr->exclude_host))
    return false;
  attr->exclude_guest = attr->exclude_host = 0;
  if (by_mode && (attr->config2 & IBS_SOFTWARE_FILTER) == 0)
    attr->config2 |= IBS_SOFTWARE_FILTER;
  else
    {
      attr->config2 &= ~(uint64_t) IBS_SOFTWARE_FILTER;
      attr->exclude_user = attr->exclude_kernel = attr->exclude_hv = 0;
    }
  return true;
}

struct perf_event_attr
attr_side_band (const struct perf_event_attr *attr)
{
  struct perf_event_attr copy = *attr;
  copy.type = PERF_TYPE_SOFTWARE;
  copy.config = PERF_COUNT_SW_DUMMY;
  copy.config1 = copy.config2 = copy.sample_period = 0;
  copy.freq = copy.pinned = copy.exclusive = 0;
  copy.precise_ip = 0;
  return copy;
}

struct perf_event_attr
attr_tracker (const struct sampler_request *request,
	      const struct perf_event_attr *first)
{
  struct perf_event_attr attr = attr_side_band (first);
  follow_tasks (&attr, true);
  attr.context_switch = 0;
  attr.disabled = attr.enable_on_exec = request->scope == SCOPE_COMMAND;
  return attr;
}

struct perf_event_attr
attr_dummy (void)
{
  return (struct perf_event_attr){
    .type = PERF_TYPE_SOFTWARE,
    .size = sizeof (struct perf_event_attr),
    .config = PERF_COUNT_SW_DUMMY,
    .read_format = PERF_FORMAT_TOTAL_TIME_RUNNING,
    .exclude_kernel = 1,
    .exclude_hv = 1,
    .watermark = 1,
    .use_clockid = 1,
    .clockid = CLOCK_MONOTONIC,
  };
}

struct perf_event_attr
attr_output (bool is_urgent)
{
  return (struct perf_event_attr){
    .type = PERF_TYPE_SOFTWARE,
    .size = sizeof (struct perf_event_attr),
    .config = PERF_COUNT_SW_BPF_OUTPUT,
    .sample_period = 1,
    .sample_type = PERF_SAMPLE_IDENTIFIER | PERF_SAMPLE_IP | PERF_SAMPLE_TID
		   | PERF_SAMPLE_TIME | PERF_SAMPLE_RAW,
    .sample_id_all = 1,
    .wakeup_events = is_urgent,
    .use_clockid = 1,
    .clockid = CLOCK_MONOTONIC,
  };
}

int
attr_open (const struct perf_event_attr *attr, pid_t tid, int cpu, int cgroup)
{
  return (int) syscall (
      SYS_perf_event_open, attr, cgroup >= 0 ? cgroup : tid, cpu, -1,
      PERF_FLAG_FD_CLOEXEC | (cgroup >= 0 ? PERF_FLAG_PID_CGROUP : 0));
}

bool
attr_may_sample_kernel (void)
{
  struct perf_event_attr attr = attr_dummy ();
  attr.exclude_kernel = 0;
  AUTO_CLOSE int fd = attr_open (&attr, 0, -1, -1);
  return fd >= 0;
}
