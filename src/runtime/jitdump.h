/* The file in which a JIT compiler logs its code, as jit-PID.dump.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef RUNTIME_JITDUMP_H
#define RUNTIME_JITDUMP_H 1

#include "cfi/row.h"
#include "util/buffer.h"

/* Code that was put at some address, or moved there.  */
struct jitdump_load
{
  /* CLOCK_MONOTONIC, or zero if the file has another clock.  */
  uint64_t time;
  uint64_t start_pc;
  uint64_t size;
  /* Where it was first put, which the next two count from.  */
  uint64_t first_pc;
  /* The offsets of its records: the one with its name, and unless zero those with its lines
     and its unwind table.  */
  uint64_t named_at;
  uint64_t lines_at;
  uint64_t unwinding_at;
};

struct jitdump;

/* Return whether PATH is called as such a file is.  */
extern bool jitdump_is_path (const char *path);

/* Return a reader of FD, which is taken over and was mapped as PATH.  Release it with jitdump_end,
   which accepts NULL.  */
extern struct jitdump *jitdump_begin (int fd, const char *path);
extern void jitdump_end (struct jitdump *dump);

/* Take note of how far the file has been written by now.  */
extern void jitdump_refresh (struct jitdump *dump);

/* Return the next load, or NULL if that is not there yet.  It stays the next until jitdump_take, which
   returns its number.  */
extern const struct jitdump_load *jitdump_peek (struct jitdump *dump);
extern uint32_t jitdump_take (struct jitdump *dump);
extern const struct jitdump_load *jitdump_load (const struct jitdump *dump,
						uint32_t number);

/* Return whether reading has stopped for good, at damage or at the limit on loads.  */
extern bool jitdump_is_broken (const struct jitdump *dump);

/* Return the name of LOAD, or NULL.  The caller frees it.  */
extern char *jitdump_name (const struct jitdump *dump,
			   const struct jitdump_load *load);

struct jitdump_line
{
  /* From the start of the code.  */
  uint64_t offset;
  const char *file;
  uint32_t line;
};

/* The lines of one load, by rising offset.  All zeros is none; release them with jitdump_lines_clear.  */
struct jitdump_lines
{
  VECTOR (struct jitdump_line) all;
  /* What holds the paths.  */
  struct buffer text;
  char *name;
};

/* Fill *LINES, which may hold earlier ones, for LOAD.  */
extern void jitdump_lines (const struct jitdump *dump,
			   const struct jitdump_load *load,
			   struct jitdump_lines *lines);

extern void jitdump_lines_clear (struct jitdump_lines *lines);

/* Fill *ROW for PC in LOAD, which is code of ARCH, if its unwind table has a plain one.  */
extern bool jitdump_row (const struct jitdump *dump,
			 const struct jitdump_load *load,
			 const struct arch *arch, uint64_t pc,
			 struct row *row);

#endif
