/* What is fetched from a thread at the moment of a sample.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-2.0-or-later  */

#ifndef EVENT_FETCH_H
#define EVENT_FETCH_H 1

/* The BPF program writes these records into the sample's ring, just before it.  They
   are raw words and bytes of the thread, and so may hold anything.  */

#include <linux/types.h>

#define FETCH_PAGE_SIZE 4096

/* The most frames of one sample, entry frames included.  */
#define FETCH_FRAME_LIMIT 2048

/* The most bytes of a name or a path, and of a table of lines.  */
#define FETCH_TEXT_LIMIT 4096
#define FETCH_LINES_LIMIT 32768

/* Each record starts with one of these.  */
enum fetch_kind
{
  FETCH_IDS,
  FETCH_PAGE,
  FETCH_CODE,
  FETCH_FRAMES,
  FETCH_COST
};

/* What the first PID namespace, and so BPF, calls the thread.  */
struct fetch_ids
{
  __u32 kind;
  __u32 pid;
  __u32 tid;
};

/* How long the thread was held up by the other records of this sample, if that is worth telling.  */
struct fetch_cost
{
  __u32 kind;
  __u32 ns;
};

/* A page of its stack.  Pages come in rising order.  */
struct fetch_page
{
  __u32 kind;
  /* How many the ring has had, with this one.  */
  __u32 serial;
  __u64 address;
  __u8 bytes[FETCH_PAGE_SIZE];
};

/* A code object of CPython, sent before the first frame that runs it.  */
struct fetch_code
{
  __u32 kind;
  __u32 first_line;
  __u64 key;
  /* The bytes of each of its name, its file and its table of lines, which follow
     each other in DATA; and for the first two, those of a character.  */
  __u16 sizes[3];
  __u8 widths[2];
  /* The N of 3.N.  */
  __u32 minor;
  __u8 data[2 * FETCH_TEXT_LIMIT + FETCH_LINES_LIMIT];
};

/* A frame of CPython or, with a KEY of zero, the entry to those before it.  */
struct fetch_frame
{
  /* That of its code.  It differs between objects that use one address in turn.  */
  __u64 key;
  /* For an entry, in the native frame that runs them.  */
  __u64 address;
  /* Of the current instruction, in bytes.  Negative before the first.  */
  __s64 offset;
};

enum fetch_end
{
  FETCH_WHOLE,
  FETCH_TOO_DEEP,
  /* The interpreter was changing its frames, or they could not be read.  */
  FETCH_BROKEN
};

struct fetch_frames
{
  __u32 kind;
  __u16 end;
  __u16 count;
  /* The _PyRuntime that led to them.  */
  __u64 runtime;
  /* Innermost first.  */
  struct fetch_frame frames[FETCH_FRAME_LIMIT];
};

#endif
