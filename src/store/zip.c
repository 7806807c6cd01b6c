/* Finding a file that is stored whole in a zip archive.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "store/zip.h"

#include "util/alloc.h"
#include "util/cursor.h"
#include "util/file.h"

#define LOCAL_SIGNATURE 0x04034b50
#define ENTRY_SIGNATURE 0x02014b50
#define END_SIGNATURE 0x06054b50
#define END64_SIGNATURE 0x06064b50
#define LOCATOR_SIGNATURE 0x07064b50

/* The fixed parts of those records.  */
#define LOCAL_SIZE 30
#define END_SIZE 22
#define END64_SIZE 56
#define LOCATOR_SIZE 20

#define EXTRA_ZIP64 1
#define FLAG_ENCRYPTED 1
#define METHOD_STORED 0

#define TAIL_LIMIT (END64_SIZE + LOCATOR_SIZE + END_SIZE + UINT16_MAX)
#define DIRECTORY_LIMIT ((uint64_t) 64 << 20)
#define MEMBER_LIMIT ((uint64_t) 1 << 30)

/* The central directory.  */
struct directory
{
  unsigned char *bytes;
  uint64_t offset;
  uint64_t size;
  /* What comes before the archive, such as a script, and is left out of its
     offsets.  */
  uint64_t prefix_size;
};

struct entry
{
  uint64_t header_offset;
  uint64_t size;
  bool is_stored;
  const unsigned char *name;
  size_t name_size;
};

/* Return a cursor past the signature at AT in TAIL, failed unless that is
   SIGNATURE.  */
static struct cursor
record_at (struct cursor tail, uint64_t at, uint32_t signature)
{
  cursor_seek (&tail, at);
  if (cursor_u32 (&tail) != signature)
    tail.failed = true;
  return tail;
}

/* Fill *DIRECTORY if its end record is at AT in TAIL, which is the end of the
   file from TAIL_OFFSET.  */
static bool
read_end (struct cursor tail, uint64_t tail_offset, uint64_t at,
	  struct directory *directory)
{
  struct cursor end = record_at (tail, at, END_SIGNATURE);
  cursor_take (&end, 8);
  directory->size = cursor_u32 (&end);
  uint64_t stated_offset = cursor_u32 (&end);
  cursor_take (&end, cursor_u16 (&end));
  if (end.failed || cursor_left (&end) != 0)
    return false;

  if (!record_at (tail, at - LOCATOR_SIZE, LOCATOR_SIGNATURE).failed)
    {
      at -= LOCATOR_SIZE + END64_SIZE;
      end = record_at (tail, at, END64_SIGNATURE);
      cursor_take (&end, 36);
      directory->size = cursor_u64 (&end);
      stated_offset = cursor_u64 (&end);
    }
  directory->offset = tail_offset + at - directory->size;
  directory->prefix_size = directory->offset - stated_offset;
  return !end.failed && directory->size <= tail_offset + at
	 && stated_offset <= directory->offset;
}

static bool
find_directory (int fd, uint64_t size, struct directory *directory)
{
  size_t length = (size_t) MIN (size, TAIL_LIMIT);
  AUTO_FREE unsigned char *tail = xmalloc (length);
  if (length < END_SIZE || !file_read_at (fd, tail, length, size - length))
    return false;
  for (const unsigned char *at = tail + length - END_SIZE + 1;
       (at = memrchr (tail, END_SIGNATURE & 0xff, (size_t) (at - tail)))
       != NULL;)
    if (read_end (cursor_over (tail, length, false), size - length,
		  (uint64_t) (at - tail), directory))
      return true;
  return false;
}

/* Replace those of the COUNT NUMBERS that were too large for an entry from
   its EXTRA fields.  */
static void
widen (struct cursor extra, uint64_t *numbers, size_t count)
{
  while (cursor_left (&extra) != 0 && cursor_u16 (&extra) != EXTRA_ZIP64)
    cursor_take (&extra, cursor_u16 (&extra));
  cursor_u16 (&extra);
  for (size_t i = 0; i < count; i++)
    if (numbers[i] == UINT32_MAX && cursor_left (&extra) >= 8)
      numbers[i] = cursor_u64 (&extra);
}

static bool
read_entry (struct cursor *entries, struct entry *entry)
{
  if (cursor_u32 (entries) != ENTRY_SIGNATURE)
    return false;
  cursor_u32 (entries);
  bool is_encrypted = (cursor_u16 (entries) & FLAG_ENCRYPTED) != 0;
  entry->is_stored = cursor_u16 (entries) == METHOD_STORED && !is_encrypted;
  cursor_take (entries, 8);

  /* In the order of the zip64 field: size, packed size and offset.  */
  uint64_t numbers[3];
  numbers[1] = cursor_u32 (entries);
  numbers[0] = cursor_u32 (entries);
  entry->name_size = cursor_u16 (entries);
  size_t extra_size = cursor_u16 (entries);
  size_t comment_size = cursor_u16 (entries);
  cursor_take (entries, 8);
  numbers[2] = cursor_u32 (entries);
  entry->name = cursor_take (entries, entry->name_size);
  const unsigned char *extra = cursor_take (entries, extra_size);
  cursor_take (entries, comment_size);
  if (entries->failed)
    return false;
  widen (cursor_over (extra, extra_size, false), numbers, COUNT_OF (numbers));
  entry->size = numbers[0];
  entry->header_offset = numbers[2];
  return true;
}

/* Set *START to where the contents of ENTRY are in FD, if they can be used as they
   lie.  */
static bool
find_contents (int fd, const struct directory *directory,
	       const struct entry *entry, uint64_t *start)
{
  unsigned char bytes[LOCAL_SIZE];
  *start = directory->prefix_size + entry->header_offset;
  if (!entry->is_stored || entry->size > MEMBER_LIMIT
      || !file_read_at (fd, bytes, sizeof bytes, *start))
    return false;
  struct cursor header = record_at (cursor_over (bytes, sizeof bytes, false),
				    0, LOCAL_SIGNATURE);
  cursor_take (&header, 22);
  *start += (uint64_t) LOCAL_SIZE + cursor_u16 (&header);
  *start += cursor_u16 (&header);
  return !header.failed && *start + entry->size <= directory->offset;
}

/* Read the directory of FD, which has SIZE bytes, into *DIRECTORY, and return its
   entries.  The caller frees the directory's BYTES.  */
static struct cursor
read_directory (int fd, uint64_t size, struct directory *directory)
{
  if (find_directory (fd, size, directory)
      && directory->size <= DIRECTORY_LIMIT)
    {
      directory->bytes = xmalloc ((size_t) directory->size);
      if (file_read_at (fd, directory->bytes, (size_t) directory->size,
			directory->offset))
	return cursor_over (directory->bytes, (size_t) directory->size, false);
    }
  return cursor_over ("", 0, false);
}

bool
zip_is_archive (int fd, uint64_t size)
{
  struct directory directory;
  return find_directory (fd, size, &directory);
}

bool
zip_find (int fd, uint64_t size, uint64_t offset, struct zip_member *member)
{
  AUTO_FREE struct directory directory = { 0 };
  struct cursor entries = read_directory (fd, size, &directory);
  struct entry last = { 0 };
  for (struct entry entry; read_entry (&entries, &entry);)
    if (entry.header_offset < offset - directory.prefix_size
	&& entry.header_offset >= last.header_offset)
      last = entry;

  uint64_t start;
  if (!find_contents (fd, &directory, &last, &start) || start > offset
      || offset - start >= last.size)
    return false;
  *member = (struct zip_member){
    start, last.size, xstrndup ((const char *) last.name, last.name_size)
  };
  return true;
}

int
zip_open (const char *path)
{
  const char *name = strstr (path ?: "", ZIP_SEPARATOR);
  if (name == NULL)
    return -1;
  AUTO_FREE char *archive = xstrndup (path, (size_t) (name - path));
  name += strlen (ZIP_SEPARATOR);
  struct stat status;
  AUTO_CLOSE int fd = file_open_regular (AT_FDCWD, archive, 0, &status);
  AUTO_FREE struct directory directory = { 0 };
  struct cursor entries = read_directory (
      fd, fd >= 0 ? (uint64_t) status.st_size : 0, &directory);

  uint64_t start;
  for (struct entry entry; read_entry (&entries, &entry);)
    if (entry.name_size == strlen (name)
	&& memcmp (entry.name, name, entry.name_size) == 0)
      return find_contents (fd, &directory, &entry, &start)
		 ? file_from_part (fd, start, entry.size)
		 : -1;
  return -1;
}
