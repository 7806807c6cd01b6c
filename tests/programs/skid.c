/* A library to preload, which moves samples as a precise event does.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

/* SKID is "START SIZE TO" in hex.  Samples in that range get TO for their address,
   and keep the stack and the call chain of the later interrupt.  Rings cannot be
   written, so the profiler is shown copies, which fill when it stops its events.  */

#include <linux/perf_event.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#define RING_LIMIT 1024
#define REGISTERS 20

static struct perf_event_mmap_page *rings[RING_LIMIT], *copies[RING_LIMIT];

void *
mmap (void *addr, size_t len, int prot, int flags, int fd, off_t offset)
{
  void *real = (void *) syscall (SYS_mmap, addr, len, prot, flags, fd, offset);
  uint64_t id;
  if (real == MAP_FAILED || fd >= RING_LIMIT
      || syscall (SYS_ioctl, fd, PERF_EVENT_IOC_ID, &id) != 0)
    return real;
  rings[fd] = real;
  copies[fd] = (void *) syscall (SYS_mmap, NULL, len, prot,
				 MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  return copies[fd];
}

/* A ring that stayed would use up an ordinary user's locked memory.  */
int
munmap (void *addr, size_t len)
{
  for (int fd = 0; fd < RING_LIMIT; fd++)
    if (rings[fd] != NULL && copies[fd] == addr)
      {
	syscall (SYS_munmap, rings[fd], len);
	rings[fd] = NULL;
      }
  return (int) syscall (SYS_munmap, addr, len);
}

/* WORDS are the header, ip, tid, time, the chain's length, the chain, the ABI
   and the registers.  */
static void
move (uint64_t *words)
{
  char *text = getenv ("SKID");
  if (text == NULL)
    abort ();
  uint64_t start = strtoull (text, &text, 16);
  uint64_t size = strtoull (text, &text, 16);
  uint64_t to = strtoull (text, NULL, 16);
  uint64_t *registers = words + 6 + words[4];
  if (words[1] - start >= size)
    return;
  for (int i = 0; i < REGISTERS; i++)
    if (registers[i] == words[1])
      registers[i] = to;
  words[1] = to;
}

int
ioctl (int fd, unsigned long request, ...)
{
  va_list arguments;
  va_start (arguments, request);
  long result = syscall (SYS_ioctl, fd, request, va_arg (arguments, long));
  va_end (arguments);
  if (request != PERF_EVENT_IOC_DISABLE || fd >= RING_LIMIT
      || rings[fd] == NULL)
    return (int) result;

  char *data = (char *) copies[fd] + rings[fd]->data_offset;
  memcpy (copies[fd], rings[fd],
	  rings[fd]->data_offset + rings[fd]->data_head);
  for (uint64_t at = 0; at < copies[fd]->data_head;)
    {
      struct perf_event_header *header = (void *) (data + at);
      if (header->type == PERF_RECORD_SAMPLE)
	move ((void *) header);
      at += header->size;
    }
  return (int) result;
}
