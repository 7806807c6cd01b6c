/* Knowing an input whose samples have been read before.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "input/repeats.h"

#include "util/clock.h"
#include "util/hash.h"
#include "util/log.h"
#include "util/text.h"

/* The ways to know a file, as seeds of their hashes.  */
enum clue
{
  CLUE_INODE = 1,
  CLUE_BYTES,
  CLUE_COUNTS,
  CLUE_RUN_ID,
  CLUE_START
};

static uint64_t
hash_of (uint64_t seed, uint64_t first, uint64_t second)
{
  uint64_t words[] = { first, second };
  return hash_bytes (words, sizeof words, seed);
}

/* Return an earlier file that had this KEY, or NULL, and then PATH is that.  */
static const char *
first_with (struct repeats *repeats, uint64_t key, const char *path)
{
  const char *earlier = map_get_pointer (&repeats->seen, key);
  if (earlier == NULL)
    map_put_pointer (&repeats->seen, key, (void *) path);
  return earlier;
}

/* Count PATH in FINDING if there is an EARLIER file, and return whether so.  */
static bool
note (struct repeats_finding *finding, const char *path, const char *earlier)
{
  if (earlier != NULL && finding->count++ == 0)
    {
      finding->path = path;
      finding->earlier = earlier;
    }
  return earlier != NULL;
}

/* Two runs of a -pg program can write the same bytes, so a copy is just a doubt.  */
static bool
is_same_file (struct repeats *repeats, const char *path, int fd)
{
  struct stat status;
  unsigned char digest[HASH_FILE_SIZE];
  if (fstat (fd, &status) != 0)
    return false;
  if (note (&repeats->left_out, path,
	    first_with (repeats,
			hash_of (CLUE_INODE, status.st_dev, status.st_ino),
			path)))
    return true;
  if (hash_file (fd, (uint64_t) status.st_size, digest))
    note (&repeats->alike, path,
	  first_with (repeats, hash_bytes (digest, sizeof digest, CLUE_BYTES),
		      path));
  return false;
}

static uint64_t
folder_of (const char *path)
{
  AUTO_FREE char *folder = text_folder (path);
  struct stat status = { 0 };
  stat (folder, &status);
  return hash_of (CLUE_INODE, status.st_dev, status.st_ino) | 1;
}

static bool
contradict (uint64_t a, uint64_t b)
{
  return a != 0 && b != 0 && a != b;
}

/* Return the index of RUN, which is THIS if it is new.  Both formats
   have the second of the start and the microseconds of the length.  A large fleet
   can agree in those, but not in an id or the exact start too.  */
static uint32_t
find_run (struct repeats *repeats, const struct profile_run *run,
	  struct repeats_run this)
{
  uint64_t figures[]
      = { run->start_ns / NS_PER_SECOND, run->duration_ns / 1000,
	  run->received, (uint32_t) run->rank };
  uint64_t key = hash_bytes (figures, sizeof figures, 0);
  uint32_t index = map_get_index (&repeats->run_indices, key);
  const struct repeats_run *known
      = index != MAP_ABSENT ? &repeats->runs.items[index] : &this;
  if (contradict (known->id, this.id)
      || contradict (known->start_fraction_ns, this.start_fraction_ns))
    key = hash_of (key, this.id, this.start_fraction_ns);

  index = map_intern (&repeats->run_indices, key, repeats->runs.count);
  if (index == repeats->runs.count)
    VECTOR_PUSH (&repeats->runs, this);
  return index;
}

static bool
overlap (const char *path, const char *earlier, struct failure *why)
{
  return fail (why, 0,
	       _ ("'%s' and '%s' are of one run, whose samples would count "
		  "twice; give -i one of its saved forms"),
	       earlier, path);
}

bool
repeats_check (struct repeats *repeats, const struct repeats_file *file,
	       bool *is_repeat, struct failure *why)
{
  const char *path = intern_string (&repeats->paths, file->path);
  const struct profile_run *run = file->run;
  if (run->start_ns == 0)
    {
      *is_repeat = is_same_file (repeats, path, file->fd);
      return true;
    }

  struct repeats_run this
      = { .path = path,
	  .folder = file->part != 0 ? folder_of (path) : 0,
	  .id = file->run_id,
	  .start_fraction_ns = run->start_ns % NS_PER_SECOND };
  uint32_t index = find_run (repeats, run, this);
  uint64_t counts = hash_of (CLUE_COUNTS, file->part, file->digest);
  *is_repeat = note (
      &repeats->left_out, path,
      first_with (repeats, hash_of (CLUE_COUNTS, index, counts), path));
  if (*is_repeat)
    return true;

  /* Parts of a run that are apart cannot have more samples than it took.  A folder
     is trusted, as it may hold a sum with files that did not tell of theirs.  So
     are the files of other tools, which have no count of frames, or of samples taken.  */
  struct repeats_run *known = &repeats->runs.items[index];
  known->samples += file->samples;
  if (known->path != path && known->samples > run->received
      && (known->folder != this.folder
	  || (this.folder == 0 && run->max_frames != 0)))
    return overlap (path, known->path, why);

  /* --interval saves a run again as it grows.  Only an id proves that.  */
  const char *earlier
      = file->run_id != 0 ? first_with (
	    repeats, hash_of (CLUE_RUN_ID, file->run_id, file->part), path)
			  : NULL;
  if (earlier != NULL)
    return overlap (path, earlier, why);
  if (this.start_fraction_ns % NS_PER_MS != 0)
    note (
	&repeats->overlapping, path,
	first_with (repeats,
		    hash_of (CLUE_START, run->start_ns, (uint32_t) run->rank),
		    path));
  return true;
}

static void
count_others (const struct repeats_finding *finding)
{
  if (finding->count > 1)
    log_warning (ngettext ("the same goes for %zu more file",
			   "the same goes for %zu more files",
			   finding->count - 1),
		 finding->count - 1);
}

void
repeats_warn (const struct repeats *repeats)
{
  if (repeats->left_out.count != 0)
    log_warning (_ ("leaving out '%s', which repeats '%s'"),
		 repeats->left_out.path, repeats->left_out.earlier);
  count_others (&repeats->left_out);
  if (repeats->alike.count != 0)
    log_warning (_ ("'%s' has the same bytes as '%s', and both are counted; "
		    "if it is a copy, leave it out"),
		 repeats->alike.path, repeats->alike.earlier);
  count_others (&repeats->alike);
  if (repeats->overlapping.count != 0)
    log_warning (_ ("'%s' starts at the same instant as '%s', and both are "
		    "counted; if one is a sum or a later state that holds the "
		    "other, give just that"),
		 repeats->overlapping.path, repeats->overlapping.earlier);
  count_others (&repeats->overlapping);
}

void
repeats_clear (struct repeats *repeats)
{
  intern_clear (&repeats->paths);
  map_clear (&repeats->seen);
  map_clear (&repeats->run_indices);
  free (repeats->runs.items);
}
