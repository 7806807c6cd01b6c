/* The BPF program, which runs at each sample.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-2.0-or-later  */

/* It reads what would be gone by the time we wake, and judges nothing.  It knows
   none of the kernel's structures, since relocating for those takes libbpf longer than
   many a whole run costs.  */

#include <linux/bpf.h>

#include <bpf/bpf_helpers.h>

#include "bpf/maps.h"
#include "runtime/cpython_walk.h"

/* The word of struct pt_regs that is sp.  */
#ifdef __TARGET_ARCH_arm64
# define SP_INDEX 31
#else
# define SP_INDEX 19
#endif

#define NS_PER_MS 1000000ULL

/* How often at most a thread tells its ids, a CPU wakes the reader, and all states are
   searched for a thread that had none.  Meanwhile only the newest few are.  */
#define IDS_INTERVAL (1000 * NS_PER_MS)
#define WAKE_INTERVAL (5 * NS_PER_MS)
#define SEARCH_INTERVAL (50 * NS_PER_MS)
#define SHORT_SEARCH 8

/* A run that takes longer is reported.  No stack is copied for some times as long after it, so that
   the thread gets on.  */
#define NOTABLE_COST 15000
#define REST_FACTOR 2

char program_license[] SEC ("license") = "GPL";

struct thread
{
  __u32 tid;
  /* Whether the latest CPython has turned out not to be in its process.  */
  __u32 is_stranger;
  __u64 ids_time;
  __u64 search_time;
  __u64 state;
};

struct scratch
{
  __u64 wake_time;
  __u64 rest_until;
  __u32 pages_sent[MAPS_URGENT];
  /* The stack that is being copied: the next page, and up to where the sample has it.  */
  __u64 next_page;
  __u64 sampled_end;
  struct fetch_page page;
  struct cpython_walk walk;
};

/* Without the types, libbpf has less for the kernel to check.  */
#define MAP(name, kind, count, value)  \
 struct                                \
 {                                     \
  __uint (type, kind);                 \
  __uint (max_entries, count);         \
  __uint (key_size, 4);                \
  __uint (value_size, sizeof (value)); \
 } name SEC (".maps")

/* The loader sets the sizes of the last three.  */
MAP (settings, BPF_MAP_TYPE_ARRAY, 1, struct maps_settings);
/* By pid; and under zero the latest, since its forks have the same addresses.  */
MAP (pythons, BPF_MAP_TYPE_HASH, MAPS_PYTHON_LIMIT, struct cpython_process);
MAP (tops, BPF_MAP_TYPE_HASH, MAPS_TOP_LIMIT, __u64);
MAP (codes, BPF_MAP_TYPE_ARRAY, MAPS_CODE_SLOTS, __u64);
MAP (threads, BPF_MAP_TYPE_ARRAY, MAPS_THREAD_SLOTS, struct thread);
MAP (outputs, BPF_MAP_TYPE_PERF_EVENT_ARRAY, 1, __u32);
/* For each output, the serial of the last page that has been read.  */
MAP (receipts, BPF_MAP_TYPE_ARRAY, 1, __u32);
MAP (scratches, BPF_MAP_TYPE_ARRAY, 1, struct scratch);

/* One run of the program.  */
struct cpython_host
{
  void *context;
  const struct maps_settings *settings;
  struct scratch *scratch;
  __u32 *pages_sent;
  __u64 output;
  __u64 urgent_output;
  __u64 now;
  __u32 pid;
  __u32 tid;
};

CPYTHON_INLINE void *
find (void *map, __u32 key)
{
  return bpf_map_lookup_elem (map, &key);
}

CPYTHON_INLINE int
send (struct cpython_host *host, __u64 output, void *record, __u64 size)
{
  return bpf_perf_event_output (host->context, &outputs, output, record, size)
	 == 0;
}

CPYTHON_INLINE long
cpython_read (struct cpython_host *host, void *bytes, __u32 size,
	      __u64 address)
{
  (void) host;
  return bpf_probe_read_user (bytes, size, (const void *) address);
}

CPYTHON_INLINE int
cpython_is_known (struct cpython_host *host, __u64 key)
{
  (void) host;
  const __u64 *slot = find (&codes, maps_code_slot (key));
  return slot == 0 || *slot == key;
}

CPYTHON_INLINE void
cpython_send (struct cpython_host *host, struct fetch_code *code, __u32 size)
{
  __u64 *slot = find (&codes, maps_code_slot (code->key));
  if (slot != 0 && send (host, host->output, code, size))
    *slot = code->key;
}

/* With IS_URGENT wake the reader, to learn of a thread or to make room for its next stack.  */
CPYTHON_INLINE void
send_ids (struct cpython_host *host, struct thread *thread, int is_urgent)
{
  struct fetch_ids ids = { FETCH_IDS, host->pid, host->tid };
  __u64 output = host->output;
  if (is_urgent && host->now > host->scratch->wake_time + WAKE_INTERVAL)
    {
      host->scratch->wake_time = host->now;
      output = host->urgent_output;
    }
  if (send (host, output, &ids, sizeof ids))
    thread->ids_time = host->now;
}

static long
copy_page (__u32 index, struct cpython_host *host)
{
  (void) index;
  struct scratch *scratch = host->scratch;
  struct fetch_page *page = &scratch->page;
  page->address = scratch->next_page;
  scratch->next_page += FETCH_PAGE_SIZE;

  /* The kernel's own copy ends at the first page that is not present.  */
  if (scratch->next_page <= scratch->sampled_end)
    {
      if (cpython_read (host, page->bytes, 1, page->address) != 0)
	scratch->sampled_end = 0;
      return 0;
    }
  if (cpython_read (host, page->bytes, FETCH_PAGE_SIZE, page->address) != 0)
    return 0;
  page->kind = FETCH_PAGE;
  page->serial = *host->pages_sent + 1;
  if (!send (host, host->output, page, sizeof *page))
    return 1;
  *host->pages_sent = page->serial;
  return 0;
}

CPYTHON_INLINE void
fetch_stack (struct cpython_host *host, struct thread *thread)
{
  const __u64 *top = find (&tops, host->tid);
  const __u32 *receipt = find (&receipts, (__u32) host->output);
  if (top == 0 || receipt == 0 || host->now < host->scratch->rest_until)
    return;
  __u64 sp = ((const __u64 *) bpf_task_pt_regs (
      bpf_get_current_task_btf ()))[SP_INDEX];
  __u64 depth = *top - sp;
  if (depth <= host->settings->sampled_size
      || depth > host->settings->stack_limit)
    return;
  __u32 count
      = (__u32) ((depth + sp % FETCH_PAGE_SIZE - 1) / FETCH_PAGE_SIZE + 1);
  __u32 unread = *host->pages_sent - *receipt + count;
  if (unread + count > host->settings->page_limit)
    send_ids (host, thread, 1);
  if (unread > host->settings->page_limit)
    return;
  host->scratch->next_page = sp - sp % FETCH_PAGE_SIZE;
  host->scratch->sampled_end = sp + host->settings->sampled_size;
  bpf_loop (count, copy_page, host, 0);
}

static long
step (__u32 index, struct cpython_host *host)
{
  (void) index;
  return cpython_step (host, &host->scratch->walk);
}

/* Start the walk, and return whether the process has a CPython.  */
CPYTHON_INLINE int
start_python (struct cpython_host *host, struct thread *thread)
{
  struct cpython_walk *walk = &host->scratch->walk;
  const struct cpython_process *process = find (&pythons, host->pid);
  if (process == 0
      && (thread->is_stranger || (process = find (&pythons, 0)) == 0))
    return 0;
  walk->process = *process;

  struct bpf_pidns_info ids;
  if (bpf_get_ns_current_pid_tgid (process->namespace_device,
				   process->namespace_inode, &ids, sizeof ids)
	  == 0
      && cpython_start (host, walk))
    {
      walk->pid = host->pid;
      walk->tid = ids.pid;
      thread->is_stranger = 0;
      return 1;
    }

  /* It may have called exec.  */
  if (!thread->is_stranger)
    send_ids (host, thread, 1);
  thread->is_stranger = 1;
  return 0;
}

CPYTHON_INLINE void
fetch_python (struct cpython_host *host, struct thread *thread)
{
  struct cpython_walk *walk = &host->scratch->walk;
  int is_due = host->now > thread->search_time + SEARCH_INTERVAL;
  walk->searches = is_due ? CPYTHON_THREAD_LIMIT : SHORT_SEARCH;
  cpython_recall (host, walk, thread->state);
  bpf_loop (CPYTHON_STEP_LIMIT, step, host, 0);
  if (walk->frames.count != 0)
    {
      thread->state = walk->state;
      send (host, host->output, &walk->frames, cpython_frames_size (walk));
    }
  else if (is_due)
    thread->search_time = host->now;
}

CPYTHON_INLINE void
fetch (void *context, enum maps_output kind, int with_python)
{
  __u64 ids = bpf_get_current_pid_tgid ();
  __u32 cpu = bpf_get_smp_processor_id ();
  struct cpython_host host = { .context = context,
			       .settings = find (&settings, 0),
			       .scratch = find (&scratches, cpu),
			       .pid = (__u32) (ids >> 32),
			       .tid = (__u32) ids };
  struct thread *thread = find (&threads, host.tid % MAPS_THREAD_SLOTS);
  if (host.settings == 0 || host.scratch == 0 || thread == 0 || host.pid == 0
      || (kind == MAPS_OF_SWITCHES && host.settings->is_paused))
    return;
  host.pages_sent = &host.scratch->pages_sent[kind];
  host.output = kind * host.settings->cpu_count + cpu;
  host.urgent_output = MAPS_URGENT * host.settings->cpu_count + cpu;
  host.now = bpf_ktime_get_ns ();

  if (thread->tid != host.tid)
    *thread = (struct thread){ .tid = host.tid };
  if (host.now > thread->ids_time + IDS_INTERVAL)
    send_ids (&host, thread, thread->ids_time == 0);
  fetch_stack (&host, thread);
  if (with_python && start_python (&host, thread))
    fetch_python (&host, thread);

  struct fetch_cost cost
      = { FETCH_COST, (__u32) (bpf_ktime_get_ns () - host.now) };
  if (cost.ns < NOTABLE_COST)
    return;
  send (&host, host.output, &cost, sizeof cost);
  if (kind != MAPS_OF_SWITCHES)
    host.scratch->rest_until = host.now + (__u64) (1 + REST_FACTOR) * cost.ns;
}

/* The kernel takes far less time to check those without Python.  All let the sample be written.  */
#define PROGRAM(name, kind, with_python)     \
 SEC ("perf_event") int name (void *context) \
 {                                           \
  fetch (context, kind, with_python);        \
  return 1;                                  \
 }

PROGRAM (stack_at_sample, MAPS_OF_SAMPLES, 0)
PROGRAM (stack_at_switch, MAPS_OF_SWITCHES, 0)
PROGRAM (all_at_sample, MAPS_OF_SAMPLES, 1)
PROGRAM (all_at_switch, MAPS_OF_SWITCHES, 1)
