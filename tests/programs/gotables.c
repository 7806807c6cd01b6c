/* The tables of a Go program of two functions, far smaller than a real one.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

/* Build it with -DMAGIC= the number of one of Go's layouts.  */

#include <stdint.h>

#if MAGIC == 0xfffffffa
typedef const char *entry;
# define ENTRY(offset) (text + (offset))
#else
typedef uint32_t entry;
# define ENTRY(offset) (offset)
#endif

extern const char text[] __attribute__ ((visibility ("hidden")));
__asm__(".text; text: .fill 32, 1, 0xc3");

struct function
{
  entry start;
  uint32_t name, unused[2], frames, files, lines, rest[4];
};

static const struct
{
  uint32_t magic;
  uint8_t unused[2], quantum, word_size;
  uintptr_t count;
  char names[24];
  uint32_t units[1];
  char files[8];
  uint8_t values[12];
  struct
  {
    entry start;
    uintptr_t details : 8 * sizeof (entry);
  } index[3];
  struct function functions[2];
} table = { MAGIC,
	    { 0 },
	    1,
	    sizeof (void *),
	    2,
	    "main.f\0runtime.goexit",
	    { 0 },
	    "main.go",
	    { 0, 2, 16, 0, 2, 4, 16, 12, 0 },
	    { { ENTRY (0), sizeof table.index },
	      { ENTRY (16), sizeof table.index + sizeof (struct function) },
	      { ENTRY (32) } },
	    { { ENTRY (0), 0, { 0 }, 4, 1, 4 },
	      { ENTRY (16), 7, { 0 }, 1, 1, 4 } } };

#define SLICE(start, length) start, (void *) (length), (void *) (length)

__attribute__ ((section (".noptrdata"))) const void *module[]
    = { &table,
	SLICE (table.names, sizeof table.names),
	SLICE (table.units, 1),
	SLICE (table.files, sizeof table.files),
	SLICE (table.values, sizeof table.values),
	SLICE (table.index, sizeof table.index + sizeof table.functions),
	SLICE (table.index, 3),
	0,
	text,
	text + 32,
	text };
