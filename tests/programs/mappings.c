/* Runs code that is not mapped plainly from its file.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

/* Usage: mappings MODE [ARGUMENT...].  With GATE in the environment it reads that
   FIFO to its end once the code is in place.

     mremap, memfd          replace all of its own text with a copy, made that way
     whole                  the same for every segment, so that no file is left
     patched                as mremap, with a change in the page of "other"
     reuse LIBRARY          put other code where the library's "entry" was
     zip FILE OFFSET...     run the libraries that start there
     jit [close]            run from a memfd while writing to it  */

#define _GNU_SOURCE
#include <dlfcn.h>
#include <fcntl.h>
#include <link.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "burn.h"

#define PAGE ((size_t) 4096)
#define SECONDS 0.15
#define RX (PROT_READ | PROT_EXEC)
#define RW (PROT_READ | PROT_WRITE)
#define ANONYMOUS (MAP_PRIVATE | MAP_ANONYMOUS)

extern const ElfW (Ehdr) __ehdr_start;

/* push %rbp; mov %rsp,%rbp; 1: dec %edi; jnz 1b; pop %rbp; ret */
static const char loop[] = "\x55\x48\x89\xe5\xff\xcf\x75\xfc\x5d\xc3";

static void
pass_gate (void)
{
  const char *path = getenv ("GATE");
  int fd = path != NULL ? open (path, O_RDONLY) : -1;
  for (char byte; read (fd, &byte, 1) > 0;)
    continue;
}

__attribute__ ((aligned (PAGE))) OWN_FRAME void
other (void)
{
  burn (SECONDS);
  __asm__ volatile(".balign 4096");
}

__attribute__ ((aligned (PAGE))) OWN_FRAME void
inner (void)
{
  burn (SECONDS);
}

OWN_FRAME void
repeat (char *code, char *scratch)
{
  for (double end = cpu_seconds () + SECONDS; cpu_seconds () < end;)
    {
      ((void (*) (int)) code) (1000000);
      if (scratch != NULL)
	memcpy (scratch += PAGE, loop, sizeof loop);
    }
}

/* Each way ends in one call, since this code is among what it replaces.  */
static void
move (const char *mode, char *start, size_t size, int protection)
{
  if (strcmp (mode, "memfd") == 0)
    {
      int fd = memfd_create ("text", 0);
      if (write (fd, start, size) < 0 || ftruncate (fd, 2 << 20) != 0)
	exit (1);
      (void) mmap (start, size, protection, MAP_PRIVATE | MAP_FIXED, fd, 0);
      close (fd);
      return;
    }

  char *copy = mmap (NULL, size, RW | PROT_EXEC, ANONYMOUS, -1, 0);
  memcpy (copy, start, size);
  if (strcmp (mode, "patched") == 0)
    copy[(char *) other - start + PAGE - 1] ^= 1;
  (void) mremap (copy, size, size, MREMAP_MAYMOVE | MREMAP_FIXED, start);
  mprotect (start, size, protection);
}

static void
move_segments (const char *mode)
{
  char *base = (char *) &__ehdr_start;
  const ElfW (Phdr) *all = (void *) (base + __ehdr_start.e_phoff);
  char *bias = base - (all->p_vaddr - all->p_offset);
  for (const ElfW (Phdr) *at = all; at < all + __ehdr_start.e_phnum; at++)
    if (at->p_type == PT_LOAD
	&& ((at->p_flags & PF_X) != 0 || strcmp (mode, "whole") == 0))
      move (mode, bias + at->p_vaddr / PAGE * PAGE,
	    (at->p_vaddr % PAGE + at->p_memsz + PAGE - 1) / PAGE * PAGE,
	    (at->p_flags & PF_X) != 0 ? RX : RW);
}

/* The rest of the library stays, and so does the rest of the page.  */
static void
reuse (const char *path)
{
  char *entry = dlsym (dlopen (path, RTLD_NOW), "entry");
  char *page = entry - (uintptr_t) entry % PAGE;
  char saved[PAGE];
  memcpy (saved, page, PAGE);
  (void) mmap (page, PAGE, RW | PROT_EXEC, ANONYMOUS | MAP_FIXED, -1, 0);
  memcpy (page, saved, PAGE);
  memcpy (entry, loop, sizeof loop);
  pass_gate ();
  repeat (entry, NULL);
  _exit (0);
}

/* Return the entry point of the library at OFFSET, which needs no relocation.  */
static char *
load (int fd, off_t offset)
{
  char *base = mmap (NULL, 16 * PAGE, PROT_READ, MAP_PRIVATE, fd, offset);
  const ElfW (Ehdr) *header = (void *) base;
  const ElfW (Phdr) *all = (void *) (base + header->e_phoff);
  for (const ElfW (Phdr) *at = all; at < all + header->e_phnum; at++)
    if (at->p_type == PT_LOAD && (at->p_flags & PF_X) != 0)
      (void) mmap (base + at->p_vaddr, at->p_filesz, RX,
		   MAP_PRIVATE | MAP_FIXED, fd, offset + (off_t) at->p_offset);
  return base + header->e_entry;
}

static void
jit (int is_closed)
{
  size_t size = 64 << 20;
  int fd = memfd_create ("code", 0);
  if (ftruncate (fd, (off_t) size) != 0)
    exit (1);
  char *view = mmap (NULL, size, RW, MAP_SHARED, fd, 0);
  char *code = mmap (NULL, size, RX, MAP_SHARED, fd, 0);
  if (is_closed)
    close (fd);
  memcpy (view, loop, sizeof loop);

  char path[64];
  snprintf (path, sizeof path, "/tmp/perf-%d.map", getpid ());
  FILE *map = fopen (path, "w");
  fprintf (map, "%lx %zx compiled\n", (unsigned long) code, sizeof loop);
  fclose (map);
  puts (path);
  repeat (code, view);
}

int
main (int argc, char **argv)
{
  if (strcmp (argv[1], "jit") == 0)
    jit (argc > 2);
  else if (strcmp (argv[1], "reuse") == 0)
    reuse (argv[2]);
  else if (strcmp (argv[1], "zip") == 0)
    {
      char *entries[argc];
      for (int i = 3; i < argc; i++)
	entries[i]
	    = load (open (argv[2], O_RDONLY), strtol (argv[i], NULL, 10));
      pass_gate ();
      for (int i = 3; i < argc; i++)
	repeat (entries[i], NULL);
    }
  else
    {
      move_segments (argv[1]);
      pass_gate ();
      inner ();
      if (strcmp (argv[1], "patched") == 0)
	other ();
    }
  return 0;
}
