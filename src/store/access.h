/* Reaching the files and memory of other processes.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef STORE_ACCESS_H
#define STORE_ACCESS_H 1

#include "util/procmaps.h"
#include "util/vector.h"

/* A mapping of a file in some process.  */
struct mapped_file
{
  uint32_t pid;
  uint64_t start_pc;
  uint64_t size;
  /* CLOCK_MONOTONIC when it was made, or zero if not known.  */
  uint64_t time;
  /* As the process sees it.  */
  const char *path;
  /* Either the build-id is known, or the inode.  */
  const unsigned char *build_id;
  size_t build_id_size;
  /* The major number is in the high half.  */
  uint64_t device;
  uint64_t inode;
  uint64_t generation;
  /* In the file, of START_PC.  */
  uint64_t offset;
};

/* All that a process has mapped.  Release it with access_layout_clear.  */
struct access_layout
{
  VECTOR (struct procmaps_entry) entries;
  /* The path and inode of its program, and where that was entered.  */
  struct procmaps_entry program;
  uint64_t entry_pc;
  /* What holds the paths.  */
  char *text;
  char *program_path;
};

extern void access_layout_clear (struct access_layout *layout);

/* How the files and the code of processes are reached; tests replace it.  Debug
   files, perf maps, and files that we have held before are opened directly.  */
struct access
{
  /* Return a descriptor of a regular file that may be the one of MAPPED, or
     -1.  Each ATTEMPT, from 0 to below ACCESS_ATTEMPTS, looks elsewhere.  */
  int (*open) (const struct mapped_file *mapped, unsigned attempt);

  /* Copy SIZE bytes at PC in process PID to BYTES.  */
  bool (*read) (uint32_t pid, uint64_t pc, void *bytes, size_t size);

  /* Fill *LAYOUT, which is all zeros, for process PID.  May be NULL.  */
  bool (*survey) (uint32_t pid, struct access_layout *layout);

  /* Have the pages of the SIZE bytes at PC in process PID mapped.  May be NULL.  */
  void (*touch) (uint32_t pid, uint64_t pc, size_t size);
};

#define ACCESS_ATTEMPTS 5

/* Return whether ATTEMPT follows the path, rather than ask the process.  */
static inline bool
access_is_by_path (unsigned attempt)
{
  return attempt == 1 || attempt == 2;
}

/* Through /proc.  */
extern const struct access access_live;

/* Return a descriptor of a copy of our own vDSO, or -1.  */
extern int access_own_vdso (void);

#endif
