/* The floor: sample a command, and throw every sample away.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

/* Usage: discard HZ STACK_BYTES COMMAND [ARGUMENT...]

   It asks the kernel for what eu-stackprof does and shares no code with it.  Its
   rings hold a quarter of a second, and it wakes only when one is half full.  */

#include <linux/perf_event.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "arch/arch.h"

#define CPU_LIMIT 1024

static struct pollfd polls[CPU_LIMIT];
static struct perf_event_mmap_page *rings[CPU_LIMIT];

static int
open_rings (pid_t pid, unsigned long hz, unsigned stack)
{
  struct perf_event_attr attr = {
    .type = PERF_TYPE_SOFTWARE,
    .size = sizeof attr,
    .config = PERF_COUNT_SW_CPU_CLOCK,
    .sample_freq = hz,
    .sample_type = PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_TIME
		   | PERF_SAMPLE_REGS_USER | PERF_SAMPLE_STACK_USER,
    .sample_regs_user = arch_host ()->perf_register_mask,
    .sample_stack_user = stack,
  };
  attr.freq = attr.disabled = attr.enable_on_exec = attr.inherit = 1;
  attr.exclude_kernel = attr.mmap = attr.mmap2 = attr.comm = attr.task = 1;

  size_t size = (size_t) 512 << 10;
  while (size < hz * (stack + 384) / 4 && size < (size_t) 64 << 20)
    size *= 2;
  int count = 0;
  for (; count < sysconf (_SC_NPROCESSORS_CONF) && count < CPU_LIMIT; count++)
    {
      int fd = (int) syscall (SYS_perf_event_open, &attr, pid, count, -1, 0);
      polls[count] = (struct pollfd){ .fd = fd, .events = POLLIN };
      rings[count] = mmap (NULL, size + (size_t) sysconf (_SC_PAGESIZE),
			   PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
      if (rings[count] == MAP_FAILED)
	{
	  perror ("discard");
	  exit (1);
	}
    }
  return count;
}

int
main (int argc, char **argv)
{
  int gate[2];
  char go = 0;
  if (argc < 4 || arch_host () == NULL || pipe (gate) != 0)
    return 2;
  pid_t pid = fork ();
  if (pid == 0)
    {
      close (gate[1]);
      if (read (gate[0], &go, 1) == 1)
	execvp (argv[3], argv + 3);
      _exit (127);
    }

  int count = open_rings (pid, strtoul (argv[1], NULL, 10),
			  (unsigned) strtoul (argv[2], NULL, 10));
  if (write (gate[1], &go, 1) != 1)
    return 1;
  while (poll (polls, (nfds_t) count, -1) >= 0
	 && (polls[0].revents & POLLHUP) == 0)
    for (int i = 0; i < count; i++)
      __atomic_store_n (
	  &rings[i]->data_tail,
	  __atomic_load_n (&rings[i]->data_head, __ATOMIC_ACQUIRE),
	  __ATOMIC_RELEASE);
  int status;
  return waitpid (pid, &status, 0) != pid || status != 0;
}
