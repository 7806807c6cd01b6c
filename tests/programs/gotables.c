/* The tables of a Go program of two functions, far smaller than a real one.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

/* Build it with -DMAGIC= the number of one of Go's layouts.  */

#include <stdint.h>

#ifndef MAGIC
# define MAGIC 0xfffffff1
#endif

#if MAGIC == 0xfffffffa
typedef const char *entry;
# define ENTRY(offset) (text + (offset))
# define TREE ((entry) tree)
#else
typedef uint32_t entry;
# define ENTRY(offset) (offset)
# define TREE 0
#endif

extern const char text[] __attribute__ ((visibility ("hidden")));
__asm__(".text; text: .fill 32, 1, 0xc3");

/* Whichever layout reads it, an inlined call of the first function.  */
static const uint32_t tree[5];

struct function
{
  entry start;
  uint32_t name, unused[2], frames, files, lines, pcdata_count, first_file;
#if MAGIC == 0xfffffff1
  uint32_t start_line;
#endif
  uint8_t flags[3], funcdata_count;
  uint32_t pcdata[3];
  entry funcdata[4];
};

#define FUNCTION(offset, name_offset)                                  \
 {                                                                     \
  ENTRY (offset), name_offset, .frames = 4, .files = 1, .lines = 4,    \
			       .pcdata_count = 3, .funcdata_count = 4, \
			       .pcdata[2] = 9, .funcdata[3] = TREE     \
 }

static const struct
{
  uint32_t magic;
  uint8_t unused[2], quantum, word_size;
  uintptr_t count;
  char names[24];
  uint32_t units[1];
  char files[8];
  uint8_t values[16];
  struct
  {
    entry start;
    uintptr_t details : 8 * sizeof (entry);
  } index[3];
  struct function functions[2];
} table = { .magic = MAGIC,
	    .quantum = 1,
	    .word_size = sizeof (void *),
	    .count = 2,
	    .names = "main.f\0runtime.goexit",
	    .files = "main.go",
	    .values = "\0"
		      "\2\20\0"
		      "\4\4\20\14\0"
		      "\0\4\2\14",
	    .index
	    = { { ENTRY (0), sizeof table.index },
		{ ENTRY (16), sizeof table.index + sizeof (struct function) },
		{ ENTRY (32) } },
	    .functions = { FUNCTION (0, 0), FUNCTION (16, 7) } };

#define SLICE(start, length) start, (void *) (length), (void *) (length)

__attribute__ ((section (".noptrdata"))) const void *module[]
    = { &table,
	SLICE (table.names, sizeof table.names),
	SLICE (table.units, 1),
	SLICE (table.files, sizeof table.files),
	SLICE (table.values, sizeof table.values),
	SLICE (table.index, sizeof table.index + sizeof table.functions),
	SLICE (table.index, 3),
	[20] = text,
	text + 32,
	text,
	[38] = tree,
	[40] = tree };
