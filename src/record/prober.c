/* For --wall: which threads to look at, when, and how many stacks to take.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "record/prober.h"

#include <sched.h>
#include <sys/prctl.h>

#include "bpf/fetcher.h"
#include "collect/collect.h"
#include "collect/python.h"
#include "collect/timeline.h"
#include "perf/probe.h"
#include "util/alloc.h"
#include "util/clock.h"
#include "util/hash.h"

/* The mean time between looks: at the least; usually, so that a wait of 10 ms meets one; and
   while all waits have been long for CALM_NS, since waking is most of what we cost then.  Once
   that has been wrong, it takes DISTRUST_NS.  */
#define FASTEST_NS (NS_PER_MS / 2)
#define USUAL_NS (7 * NS_PER_MS)
#define CALM_TICK_NS (40 * NS_PER_MS)
#define CALM_NS (2 * NS_PER_SECOND)
#define DISTRUST_NS (60 * NS_PER_SECOND)

/* After a gap of this length, the waits that ended meanwhile had no fair chance to be seen.  */
#define BLIND_NS (25 * NS_PER_MS)

/* Looks are frequent while short waits take more than one part in so many of the last
   MEMORY_NS.  */
#define SHORT_PARTS 50
#define MEMORY_NS (100 * NS_PER_MS)

/* What may be done in a second, and in a burst.  A probe or a reading takes us some 30 or 10
   microseconds, and a stack takes the program 3 to 10.  */
#define PROBE_RATE 2000
#define PROBE_BURST 200
#define READING_RATE 500
#define READING_BURST 200
#define STACK_RATE 8000
#define STACK_BURST 500

/* Where there are too many switches to take all, a fair sample of them will do.  */
#define STORM_RATE (2 * STACK_RATE)
#define STORM_STACK_RATE 1000

/* The most probes between two readings of the rings, and the most threads that are weighed for
   one probe.  */
#define BATCH_LIMIT 128
#define CANDIDATES_PER_PROBE 64

/* A thread's waits are gathered for this long before its time in queues is read.  */
#define SETTLE_NS (10 * NS_PER_MS)

/* So many reads of Python's frames cost as much as a probe.  */
#define READS_PER_PROBE 30

#define RECHECK_NS (50 * NS_PER_MS)
#define CGROUP_INTERVAL_NS NS_PER_SECOND
#define KERNEL_FRAME_LIMIT 64

/* A thread that is to be probed.  */
struct candidate
{
  uint32_t pid;
  uint32_t tid;
  bool wants_stack;
  uint64_t interval_ns;
  bool is_on_our_cpu;
  /* Whether no switch has told of it yet.  */
  bool is_new;
};

struct prober
{
  struct collector *collector;
  struct timelines *timelines;
  struct sampler *sampler;
  struct probe_files files;
  unsigned char *stack;
  uint32_t stack_size;

  uint64_t period_ns;
  unsigned short random[3];

  /* When we last began to read the rings, had read them, and probed.  */
  uint64_t read_time;
  uint64_t last_time;
  uint64_t probe_time;
  uint64_t recheck_time;
  /* When the next look is due, and how long after the last that is.  */
  uint64_t due;
  uint64_t interval_ns;
  /* What may still be done; and what the timelines had counted when we last looked.  */
  double probes;
  double readings;
  double stacks;
  uint64_t births;
  uint64_t switches;
  uint64_t switch_stacks;
  uint64_t short_ns;
  double recent_short_ns;
  double recent_switches;
  /* Whether looks are rare, and how long it must be calm for that.  */
  bool is_dozing;
  uint64_t calm_ns;

  /* How many threads wanted a probe then.  */
  size_t crowd;
  VECTOR (struct candidate) chosen;

  int cgroup;
  uint64_t cgroup_time;
};

struct prober *
prober_begin (struct collector *collector, struct sampler *sampler,
	      uint32_t stack_size, uint64_t period_ns, int cgroup)
{
  struct prober *prober = xmalloc (sizeof *prober);
  uint64_t start = collector->timelines->options.start_time;
  *prober = (struct prober){
    .collector = collector,
    .timelines = collector->timelines,
    .sampler = sampler,
    .stack = xmalloc (MAX (stack_size, collector->options.stack_limit)),
    .stack_size = stack_size,

    .period_ns = MIN (MAX (period_ns, FASTEST_NS), USUAL_NS),
    .read_time = start,
    .last_time = start,
    .probe_time = start,
    .due = start,
    .probes = PROBE_BURST,
    .readings = READING_BURST,
    .stacks = STACK_BURST,
    .switches = collector->switches,
    .switch_stacks = collector->switch_stacks,
    .short_ns = collector->timelines->short_ns,
    .cgroup = cgroup,
    .calm_ns = CALM_NS,
  };

  /* With slack, our timer would go off together with the program's.  */
  prctl (PR_SET_TIMERSLACK, 1UL);
  uint64_t seed = hash_random ();
  memcpy (prober->random, &seed, sizeof prober->random);
  return prober;
}

void
prober_end (struct prober *prober)
{
  if (prober == NULL)
    return;
  fetcher_pause (prober->collector->fetcher, false);
  sampler_pause_stacks (prober->sampler, false, 0);
  free (prober->chosen.items);
  probe_files_clear (&prober->files);
  free (prober->stack);
  free (prober);
}

uint64_t
prober_due (const struct prober *prober)
{
  return prober->due;
}

void
prober_prepare (struct prober *prober)
{
  struct timelines *timelines = prober->timelines;
  struct account_wall *account = timelines->books.account;
  uint64_t now = clock_ns (CLOCK_MONOTONIC);
  uint64_t gap_ns = now - prober->read_time;
  uint64_t delay_ns = gap_ns - MIN (gap_ns, prober->interval_ns);
  prober->read_time = now;
  timelines->is_blind = gap_ns > BLIND_NS;
  timelines->is_late = delay_ns > BLIND_NS;
  account->longest_delay_ns = MAX (account->longest_delay_ns, delay_ns);
}

static void
feed (struct prober *prober, const struct event *event)
{
  struct event_sink sink = collect_sink (prober->collector);
  sink.take (sink.context, event);
}

/* Put the kernel's frames of the thread of EVENT in CHAIN, if it is sampled and we may see
   them.  */
static void
add_kernel_frames (struct prober *prober, struct event *event,
		   uint64_t chain[KERNEL_FRAME_LIMIT])
{
  struct kallsyms *kallsyms = prober->collector->kallsyms;
  if (!prober->timelines->options.with_kernel || kallsyms == NULL)
    return;
  AUTO_FREE char *text = probe_kernel_stack (event->pid, event->tid);
  size_t count = 0;
  for (const char *line = text; line != NULL && count < KERNEL_FRAME_LIMIT
				&& (line = strstr (line, "] ")) != NULL;
       line = strchr (line, '\n'))
    {
      size_t length = strcspn (line += 2, "+\n");
      uint64_t pc = kallsyms_lookup (kallsyms, line, length);
      if (pc != 0 && line[length] == '+')
	chain[count++] = pc + strtoull (line + length + 1, NULL, 16);
    }
  event->sample.chain = (const unsigned char *) chain;
  event->sample.chain_count = count;
  event->probe.end_time = clock_ns (CLOCK_MONOTONIC);
}

/* Only the code at its pc tells whether the thread of EVENT is one of 32 bits, or where that has
   no file, the height of its addresses.  */
static void
find_arch (const struct prober *prober, struct event *event)
{
  const struct arch *host = arch_host ();
  const struct process *process
      = tracker_process (prober->collector->tracker, event->pid);
  if (host == NULL || process == NULL || !event->sample.has_user_side)
    return;
  const struct mapping *mapping = maps_find (&process->maps, event->sample.pc);
  bool is_low = host->word_size == 8
		&& (event->sample.sp | event->sample.pc) <= UINT32_MAX;
  event->sample.arch = mapping != NULL && mapping->binary != NULL
			       && mapping->binary->arch != NULL
			   ? mapping->binary->arch
		       : is_low ? host->compat
				: host;
  if (event->sample.arch == NULL)
    event->probe.system_call = ARCH_SOME_SYSTEM_CALL;
}

/* The stack of THREAD has filled the copy in EVENT, so take all of it if it is not too deep.  A
   first thread's ends where the copy must; of another we need to know the top.  */
static void
probe_deeper (struct prober *prober, const struct thread *thread,
	      struct event *event)
{
  uint64_t limit = prober->collector->options.stack_limit;
  uint64_t size = thread->top.address != 0
		      ? thread->top.address - event->sample.sp
		  : thread->tid == event->pid ? limit
					      : 0;
  if (size <= prober->stack_size || size > limit)
    return;
  probe_copy_stack (prober->stack, (size_t) size, event);
  event->probe.end_time = clock_ns (CLOCK_MONOTONIC);
  prober->probes
      -= (double) event->sample.stack_size / (4 * prober->stack_size);
}

static void
probe (struct prober *prober, const struct candidate *candidate)
{
  struct event event;
  struct schedstat times;
  uint64_t chain[KERNEL_FRAME_LIMIT];
  struct thread *thread
      = map_get_pointer (&prober->collector->tracker->threads, candidate->tid);
  probe_thread (&prober->files, candidate->pid, candidate->tid, prober->stack,
		candidate->wants_stack ? prober->stack_size : 0, &event);
  if (thread != NULL && event.sample.stack_is_full
      && event.probe.finding >= PROBE_STOPPED)
    probe_deeper (prober, thread, &event);
  find_arch (prober, &event);
  if (event.probe.finding >= PROBE_STOPPED && candidate->wants_stack)
    add_kernel_frames (prober, &event, chain);

  /* The first figure of the scheduler is the one that later ones are measured from.  */
  bool has_times = candidate->is_new && procfs_schedstat (event.tid, &times);
  if (has_times)
    {
      event.probe.running_ns = times.running_ns;
      feed (prober, &(struct event){ .type = EVENT_SCHEDSTAT,
				     .pid = event.pid,
				     .tid = event.tid,
				     .queued_ns = times.queued_ns });
    }

  if (thread != NULL && event.probe.finding >= PROBE_STOPPED
      && event.sample.stack_size != 0)
    {
      prober->probes -= (double) python_probe (prober->collector, thread)
			/ READS_PER_PROBE;
      event.probe.end_time = clock_ns (CLOCK_MONOTONIC);
    }

  /* A thread that began to wait after we were due may have decided when we run, by leaving us
     its CPU.  */
  event.probe.fair_time
      = candidate->is_on_our_cpu ? MIN (prober->due, event.time) : event.time;
  event.probe.interval_ns = candidate->interval_ns;
  feed (prober, &event);
}

/* Return the claim of TIMELINE to a probe at NOW: the age of its wait, or zero.  */
static double
claim_of (const struct prober *prober, const struct timeline *timeline,
	  uint64_t now)
{
  return timeline_wants_probe (prober->timelines, timeline, now)
	     ? (double) (MAX (now, timeline->since) - timeline->since + 1)
	     : 0;
}

/* Probe all that want it or, if the budget does not reach, a random few.  Chances go by age, so
   that long waits are seen first, and waits of one length are seen alike.  */
static void
probe_some (struct prober *prober, uint64_t now)
{
  double allowed = MIN (prober->probes, BATCH_LIMIT);
  if (allowed < 1
      || allowed < MIN ((double) prober->crowd / CANDIDATES_PER_PROBE,
			BATCH_LIMIT))
    return;
  struct timeline *timeline;
  double claims = 0;
  prober->crowd = 0;
  TAILQ_FOREACH (timeline, &prober->timelines->lists[LIST_UNPROBED], link)
    {
      double claim = claim_of (prober, timeline, now);
      claims += claim;
      prober->crowd += claim != 0;
    }

  uint32_t cpu = (uint32_t) sched_getcpu ();
  double interval = (double) (now - prober->probe_time);
  prober->probe_time = now;
  prober->chosen.count = 0;
  TAILQ_FOREACH (timeline, &prober->timelines->lists[LIST_UNPROBED], link)
    {
      double claim = claim_of (prober, timeline, now);
      double chance = (double) prober->crowd <= allowed
			  ? 1
			  : MIN (allowed * claim / claims, 1);
      if (claim != 0 && erand48 (prober->random) < chance)
	VECTOR_ADD (&prober->chosen, timeline->thread->process->pid,
		    timeline->thread->tid, timeline_wants_stack (timeline),
		    (uint64_t) (interval / chance),
		    prober->sampler->cpus.items[timeline->ring] == cpu,
		    timeline->phase == PHASE_UNKNOWN);
    }
  VECTOR_FOREACH (candidate, &prober->chosen)
    probe (prober, candidate);
  prober->probes -= (double) prober->chosen.count;
  prober->crowd -= prober->chosen.count;
}

/* No record tells of a waking, and the scheduler counts the time since only when the thread gets a
   CPU, which may be after the run.  So now and then look at one more that is asleep.  */
static void
recheck_one (struct prober *prober, uint64_t now)
{
  const struct timeline *timeline
      = TAILQ_FIRST (&prober->timelines->lists[LIST_ASLEEP]);
  if (timeline == NULL || now < prober->recheck_time + RECHECK_NS)
    return;
  prober->recheck_time = now;
  probe (prober, &(struct candidate){ timeline->thread->process->pid,
				      .tid = timeline->thread->tid });
}

/* Read the scheduler's figures of the threads that have been unsettled since before TIME.  */
static void
read_some (struct prober *prober, uint64_t time)
{
  for (const struct timeline *timeline;
       prober->readings >= 1
       && (timeline = TAILQ_FIRST (&prober->timelines->unsettled)) != NULL
       && timeline->unsettled_since <= time;
       prober->readings--)
    {
      struct schedstat times;
      struct event event = { .type = EVENT_SCHEDSTAT,
			     .pid = timeline->thread->process->pid,
			     .tid = timeline->thread->tid };
      event.queued_ns = procfs_schedstat (event.tid, &times) ? times.queued_ns
							     : UINT64_MAX;
      feed (prober, &event);
    }
}

/* No record tells of a thread that leaves the cgroup, so it is taken to have left right after it
   was last seen there.  */
static void
drop_strangers (struct prober *prober, uint64_t now)
{
  AUTO (map_clear) struct map members = { 0 };
  procfs_cgroup_threads (prober->cgroup, &members);
  MAP_FOREACH (slot, &prober->collector->tracker->threads)
    {
      const struct thread *thread = map_pointer_in (slot);
      if (thread->timeline != NULL && map_get (&members, thread->tid) == 0
	  && (!thread->timeline->has_run
	      || procfs_thread_is_alive (thread->tid)))
	timeline_end (prober->timelines, thread->timeline,
		      prober->cgroup_time);
    }
  prober->cgroup_time = now;
}

/* Return BUDGET after SECONDS more at RATE, up to BURST.  */
static double
refill (double budget, double seconds, double rate, double burst)
{
  return MAX (budget, MIN (budget + seconds * rate, burst));
}

/* Each new thread brings a probe with it, so that all are seen once.  */
static void
update_budgets (struct prober *prober, uint64_t now)
{
  const struct timelines *timelines = prober->timelines;
  uint64_t stacks = prober->collector->switch_stacks;
  double seconds = clock_seconds (now - prober->last_time);
  double most_probes
      = PROBE_BURST + (double) prober->collector->tracker->live_threads;
  prober->probes
      = MIN (refill (prober->probes, seconds, PROBE_RATE, PROBE_BURST)
		 + (double) (timelines->births - prober->births),
	     most_probes);
  prober->readings
      = refill (prober->readings, seconds, READING_RATE, READING_BURST);
  double fading = 1 + seconds / clock_seconds (MEMORY_NS);
  prober->recent_short_ns
      = prober->recent_short_ns / fading
	+ (double) (timelines->short_ns - prober->short_ns);
  prober->recent_switches
      = prober->recent_switches / fading
	+ (double) (prober->collector->switches - prober->switches);
  bool is_storm
      = prober->recent_switches > STORM_RATE * clock_seconds (MEMORY_NS);
  prober->stacks = refill (
      prober->stacks - (double) (stacks - prober->switch_stacks), seconds,
      is_storm ? STORM_STACK_RATE : STACK_RATE, STACK_BURST);
  prober->switches = prober->collector->switches;
  prober->births = timelines->births;
  prober->switch_stacks = stacks;
  prober->short_ns = timelines->short_ns;
  prober->last_time = now;
}

/* Return the time from NOW to the next look.  Chance keeps it out of step with the program.  */
static uint64_t
choose_interval (struct prober *prober, uint64_t now)
{
  bool is_calm = now > prober->timelines->brief_time + prober->calm_ns;
  if (prober->is_dozing && !is_calm)
    prober->calm_ns = DISTRUST_NS;
  prober->is_dozing = is_calm;
  double chance = erand48 (prober->random);
  if (prober->recent_short_ns > (double) MEMORY_NS / SHORT_PARTS
      || prober->crowd != 0 || prober->stacks < STACK_BURST / 2.0)
    return (uint64_t) ((double) prober->period_ns * (0.5 + chance));
  return (uint64_t) ((double) (is_calm ? CALM_TICK_NS : USUAL_NS)
		     * (0.85 + 0.3 * chance));
}

void
prober_work (struct prober *prober, bool is_last)
{
  uint64_t now = clock_ns (CLOCK_MONOTONIC);
  update_budgets (prober, now);
  fetcher_pause (prober->collector->fetcher, prober->stacks < 0);
  sampler_pause_stacks (prober->sampler, prober->stacks < 0,
			prober->collector->tracker->live_threads);
  if (now < prober->due && !is_last)
    return;

  if (prober->cgroup >= 0
      && (is_last || prober->cgroup_time == 0
	  || now > prober->cgroup_time + CGROUP_INTERVAL_NS))
    drop_strangers (prober, now);
  recheck_one (prober, now);
  probe_some (prober, now);
  read_some (prober, is_last ? UINT64_MAX : now - SETTLE_NS);

  prober->interval_ns = choose_interval (prober, now);
  prober->due = now + prober->interval_ns;
}
