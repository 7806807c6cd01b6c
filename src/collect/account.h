/* What was seen during a run, and what was not.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef COLLECT_ACCOUNT_H
#define COLLECT_ACCOUNT_H 1

#include "profile/unwind_end.h"
#include "runtime/runtimes.h"
#include "util/intern.h"

/* The kernel's TASK_COMM_LEN.  */
#define ACCOUNT_NAME_SIZE 16

/* Why a stack that was in Python code lacks frames of that.  */
enum python_lack
{
  LACK_NONE,
  LACK_VERSION,
  /* BPF is not running; and for the second, --jit would give the functions too.  */
  LACK_BPF,
  LACK_BPF_OR_JIT,
  LACK_TRACEPOINT,
  /* The process was new to us, or the frames were changing.  */
  LACK_MOMENT,
  LACKS
};

/* One process, or with PROCESSES above one, several of one name.  */
struct account_row
{
  uint32_t pid;
  char name[ACCOUNT_NAME_SIZE];
  uint32_t max_frames;
  uint64_t processes;
  uint64_t samples;
  /* Those that lay in no code that we could identify.  */
  uint64_t unplaced_samples;
};

/* The trouble with the code of one runtime.  */
struct account_runtime
{
  /* Stacks that stop or have a gap in it, for lack of usable CFI.  */
  uint64_t broken_stacks;
  /* Samples in its JIT code that no map names; the most that one process had; and
     that process, if it is still running.  */
  uint64_t nameless_samples;
  uint64_t most_nameless;
  uint32_t running_pid;
};

/* Where the time of --wall went.  All but the IDLE figures are of the threads that ran.  */
struct account_wall
{
  uint64_t threads;
  uint64_t idle_threads;
  uint64_t idle_ns;
  uint64_t idle_unseen_ns;
  uint64_t running_ns;
  uint64_t blocked_ns;
  uint64_t stopped_ns;
  uint64_t queued_ns;
  uint64_t lost_ns;
  /* The waits whose own stack was seen; that were shared among such waits; and that have
     none, apart from those that began with a preemption, which come last.  */
  uint64_t seen_ns;
  uint64_t shared_ns;
  uint64_t unseen_ns;
  uint64_t unseen_preempted_ns;
  /* The part of the first whose stack is not whole.  */
  uint64_t cut_ns;
  /* The part of the third that ended while the probes were late, and their longest delay.  */
  uint64_t unattended_ns;
  uint64_t longest_delay_ns;
  /* Blocked time of which the scheduler did not tell how much was spent queued.  */
  uint64_t unchecked_ns;
  /* The name of the last process that we were not allowed to probe, or "".  */
  char denied_name[ACCOUNT_NAME_SIZE];
};

struct account
{
  /* The stacks that ended for each reason.  One with a gap counts as
     UNWIND_NO_CFI.  Those that were whole until the stack tree lacked the room
     are counted apart.  */
  uint64_t ends[UNWIND_ENDS];
  uint64_t folded_stacks;
  struct account_runtime runtimes[RUNTIMES];
  /* The stacks with each enum python_lack; and the N of 3.N, or zero, for LACK_VERSION.  */
  uint64_t python_lacks[LACKS];
  unsigned unknown_python;
  struct account_wall wall;
  /* Stacks that CFI led astray, outside those runtimes.  */
  uint64_t misled_stacks;
  /* Whether code without CFI could not be read, for want of Capstone.  */
  bool lacks_capstone;
  /* Samples from outside our PID namespace, from a guest, or from a task that
     had lost its pid.  They are in no output.  */
  uint64_t foreign_samples;
  /* Samples placed by mappings that a loss may have made stale.  */
  uint64_t doubtful_samples;
  /* Second copies of samples, from threads that have two events.  */
  uint64_t duplicate_samples;
  /* The time that BPF took for deep stacks, which is left out of the samples.  */
  uint64_t fetching_ns;
  /* Rings that filled without the kernel saying what that cost.  */
  uint64_t unconfirmed_losses;
  /* Maps of JIT code that were refused for their owner.  */
  uint64_t distrusted_maps;
  /* Jitdump files that could not be opened, or read to their end.  */
  uint64_t broken_dumps;
  /* How many tasks ended; how many the kernel stopped sampling at their exec,
     and the name of the last of those.  */
  uint64_t exits;
  uint64_t dropped_execs;
  char dropped_name[ACCOUNT_NAME_SIZE];

  /* The processes that had samples: the ROW_LIMIT with the most, and the rest
     summed by name.  */
  uint64_t processes;
  size_t row_limit;
  VECTOR (struct account_row) rows;
  VECTOR (struct account_row) sums;
  struct intern sum_names;
};

extern void account_add_process (struct account *account,
				 const struct account_row *row);

/* Put the rows and sums in order, most samples first.  Add no more.  */
extern void account_sort (struct account *account);
extern void account_clear (struct account *account);

/* Add the figures of ROW to SUM.  */
extern void account_add_to (struct account_row *sum,
			    const struct account_row *row);

#endif
