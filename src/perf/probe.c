/* Looking at a thread through /proc, without stopping it.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "perf/probe.h"

#include <sys/uio.h>

#include "util/clock.h"
#include "util/file.h"

/* What one of the files holds at most.  */
struct line
{
  char text[256];
};

static bool
read_line (int fd, struct line *line)
{
  ssize_t size
      = fd >= 0 ? pread (fd, line->text, sizeof line->text - 1, 0) : -1;
  line->text[size > 0 ? size : 0] = '\0';
  return size > 0;
}

static int
open_file (const struct event *event, const char *name)
{
  char path[64];
  snprintf (path, sizeof path, "/proc/%" PRIu32 "/task/%" PRIu32 "/%s",
	    event->pid, event->tid, name);
  return open (path, O_RDONLY | O_CLOEXEC);
}

static void
close_slot (struct probe_slot *slot)
{
  if (slot->tid == 0)
    return;
  file_close (slot->syscall);
  file_close (slot->wchan);
  slot->tid = 0;
}

void
probe_files_clear (struct probe_files *files)
{
  for (size_t i = 0; i < COUNT_OF (files->slots); i++)
    close_slot (&files->slots[i]);
}

/* Read the registers of the thread of EVENT into LINE, and leave its files in SLOT.  */
static bool
read_registers (struct probe_slot *slot, const struct event *event,
		struct line *line)
{
  /* The id may have been another thread's.  */
  if (slot->tid == event->tid && read_line (slot->syscall, line))
    return true;
  close_slot (slot);
  slot->tid = event->tid;
  slot->wchan = open_file (event, "wchan");
  slot->syscall = open_file (event, "syscall");
  return read_line (slot->syscall, line);
}

/* Return what the state letter of the thread of EVENT tells.  It takes no ptrace access.  */
static enum probe_finding
read_state (const struct event *event, bool *is_uninterruptible)
{
  struct line stat;
  AUTO_CLOSE int fd = open_file (event, "stat");
  const char *end = read_line (fd, &stat) ? strrchr (stat.text, ')') : NULL;
  char state = end != NULL && end[1] == ' ' ? end[2] : 'X';
  *is_uninterruptible = state == 'D';
  return strchr ("XZ", state) != NULL	? PROBE_GONE
	 : state == 'R'			? PROBE_RUNNABLE
	 : strchr ("Tt", state) != NULL ? PROBE_STOPPED
					: PROBE_BLOCKED;
}

/* Return whether a thread that sleeps in the kernel's function WCHAN is stopped or frozen.  */
static bool
is_held (const char *wchan)
{
  static const char *const functions[]
      = { "do_signal_stop",  "ptrace_stop", "do_jobctl_trap",
	  "do_freezer_trap", "get_signal",  "__refrigerator" };
  for (size_t i = 0; i < COUNT_OF (functions); i++)
    if (startswith (wchan, functions[i]))
      return true;
  return false;
}

/* The line is "NUMBER ARGUMENT... SP PC", with -1 and no arguments outside a system call.  */
static void
parse_registers (char *text, struct event *event)
{
  event->probe.system_call = strtol (text, &text, 10);
  while (*text == ' ')
    {
      event->sample.sp = event->sample.pc;
      event->sample.pc = strtoull (text + 1, &text, 16);
    }
  event->sample.has_user_side = event->sample.pc != 0;
}

void
probe_copy_stack (unsigned char *stack, size_t size, struct event *event)
{
  struct iovec here = { stack, size };
  struct iovec there = { (void *) (uintptr_t) event->sample.sp, size };
  ssize_t copied
      = process_vm_readv ((pid_t) event->tid, &here, 1, &there, 1, 0);
  event->probe.is_denied = copied < 0 && errno == EPERM;
  event->sample.stack = stack;
  event->sample.stack_size = copied > 0 ? (size_t) copied : 0;
  event->sample.stack_is_full = event->sample.stack_size == size;
}

static enum probe_finding
examine (struct probe_slot *slot, unsigned char *stack, size_t size,
	 struct event *event)
{
  struct line registers;
  struct line wchan;
  bool is_uninterruptible;
  if (!read_registers (slot, event, &registers))
    {
      event->probe.is_denied = errno == EACCES || errno == EPERM;
      return read_state (event, &is_uninterruptible);
    }
  if (startswith (registers.text, "running"))
    return PROBE_RUNNABLE;
  parse_registers (registers.text, event);
  if (!event->sample.has_user_side)
    return read_state (event, &is_uninterruptible);
  if (size != 0)
    probe_copy_stack (stack, size, event);

  bool has_wchan = read_line (slot->wchan, &wchan) && wchan.text[0] != '0';
  if (is_held (wchan.text))
    return PROBE_STOPPED;
  if (has_wchan && event->probe.system_call >= 0)
    return PROBE_IN_SYSTEM_CALL;
  enum probe_finding finding = read_state (event, &is_uninterruptible);
  if (finding != PROBE_BLOCKED)
    return finding;
  return event->probe.system_call >= 0 ? PROBE_IN_SYSTEM_CALL
	 : is_uninterruptible || strstr (wchan.text, "fault") != NULL
	     ? PROBE_IN_PAGE_FAULT
	     : PROBE_BLOCKED;
}

void
probe_thread (struct probe_files *files, uint32_t pid, uint32_t tid,
	      unsigned char *stack, size_t size, struct event *event)
{
  *event = (struct event){ .type = EVENT_PROBE,
			   .pid = pid,
			   .tid = tid,
			   .time = clock_ns (CLOCK_MONOTONIC),
			   .sample.mode = EVENT_IN_KERNEL };
  event->probe.finding = examine (&files->slots[tid % COUNT_OF (files->slots)],
				  stack, size, event);
  event->probe.end_time = clock_ns (CLOCK_MONOTONIC);
}

char *
probe_kernel_stack (uint32_t pid, uint32_t tid)
{
  return file_read_text ("/proc/%" PRIu32 "/task/%" PRIu32 "/stack", pid, tid);
}
