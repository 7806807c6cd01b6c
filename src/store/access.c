/* Reaching the files and memory of other processes.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "store/access.h"

#include <dirent.h>
#include <fnmatch.h>
#include <link.h>
#include <sys/auxv.h>
#include <sys/sysmacros.h>
#include <sys/uio.h>

#include "util/alloc.h"
#include "util/cursor.h"
#include "util/file.h"
#include "util/map.h"

#define VDSO_LIMIT (1 << 20)
#define DESCRIPTORS_TRIED 4096
#define AUXV_LIMIT 4096

static bool
read_memory (uint32_t pid, uint64_t pc, void *bytes, size_t size)
{
  struct iovec here = { bytes, size };
  struct iovec there = { (void *) (uintptr_t) pc, size };
  return process_vm_readv ((pid_t) pid, &here, 1, &there, 1, 0)
	 == (ssize_t) size;
}

/* Unlike process_vm_readv, this file fails at a page that userfaultfd is to fill, and
   neither waits for that nor tells the program.  */
static void
touch_memory (uint32_t pid, uint64_t pc, size_t size)
{
  AUTO_FREE char *path = xasprintf ("/proc/%" PRIu32 "/mem", pid);
  AUTO_CLOSE int fd = open (path, O_RDONLY | O_CLOEXEC);
  AUTO_FREE void *bytes = xmalloc (size);
  file_read_at (fd, bytes, size, pc);
}

/* All processes of one word size have the same vDSO, and ours is there even
   when they have gone.  */
static int
open_vdso (const struct mapped_file *mapped)
{
  if (mapped->size > VDSO_LIMIT)
    return -1;
  size_t size = (size_t) mapped->size;
  AUTO_FREE void *bytes = xmalloc (size);
  bool is_like_ours
      = (mapped->start_pc > UINT32_MAX) == (sizeof (void *) == 8);
  bool ok = is_like_ours
	    && read_memory ((uint32_t) getpid (), getauxval (AT_SYSINFO_EHDR),
			    bytes, size);
  if (!ok)
    ok = read_memory (mapped->pid, mapped->start_pc, bytes, size);
  return ok ? file_from_memory (bytes, size) : -1;
}

int
access_own_vdso (void)
{
  /* The section headers come last.  */
  uint64_t start = getauxval (AT_SYSINFO_EHDR);
  uint64_t page = getauxval (AT_PAGESZ);
  ElfW (Ehdr) header;
  if (!read_memory ((uint32_t) getpid (), start, &header, sizeof header))
    return -1;
  uint64_t end
      = header.e_shoff + (uint64_t) header.e_shnum * header.e_shentsize;
  return open_vdso (
      &(struct mapped_file){ .pid = (uint32_t) getpid (),
			     .start_pc = start,
			     .size = (end + page - 1) / page * page });
}

/* An ordinary user reaches a memfd only among the process's descriptors.  */
static int
open_descriptor (const struct mapped_file *mapped)
{
  char path[PATH_MAX];
  snprintf (path, sizeof path, "/proc/%" PRIu32 "/fd", mapped->pid);
  DIR *folder = opendir (path);
  if (folder == NULL)
    return -1;

  int fd = -1;
  struct dirent *entry;
  for (unsigned tries = 0; fd < 0 && tries < DESCRIPTORS_TRIED
			   && (entry = readdir (folder)) != NULL;
       tries++)
    {
      ssize_t length
	  = readlinkat (dirfd (folder), entry->d_name, path, sizeof path);
      if (length == (ssize_t) strlen (mapped->path)
	  && memcmp (path, mapped->path, (size_t) length) == 0)
	fd = file_open_regular (dirfd (folder), entry->d_name, 0, NULL);
    }
  closedir (folder);
  return fd;
}

static int
open_mapped (const struct mapped_file *mapped, unsigned attempt)
{
  if (strcmp (mapped->path, "[vdso]") == 0)
    return attempt == 0 ? open_vdso (mapped) : -1;

  char path[PATH_MAX + 64];
  switch (attempt)
    {
    case 0:
      snprintf (path, sizeof path,
		"/proc/%" PRIu32 "/map_files/%" PRIx64 "-%" PRIx64,
		mapped->pid, mapped->start_pc,
		mapped->start_pc + mapped->size);
      break;
    case 1:
      snprintf (path, sizeof path, "/proc/%" PRIu32 "/root%s", mapped->pid,
		mapped->path);
      break;
    case 2:
      snprintf (path, sizeof path, "%s", mapped->path);
      break;
    case 3:
      snprintf (path, sizeof path, "/proc/%" PRIu32 "/exe", mapped->pid);
      break;
    default:
      return open_descriptor (mapped);
    }

  struct stat status;
  int fd = file_open_regular (AT_FDCWD, path, 0, &status);

  /* Files of /proc have no size, and reading some of them does harm.  A jitdump may be mapped before
     it is written.  */
  if (fd >= 0 && status.st_size == 0
      && fnmatch ("*.dump", mapped->path, 0) != 0)
    {
      file_close (fd);
      return -1;
    }
  return fd;
}

/* Return the AT_ENTRY of process PID, if its words are like ours.  */
static uint64_t
entry_of (uint32_t pid)
{
  char path[32];
  snprintf (path, sizeof path, "/proc/%" PRIu32 "/auxv", pid);
  AUTO_CLOSE int fd = open (path, O_RDONLY | O_CLOEXEC);
  AUTO_FREE struct buffer auxv = { 0 };
  file_read_all (fd, AUXV_LIMIT, &auxv);
  for (struct cursor cursor
       = cursor_over (auxv.data, auxv.size, HOST_BIG_ENDIAN);
       !cursor.failed; cursor_take (&cursor, sizeof (long)))
    if (cursor_uint (&cursor, sizeof (long)) == AT_ENTRY)
      return cursor_uint (&cursor, sizeof (long));
  return 0;
}

static bool
survey (uint32_t pid, struct access_layout *layout)
{
  char link[32];
  struct stat status;
  snprintf (link, sizeof link, "/proc/%" PRIu32 "/exe", pid);
  layout->program_path = file_link_target (link);
  if (layout->program_path == NULL || stat (link, &status) != 0)
    return false;
  layout->program
      = (struct procmaps_entry){ .path = layout->program_path,
				 .device = map_pair (major (status.st_dev),
						     minor (status.st_dev)),
				 .inode = status.st_ino };
  layout->entry_pc = entry_of (pid);

  struct procmaps_entry entry;
  layout->text = file_read_text ("/proc/%" PRIu32 "/maps", pid);
  for (char *rest = layout->text; procmaps_next (&rest, &entry);)
    VECTOR_PUSH (&layout->entries, entry);
  return layout->entries.count != 0;
}

void
access_layout_clear (struct access_layout *layout)
{
  free (layout->entries.items);
  free (layout->text);
  free (layout->program_path);
}

const struct access access_live
    = { open_mapped, read_memory, survey, touch_memory };
