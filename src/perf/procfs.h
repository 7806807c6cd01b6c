/* What /proc and /sys say about processes and CPUs.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef PERF_PROCFS_H
#define PERF_PROCFS_H 1

#include "util/map.h"
#include "util/vector.h"

struct event_sink;

/* Free the items to release it.  */
struct id_list
{
  VECTOR (uint32_t);
};

/* Return whether /proc is mounted, and is that of our PID namespace.  */
extern bool procfs_is_ours (void);

/* Add to LIST the threads of process PID, or for zero all processes.  */
extern void procfs_list (uint32_t pid, struct id_list *list);

/* Add to FAMILY the live children of process PID, except those in the set KNOWN, which gets them
   too.  */
extern void procfs_children (uint32_t pid, struct id_list *family,
			     struct map *known);

/* Add to LIST the CPUs of the file NAME, such as "online", of
   /sys/devices/system/cpu.  There is always one.  */
extern void procfs_cpus (const char *name, struct id_list *list);

/* Add to LIST the numbers of TEXT, such as "0-3,8".  */
extern void procfs_parse_cpus (const char *text, struct id_list *list);

/* Where CPUs are of several kinds, map each in TYPES to the type of its PMU.  */
extern void procfs_core_pmus (struct map *types);

/* Add to the set TIDS the threads of the cgroup whose folder is open as FD, and of those
   below it.  */
extern void procfs_cgroup_threads (int fd, struct map *tids);

/* Return the process that has the thread TID, or zero.  */
extern uint32_t procfs_process_of (uint32_t tid);

/* Return whether thread TID exists and is no zombie; and whether process PID has
   such a thread.  */
extern bool procfs_thread_is_alive (uint32_t tid);
extern bool procfs_process_is_alive (uint32_t pid);

/* Give SINK events for the threads and mappings that process PID has now, which
   the kernel never reports.  */
extern void procfs_describe (uint32_t pid, const struct event_sink *sink);

/* Give SINK the name of thread TID and the mappings of its process PID.  Return
   false if it is gone.  */
extern bool procfs_reread (uint32_t pid, uint32_t tid,
			   const struct event_sink *sink);

/* CPU time used so far.  */
struct cpu_time
{
  uint64_t user_ns;
  uint64_t kernel_ns;
  /* For a whole virtual machine: how long its host kept it waiting.  */
  uint64_t stolen_ns;
};

/* Add to *TIME that of process PID and, WITH_CHILDREN, of the children that it
   has waited for; or for zero, that of the whole machine.  */
extern bool procfs_add_cpu_time (uint32_t pid, bool with_children,
				 struct cpu_time *time);

/* The same for thread TID alone, and for the cgroup whose folder is open as FD.  */
extern bool procfs_add_thread_time (uint32_t tid, struct cpu_time *time);
extern bool procfs_add_cgroup_time (int fd, struct cpu_time *time);

/* For how long a thread has been on a CPU and has waited for one, and how often
   it was given one.  */
struct schedstat
{
  uint64_t running_ns;
  uint64_t queued_ns;
  uint64_t timeslices;
};

extern bool procfs_schedstat (uint32_t tid, struct schedstat *times);

/* The same in two parts, as to open the file costs most.  The first returns a descriptor or -1.  */
extern int procfs_open_schedstat (uint32_t tid);
extern bool procfs_read_schedstat (int fd, struct schedstat *times);

#endif
