/* What /proc and /sys say about processes and CPUs.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "perf/procfs.h"

#include <dirent.h>

#include "event/event.h"
#include "util/clock.h"
#include "util/file.h"
#include "util/procmaps.h"

#define CPU_LIMIT 65536
#define PMU_FOLDER "/sys/bus/event_source/devices"

bool
procfs_is_ours (void)
{
  char link[32] = "";
  return readlink ("/proc/self", link, sizeof link - 1) > 0
	 && strtol (link, NULL, 10) == getpid ();
}

void
procfs_list (uint32_t pid, struct id_list *list)
{
  char path[32] = "/proc";
  if (pid != 0)
    snprintf (path, sizeof path, "/proc/%" PRIu32 "/task", pid);
  DIR *folder = opendir (path);
  if (folder == NULL)
    return;
  for (struct dirent *entry; (entry = readdir (folder)) != NULL;)
    if (isdigit ((unsigned char) entry->d_name[0]))
      VECTOR_PUSH (list, (uint32_t) strtoul (entry->d_name, NULL, 10));
  closedir (folder);
}

void
procfs_parse_cpus (const char *text, struct id_list *list)
{
  for (char *end; isdigit ((unsigned char) *text); text = end + (*end == ','))
    {
      unsigned long first = strtoul (text, &end, 10);
      unsigned long last = *end == '-' ? strtoul (end + 1, &end, 10) : first;
      for (unsigned long cpu = first; cpu <= last && cpu < CPU_LIMIT; cpu++)
	VECTOR_PUSH (list, (uint32_t) cpu);
    }
}

void
procfs_children (uint32_t pid, struct id_list *family, struct map *known)
{
  AUTO_FREE struct id_list threads = { 0 };
  procfs_list (pid, &threads);
  VECTOR_FOREACH (thread, &threads)
    {
      AUTO_FREE char *text = file_read_text (
	  "/proc/%" PRIu32 "/task/%" PRIu32 "/children", pid, *thread);
      uint32_t child;
      for (char *rest = text;
	   rest != NULL
	   && (child = (uint32_t) strtoul (rest, &rest, 10)) != 0;)
	if ((*map_at (known, child))++ == 0 && procfs_process_is_alive (child))
	  VECTOR_PUSH (family, child);
    }
}

void
procfs_cpus (const char *name, struct id_list *list)
{
  AUTO_FREE char *text = file_read_text ("/sys/devices/system/cpu/%s", name);
  procfs_parse_cpus (text ?: "", list);

  /* A chroot may lack /sys.  */
  if (list->count == 0)
    for (long cpu = 0; cpu == 0 || cpu < sysconf (_SC_NPROCESSORS_CONF); cpu++)
      VECTOR_PUSH (list, (uint32_t) cpu);
}

void
procfs_core_pmus (struct map *types)
{
  DIR *folder = opendir (PMU_FOLDER);
  if (folder == NULL)
    return;
  for (struct dirent *entry; (entry = readdir (folder)) != NULL;)
    {
      AUTO_FREE struct id_list cpus = { 0 };
      AUTO_FREE char *list
	  = file_read_text (PMU_FOLDER "/%s/cpus", entry->d_name);
      AUTO_FREE char *type
	  = file_read_text (PMU_FOLDER "/%s/type", entry->d_name);
      uint64_t number = type != NULL ? strtoull (type, NULL, 10) : 0;
      if (list != NULL && number != 0)
	procfs_parse_cpus (list, &cpus);
      VECTOR_FOREACH (cpu, &cpus)
	*map_at (types, *cpu) = number;
    }
  closedir (folder);
}

uint32_t
procfs_process_of (uint32_t tid)
{
  AUTO_FREE char *text = file_read_text ("/proc/%" PRIu32 "/status", tid);
  const char *line = text != NULL ? strstr (text, "\nTgid:") : NULL;
  return line != NULL
	     ? (uint32_t) strtoul (line + strlen ("\nTgid:"), NULL, 10)
	     : 0;
}

/* Copy the name of thread TID to NAME.  Return whether it is alive.  */
static bool
read_thread (uint32_t tid, char name[EVENT_NAME_SIZE])
{
  /* The name may hold anything, parentheses included.  */
  AUTO_FREE char *text
      = file_read_text ("/proc/%" PRIu32 "/task/%" PRIu32 "/stat", tid, tid);
  const char *open = text != NULL ? strchr (text, '(') : NULL;
  const char *close = open != NULL ? strrchr (open, ')') : NULL;
  bool is_alive
      = close != NULL && close[1] == ' ' && close[2] != 'Z' && close[2] != 'X';
  snprintf (name, EVENT_NAME_SIZE, "%.*s",
	    close != NULL ? (int) (close - open - 1) : 0,
	    close != NULL ? open + 1 : "");
  return is_alive;
}

bool
procfs_thread_is_alive (uint32_t tid)
{
  char name[EVENT_NAME_SIZE];
  return read_thread (tid, name);
}

bool
procfs_process_is_alive (uint32_t pid)
{
  AUTO_FREE struct id_list threads = { 0 };
  bool is_alive = procfs_thread_is_alive (pid);
  if (!is_alive)
    procfs_list (pid, &threads);
  for (size_t i = 0; !is_alive && i < threads.count; i++)
    is_alive = procfs_thread_is_alive (threads.items[i]);
  return is_alive;
}

/* Give SINK the executable mappings that TID sees.  Return whether it sees any
   at all.  */
static bool
describe_maps (uint32_t pid, uint32_t tid, const struct event_sink *sink)
{
  AUTO_FREE char *text = file_read_text ("/proc/%" PRIu32 "/maps", tid);
  bool ok = text != NULL && text[0] != '\0';
  struct procmaps_entry entry;
  for (char *rest = text; procmaps_next (&rest, &entry);)
    {
      struct event event = { .type = EVENT_MAP, .pid = pid, .tid = tid };
      event.map
	  = (struct event_map){ .start_pc = entry.start_pc,
				.size = entry.size,
				.offset = entry.offset,
				.path = entry.path[0] != '\0' ? entry.path
							      : "//anon",
				.device = entry.device,
				.inode = entry.inode };
      if (entry.is_code)
	sink->take (sink->context, &event);
    }
  return ok;
}

static void
describe_name (uint32_t pid, uint32_t tid, const char *name, bool is_exec,
	       const struct event_sink *sink)
{
  struct event event = {
    .type = EVENT_NAME, .pid = pid, .tid = tid, .name = { name, is_exec }
  };
  sink->take (sink->context, &event);
}

void
procfs_describe (uint32_t pid, const struct event_sink *sink)
{
  char process_name[EVENT_NAME_SIZE];
  AUTO_FREE struct id_list threads = { 0 };
  read_thread (pid, process_name);
  procfs_list (pid, &threads);

  bool is_known = false;
  bool has_maps = false;
  VECTOR_FOREACH (tid, &threads)
    {
      char name[EVENT_NAME_SIZE];
      if (!read_thread (*tid, name))
	continue;
      if (!is_known)
	describe_name (pid, *tid, process_name, true, sink);
      is_known = true;
      describe_name (pid, *tid, name, false, sink);
      has_maps = has_maps || describe_maps (pid, *tid, sink);
    }
}

bool
procfs_reread (uint32_t pid, uint32_t tid, const struct event_sink *sink)
{
  char name[EVENT_NAME_SIZE];
  if (!read_thread (tid, name))
    return describe_maps (pid, pid, sink);
  describe_name (pid, tid, name, false, sink);
  return describe_maps (pid, tid, sink);
}

/* Add to *TIME the ticks in TEXT, which is freed: the stat file of a task, or
   else of the machine.  KINDS has a letter for each field from the first time.  */
static bool
add_ticks (char *text, bool is_task, const char *kinds, struct cpu_time *time)
{
  char *field = text == NULL ? NULL
		: is_task    ? strrchr (text, ')')
			     : strchr (text, ' ');
  for (int i = 2; is_task && field != NULL && i < 14; i++)
    field = strchr (field + 1, ' ');

  uint64_t tick = NS_PER_SECOND / (uint64_t) sysconf (_SC_CLK_TCK);
  bool ok = field != NULL;
  for (; ok && *kinds != '\0'; kinds++)
    {
      uint64_t ns = tick * strtoull (field, &field, 10);
      time->user_ns += *kinds == 'u' ? ns : 0;
      time->kernel_ns += *kinds == 'k' ? ns : 0;
      time->stolen_ns += *kinds == 's' ? ns : 0;
    }
  free (text);
  return ok;
}

bool
procfs_add_cpu_time (uint32_t pid, bool with_children, struct cpu_time *time)
{
  /* For the machine: user, nice, system, idle, iowait, irq, softirq, steal.  For
     a process: user, system, and the same for its children.  */
  return pid == 0 ? add_ticks (file_read_text ("/proc/stat"), false,
			       "uuk--kks", time)
		  : add_ticks (file_read_text ("/proc/%" PRIu32 "/stat", pid),
			       true, with_children ? "ukuk" : "uk", time);
}

bool
procfs_add_thread_time (uint32_t tid, struct cpu_time *time)
{
  return add_ticks (
      file_read_text ("/proc/%" PRIu32 "/task/%" PRIu32 "/stat", tid, tid),
      true, "uk", time);
}

int
procfs_open_schedstat (uint32_t tid)
{
  AUTO_FREE char *path = xasprintf ("/proc/%" PRIu32 "/schedstat", tid);
  return open (path, O_RDONLY | O_CLOEXEC);
}

bool
procfs_schedstat (uint32_t tid, struct schedstat *times)
{
  AUTO_CLOSE int fd = procfs_open_schedstat (tid);
  return procfs_read_schedstat (fd, times);
}

bool
procfs_read_schedstat (int fd, struct schedstat *times)
{
  char text[3 * sizeof "18446744073709551615" + 1] = "";
  if (pread (fd, text, sizeof text - 1, 0) <= 0)
    return false;
  char *rest;
  times->running_ns = strtoull (text, &rest, 10);
  times->queued_ns = strtoull (rest, &rest, 10);
  times->timeslices = strtoull (rest, NULL, 10);
  return true;
}

bool
procfs_add_cgroup_time (int fd, struct cpu_time *time)
{
  AUTO_FREE char *text = file_read_text ("/proc/self/fd/%d/cpu.stat", fd);
  const char *user = text != NULL ? strstr (text, "user_usec ") : NULL;
  const char *kernel = user != NULL ? strstr (text, "system_usec ") : NULL;
  if (kernel != NULL)
    {
      time->user_ns += 1000 * strtoull (strchr (user, ' '), NULL, 10);
      time->kernel_ns += 1000 * strtoull (strchr (kernel, ' '), NULL, 10);
    }
  return kernel != NULL;
}

void
procfs_cgroup_threads (int fd, struct map *tids)
{
  AUTO_FREE char *text = file_read_text ("/proc/self/fd/%d/cgroup.threads", fd)
			     ?: file_read_text ("/proc/self/fd/%d/tasks", fd);
  for (char *rest = text; rest != NULL && isdigit ((unsigned char) *rest);
       rest += *rest == '\n')
    *map_at (tids, strtoull (rest, &rest, 10)) = 1;

  int own = openat (fd, ".", O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  DIR *folder = own >= 0 ? fdopendir (own) : NULL;
  if (folder == NULL)
    {
      file_close (own);
      return;
    }
  for (struct dirent *entry; (entry = readdir (folder)) != NULL;)
    if (entry->d_type == DT_DIR && strcmp (entry->d_name, ".") != 0
	&& strcmp (entry->d_name, "..") != 0)
      {
	AUTO_CLOSE int child = openat (own, entry->d_name, O_PATH | O_CLOEXEC);
	procfs_cgroup_threads (child, tids);
      }
  closedir (folder);
}
