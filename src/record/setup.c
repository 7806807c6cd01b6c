/* Opening the events of a run, and what takes their records.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "record/setup.h"

#include "bpf/fetcher.h"
#include "collect/collect.h"
#include "collect/timeline.h"
#include "perf/attr.h"
#include "perf/unclone.h"
#include "record/spell.h"

#include "util/clock.h"
#include "util/file.h"
#include "util/log.h"

#define TABLE_ROWS 12
#define VERBOSE_TABLE_ROWS 100000

static void
begin_collector (struct recorder *recorder)
{
  const struct run_settings *settings = &recorder->report.settings;
  bool has_proc = procfs_is_ours ();
  struct collect_options options = {
    .max_frames = settings->max_frames,
    .stack_size = settings->stack_size,
    .stack_limit = settings->stack_limit,
    .always_libdwfl = settings->always_libdwfl,

    .wants_names = settings->wants_names,
    .wants_ids = settings->wants_ids,
    .prepared_runtimes = recorder->prepared_runtimes,
    .only_known = settings->short_tasks,
    .row_limit = log_wants (LOG_BINARIES) ? VERBOSE_TABLE_ROWS : TABLE_ROWS,
    .reread = has_proc ? procfs_reread : NULL,
    .is_alive = has_proc ? procfs_thread_is_alive : NULL,
  };
  recorder->collector
      = collect_begin (&options, recorder->profile, recorder->binaries);
  recorder->collector->is_paused = run_starts_off (settings);
  recorder->collector->awaited_pid = (uint32_t) recorder->target.launch.pid;

  /* This takes long enough to fill a ring, so it comes before they exist.  */
  bool with_kernel = false;
  for (size_t i = 0; i < recorder->report.event_count; i++)
    with_kernel |= recorder->report.events[i].spec.has_kernel_frames;
  char *text = with_kernel ? file_read_text ("/proc/kallsyms") : NULL;
  if (text != NULL)
    recorder->collector->kallsyms = recorder->kallsyms
	= kallsyms_begin (recorder->binaries, text, "/sys");
  recorder->report.lacks_kallsyms = with_kernel && recorder->kallsyms == NULL;
}

/* Tell the collector how to treat what the kernel has granted for REQUEST.  */
static void
describe_sources (struct recorder *recorder,
		  const struct sampler_request *request)
{
  const struct run_report *report = &recorder->report;
  for (size_t i = 0; i < request->spec_count; i++)
    {
      const struct spec *spec = i < report->event_count
				    ? &report->events[i].spec
				    : request->specs[i];
      const struct perf_event_attr *granted
	  = &recorder->sampler->sources[i].attr;
      recorder->collector->sources[i] = (struct collect_source){
	.with_kernel = spec->has_kernel_frames,
	.drops_user = spec->attr.exclude_user && !granted->exclude_user,
	.drops_kernel = spec->attr.exclude_kernel && !granted->exclude_kernel,
	.is_of_switches = i == report->event_count,
	.is_tracepoint = granted->type == PERF_TYPE_TRACEPOINT,
      };
    }
}

static void
begin_wall (struct recorder *recorder)
{
  struct run_report *report = &recorder->report;
  const struct spec *clock = recorder_lead (recorder);
  struct timeline_options options = {
    .clock = (uint32_t) report->lead,
    .sees_kernel
    = !recorder->sampler->sources[report->lead].attr.exclude_kernel,
    .with_kernel
    = clock->has_kernel_frames && report->settings.max_frames != 0,
    .has_switch_stacks = report->has_switch_stacks,
    .wait_metric = (uint32_t) report->event_count,
    .wall_metric = (uint32_t) report->event_count + 1,
    .start_time = recorder->start_time,
    .own_pid = (uint32_t) getpid (),
    .has_named_processes = report->settings.pids.count != 0,
  };
  recorder->collector->timelines
      = timelines_begin (recorder->collector, &options);
  report->ptrace_scope
      = file_read_number ("/proc/sys/kernel/yama/ptrace_scope", 0);
}

static bool
wants_bpf (const struct run_settings *settings)
{
  return settings->bpf == RUN_BPF_ON
	 || (settings->bpf == RUN_BPF_AUTO && settings->max_frames != 0
	     && (settings->wants_names || settings->stack_limit != 0));
}

bool
setup_can_fetch (const struct run_report *report)
{
  for (size_t i = 0; i < report->event_count; i++)
    if (report->events[i].spec.attr.type == PERF_TYPE_TRACEPOINT)
      return false;
  return wants_bpf (&report->settings) && fetcher_is_possible ();
}

bool
setup_sampling (struct recorder *recorder, struct failure *why)
{
  struct run_report *report = &recorder->report;
  const struct run_settings *settings = &report->settings;
  struct target *target = &recorder->target;
  if (settings->wants_times)
    recorder->profile->times = times_begin (TIMES_BUDGET);
  begin_collector (recorder);
  report->has_switch_stacks = settings->with_wall && settings->stack_size != 0
			      && report->can_unwind
			      && attr_may_sample_kernel ();
  struct sampler_request request = {
    .spec_count = report->event_count,
    .scope = !run_follows_tasks (settings) ? SCOPE_CPUS
	     : settings->command != NULL   ? SCOPE_COMMAND
					   : SCOPE_PROCESSES,
    .pids = target->pids.items,
    .pid_count = target->pids.count,
    .cgroup = target->cgroup,
    .stack_size = settings->stack_size,
    .stack_limit = settings->stack_limit,
    .max_frames = settings->max_frames,
    .skips_user_chain = settings->skips_user_chain,
    .wants_switches = settings->with_wall,
    .starts_off = run_starts_off (settings),
    .has_switch_stacks = report->has_switch_stacks,
  };
  for (size_t i = 0; i < report->event_count; i++)
    request.specs[i] = &report->events[i].spec;

  /* With privilege, wall time in the kernel gets its user stack even without --kernel.  */
  struct spec clock = *recorder_lead (recorder);
  struct spec switches = spec_of_switches (clock.has_kernel_frames);
  if (report->has_switch_stacks)
    {
      clock.attr.exclude_kernel = 0;
      request.specs[report->lead] = &clock;
      request.specs[request.spec_count++] = &switches;
    }

  recorder->fetcher = recorder->collector->fetcher
      = fetcher_begin (&request, wants_bpf (settings));

  /* The command has been forked already, so it does not inherit this.  */
  priority_begin (&recorder->priority, &request);

  recorder->sampler = sampler_begin (&request, why);
  spell_start_clock (recorder);

  if (recorder->sampler == NULL)
    return false;
  fetcher_serve (recorder->fetcher, recorder->sampler);
  if (settings->bpf == RUN_BPF_ON
      && !fetcher_start (recorder->fetcher, FETCHER_PYTHON))
    return fail (why, 0, _ ("--bpf=on cannot be met: %s"),
		 obstacle_text (fetcher_obstacle (recorder->fetcher)));

  /* Its first milliseconds would pass while the program loads.  */
  if (settings->command != NULL && settings->wants_names
      && startswith (basename (settings->command[0]), "python"))
    fetcher_start (recorder->fetcher, FETCHER_PYTHON);
  if (!target_start (target, recorder->sampler, &request, why))
    return false;
  report->unsampled_children = target->unsampled_count;

  describe_sources (recorder, &request);
  if (settings->with_wall)
    begin_wall (recorder);
  if (request.scope != SCOPE_CPUS)
    recorder->unclone = unclone_begin (recorder_lead (recorder),
				       (uint32_t) target->launch.pid);
  return true;
}
