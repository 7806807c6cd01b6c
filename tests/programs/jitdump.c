/* Runs code that it made, and logs it in a jitdump.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

/* Usage: jitdump prompt | late | damaged
   It runs first_code for 0.2 s, then second_code at the same address for 0.4 s, and that for 0.2 s more after
   moving it.  Last comes framed_code, which keeps no frame pointer and calls work for 0.2 s.  With "late" the file
   is written only at the end, and with "damaged" it breaks off after the first load.  */

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "burn.h"

enum
{
  LOAD,
  MOVE,
  LINES,
  UNWINDING = 4
};

/* push %rbp; mov %rsp,%rbp; 1: dec %edi; jnz 1b; pop %rbp; ret */
static const char loop[] = "\x55\x48\x89\xe5\xff\xcf\x75\xfc\x5d\xc3";

/* push %rbp; sub $0x20,%rsp; xor %ebp,%ebp; call *%rdi; nop; add $0x20,%rsp; pop %rbp; ret; padding */
static const char framed[24]
    = "\x55\x48\x83\xec\x20\x31\xed\xff\xd7\x90\x48\x83\xc4\x20\x5d\xc3";

/* A CIE, and an FDE for the 24 bytes before it: the CFA is 16 above sp after the push, and 48 after the sub.  */
static const char eh_frame[]
    = "\x14\0\0\0\0\0\0\0\1zR\0\1\x78\x10\1\x1b\x0c\7\x08\x90\1\0\0"
      "\x18\0\0\0\x1c\0\0\0\xc8\xff\xff\xff\x10\0\0\0\0\x41\x0e\x10\x86\2\x44"
      "\x0e\x30\0\0\0"
      "\0\0\0";

static FILE *dump;

static void
put (uint64_t value, size_t size)
{
  fwrite (&value, size, 1, dump);
}

static void
put_prefix (uint32_t kind, size_t size)
{
  struct timespec now;
  clock_gettime (CLOCK_MONOTONIC, &now);
  put (kind, 4);
  put (16 + size, 4);
  put ((uint64_t) now.tv_sec * 1000000000 + (uint64_t) now.tv_nsec, 8);
}

static void
put_words (uint32_t kind, const uint64_t *words, size_t count, size_t more)
{
  put_prefix (kind, 8 * count + more);
  fwrite (words, 8, count, dump);
}

static void
load (char *place, const char *name, const char *code, size_t size,
      uint64_t index)
{
  memcpy (place, code, size);
  put_words (
      LOAD,
      (uint64_t[]){ 0, (uintptr_t) place, (uintptr_t) place, size, index }, 5,
      strlen (name) + 1 + size);
  fwrite (name, strlen (name) + 1, 1, dump);
  fwrite (code, size, 1, dump);
}

/* The prologue is line 1 of made.txt, and the loop is LINE.  */
static void
load_loop (char *place, const char *name, uint32_t line)
{
  put_words (LINES, (uint64_t[]){ (uintptr_t) place, 2 }, 2,
	     32 + sizeof "made.txt" + sizeof "\xff");
  fwrite ((uint64_t[]){ (uintptr_t) place, 1 }, 8, 2, dump);
  fwrite ("made.txt", sizeof "made.txt", 1, dump);
  fwrite ((uint64_t[]){ (uintptr_t) place + 4, line }, 8, 2, dump);
  fwrite ("\xff", sizeof "\xff", 1, dump);
  load (place, name, loop, sizeof loop, line);
}

static void
run (char *place, double seconds)
{
  for (double end = cpu_seconds () + seconds; cpu_seconds () < end;)
    ((void (*) (int)) place) (1000000);
}

static OWN_FRAME void
work (void)
{
  burn (0.2);
}

int
main (int argc, char **argv)
{
  char path[64];
  snprintf (path, sizeof path, "jit-%d.dump", getpid ());
  if (argc != 2 || (dump = fopen (path, "w+")) == NULL)
    return 2;
  setvbuf (dump, NULL, strcmp (argv[1], "late") == 0 ? _IOFBF : _IONBF, 4096);
  char *code = mmap (NULL, 4096, PROT_READ | PROT_WRITE | PROT_EXEC,
		     MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (mmap (NULL, 4096, PROT_READ | PROT_EXEC, MAP_PRIVATE, fileno (dump), 0)
      == MAP_FAILED)
    return 1;
  fwrite ((uint32_t[10]){ 0x4a695444, 1, 40, 62 }, 4, 10, dump);

  load_loop (code, "first_code", 2);
  run (code, 0.2);
  if (strcmp (argv[1], "damaged") == 0)
    put (0, 8);
  load_loop (code, "second_code", 3);
  run (code, 0.4);
  memcpy (code + 64, loop, sizeof loop);
  put_words (MOVE,
	     (uint64_t[]){ 0, (uintptr_t) code + 64, (uintptr_t) code,
			   (uintptr_t) code + 64, sizeof loop, 3 },
	     6, 0);
  run (code + 64, 0.2);

  put_words (UNWINDING, (uint64_t[]){ sizeof eh_frame, 0, 0 }, 3,
	     sizeof eh_frame);
  fwrite (eh_frame, sizeof eh_frame, 1, dump);
  load (code + 128, "framed_code", framed, sizeof framed, 4);
  ((void (*) (void (*) (void))) (code + 128)) (work);
  return fclose (dump) != 0;
}
