/* One build of a program or library.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef STORE_BINARY_H
#define STORE_BINARY_H 1

#include <stdbool.h>
#include <stdint.h>
#include <sys/stat.h>

#include "arch/arch.h"
#include "elf/elffile.h"
#include "util/map.h"
#include "util/vector.h"

struct binaries;

enum binary_kind
{
  BINARY_FILE,
  BINARY_VDSO,
  /* A file that we made of the symbols of the kernel or of a module.  */
  BINARY_KERNEL,
  /* A file that was mapped but that we could not get.  It has a PATH, and
     perhaps a BUILD_ID.  */
  BINARY_MISSING
};

/* The name of an empty section that marks a BINARY_KERNEL file.  */
#define BINARY_KERNEL_SECTION ".stackprof.kallsyms"

/* An executable segment.  */
struct segment
{
  uint64_t vaddr;
  uint64_t size;
  uint64_t offset;
};

/* A table of binaries owns each of these.  */
struct binary
{
  struct binaries *table;
  enum binary_kind kind;
  /* As the first process to map it saw it.  */
  char *path;
  /* Where we last saw it ourselves, or NULL.  */
  char *local_path;
  /* In hex.  A file without one gets a hash at its first sample.  */
  char *build_id;
  bool id_is_made;
  /* Whether it has been sampled, or given as input.  */
  bool is_used;
  /* Whether a process ran it as its main program.  */
  bool is_program;

  unsigned machine;
  unsigned word_size;
  bool big_endian;
  /* NULL if we cannot unwind its code.  */
  const struct arch *arch;
  uint64_t entry_vaddr;
  /* In rising order, without overlaps.  */
  VECTOR (struct segment) segments;

  /* Ask binary_fd for the descriptor: it comes and goes.  */
  int fd;
  /* If FD is a copy of a file: that file.  */
  int original_fd;
  /* The file as it was when we opened it.  */
  struct stat status;
  /* Whether FD is a copy in our memory, and whether nothing but FD leads to
     the file any more.  */
  bool is_copy;
  bool is_orphan;
  bool is_marked;
  uint64_t last_use;

  /* Loaded on demand by the modules of these names.  */
  struct cfi *cfi;
  struct golang *golang;
  struct symbols *symbols;
  struct lines *lines;
  /* The separate debug file, and how far the search for one has gone.  */
  char *debug_path;
  int debug_search;

  /* For the unwinder: what it knows of each address.  */
  struct map sites;
  struct map calls;
  /* For the collector: its object in the profile, plus one.  */
  uint32_t object;
};

/* Return a binary for the ELF file FD, or NULL if it has no code.  FD stays
   the caller's, and the result is in no table yet.  */
extern struct binary *binary_read (int fd, const char *path);
extern void binary_free (struct binary *binary);

/* Free what has been loaded on demand; it comes back when asked for.  */
extern void binary_unload (struct binary *binary);

/* Set *VADDR to the address of the code at OFFSET in the file.  Return false
   if that is in no executable segment.  */
static inline bool
binary_vaddr (const struct binary *binary, uint64_t offset, uint64_t *vaddr)
{
  for (size_t i = 0; i < binary->segments.count; i++)
    {
      const struct segment *segment = &binary->segments.items[i];
      if (offset - segment->offset < segment->size)
	{
	  *vaddr = segment->vaddr + (offset - segment->offset);
	  return true;
	}
    }
  return false;
}

/* Return the executable segment that holds VADDR, or NULL.  */
extern const struct segment *binary_segment (const struct binary *binary,
					     uint64_t vaddr);

/* Copy the SIZE bytes of code at VADDR to BYTES, with zeros for any past the
   end of its segment.  */
extern bool binary_code (struct binary *binary, uint64_t vaddr, void *bytes,
			 size_t size);

/* Return whether FD holds the build that BINARY is.  */
extern bool binary_is_in (const struct binary *binary, int fd);

/* Return an absolute path that leads to this build now, or NULL.  The caller
   frees it.  */
extern char *binary_live_path (struct binary *binary);

/* Return the path by which we would open FD, or NULL if it has none.  The
   caller frees it.  */
extern char *binary_path_of_fd (int fd);

/* Return whether A and B describe one file with the same contents.  */
extern bool binary_same_file (const struct stat *a, const struct stat *b);

/* Return the build-id that we give the SIZE bytes of FD if they have none,
   or NULL.  The caller frees it.  */
extern char *binary_make_id (int fd, uint64_t size);

#endif
