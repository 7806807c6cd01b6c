/* One build of a program or library.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef STORE_BINARY_H
#define STORE_BINARY_H 1

#include "elf/elffile.h"
#include "profile/profile.h"
#include "store/root.h"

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

/* A debug file under another root, which may go when its processes do.  */
struct binary_held
{
  struct pool_file file;
  /* Its path there, or NULL if none was found.  */
  char *path;
};

/* The search for what a binary has been stripped of.  */
struct binary_debug
{
  /* Of the separate debug file, or NULL.  */
  char *path;
  /* Whether a process with another root has mapped the binary; and, if so, whether
     the file that we hold is also at a mapped path under ours.  */
  bool is_abroad;
  bool is_at_home;
  /* Such a root, if files are still to be opened there.  It keeps its file system
     busy.  */
  struct root *root;
  /* What was found in one: the debug file, and the one that dwz made.  */
  struct binary_held separate;
  struct binary_held shared;
  char *shared_id;
  /* Whether PATH stands for SEPARATE, and so may lead us nowhere.  */
  bool is_separate_held;
  /* Of a file that stands where the debug file should and is damaged, or NULL.  */
  char *damaged_path;
  bool has_checked_file;
  /* Whether a .dwo or .dwp file was wanted and could not be used.  */
  bool lacks_split_file;
  bool has_searched_disk;
  bool has_asked_servers;
  /* Whether its symbols were read before downloads were allowed.  */
  bool was_offline;
  /* DWARF may be opened anew, but only the first trouble is told.  */
  unsigned warnings;
};

/* A table of binaries owns each of these.  */
struct binary
{
  struct binaries *table;
  /* A random number, by which other modules file what they know of it.  Unlike
     its address it never passes to another binary.  */
  uint64_t key;
  enum binary_kind kind;
  /* As the first process to map it saw it.  */
  char *path;
  /* In hex.  A file without one gets a hash at its first sample.  */
  char *build_id;
  bool id_is_made;
  /* Whether a process ran it as its main program.  */
  bool is_program;
  /* Whether its header points at sections that the file lacks.  */
  bool is_fragment;
  bool has_warned_of_go;
  /* For binaries_sweep.  */
  bool is_marked;

  unsigned machine;
  unsigned word_size;
  bool big_endian;
  /* NULL if we cannot unwind its code.  */
  const struct arch *arch;
  /* Its entry point, and the end of its last segment.  */
  uint64_t entry_vaddr;
  uint64_t end_vaddr;
  /* In rising order, without overlaps.  */
  VECTOR (struct segment) segments;

  /* Ask binary_fd for the descriptor: it comes and goes.  */
  struct pool_file file;
  struct binary_debug debug;

  /* What has been read from its files, or NULL.  Ask binary_cfi, binary_golang,
     symbols.h and lines.h.  */
  struct cfi *cfi;
  struct golang *golang;
  struct symtab *symtab;
  struct srclines *srclines;
  /* For extent.h.  */
  struct map boundaries;
};

/* Return the build-id that the linker gave BINARY, or NULL.  */
static inline const char *
binary_real_id (const struct binary *binary)
{
  return binary->id_is_made ? NULL : binary->build_id;
}

/* Return a binary for the ELF file FD, or NULL if it has no code.  FD stays
   the caller's, and the result is in no table yet.  */
extern struct binary *binary_read (int fd, const char *path);
extern void binary_free (struct binary *binary);

/* Return a descriptor for the build that BINARY is, or -1 if that is gone.
   It is borrowed, and valid until another binary is opened.  */
extern int binary_fd (struct binary *binary);

/* Make FD, which is taken over and may be -1, that descriptor if it holds the
   build.  */
extern void binary_offer (struct binary *binary, int fd);

/* Return these parts of BINARY, which are empty if its file is gone.  */
extern struct cfi *binary_cfi (struct binary *binary);
extern struct golang *binary_golang (struct binary *binary);

/* Free what has been loaded on demand; it comes back when asked for.  */
extern void binary_unload (struct binary *binary);

/* Return the executable segment that holds OFFSET in the file, or NULL.  */
static inline const struct segment *
binary_segment_at (const struct binary *binary, uint64_t offset)
{
  VECTOR_FOREACH (segment, &binary->segments)
    if (offset - segment->offset < segment->size)
      return segment;
  return NULL;
}

/* Set *VADDR to the address of the code at OFFSET in the file.  Return false
   if that is in no executable segment.  */
static inline bool
binary_vaddr (const struct binary *binary, uint64_t offset, uint64_t *vaddr)
{
  const struct segment *segment = binary_segment_at (binary, offset);
  if (segment != NULL)
    *vaddr = segment->vaddr + (offset - segment->offset);
  return segment != NULL;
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

/* Return where we last saw BINARY ourselves or, failing that, its PATH.  */
static inline const char *
binary_last_path (const struct binary *binary)
{
  return binary->file.path ?: binary->path;
}

/* Return the build-id that we give the SIZE bytes of FD if they have none,
   or NULL.  The caller frees it.  */
extern char *binary_make_id (int fd, uint64_t size);

/* Return the object of PROFILE for BINARY, which is in use, adding it if need
   be.  An object that had no binary gets this one.  */
extern uint32_t binary_object (struct profile *profile, struct binary *binary);

#endif
