/* Finding the binaries that saved profiles are about.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "input/locate.h"

#include "analysis/self.h"
#include "profile/select.h"
#include "store/debugfile.h"
#include "store/debuginfod.h"
#include "store/disasm.h"
#include "store/symbols.h"
#include "store/zip.h"
#include "util/alloc.h"
#include "util/file.h"
#include "util/log.h"

/* Without -v, how many missing binaries get a warning each.  */
#define WARNING_LIMIT 5

struct binary *
locate_program (struct sum *sum, const char *path, const char *exe,
		struct failure *why)
{
  struct binary *binary = sum->executable;
  if ((binary == NULL || sum->options->executable_is_shared)
      && access (exe, F_OK) == 0)
    binary = binaries_open (sum->binaries, exe, why);
  else if (binary == NULL && access ("a.out", F_OK) == 0)
    binary = binaries_open (sum->binaries, "a.out", why);
  else if (binary == NULL)
    failure_set (why, 0,
		 _ ("'%s' does not say which program it is about, and there "
		    "is no a.out; name the program with -x"),
		 path);
  sum->executable_is_used = true;
  return binary;
}

/* Other writers of pprof files do not tell of segments.  What we have from them are
   offsets in the file, unless it is one that runs at the addresses of its link.  Return
   whether that is so for OBJECT of PROFILE, with BINARY as its file.  */
static bool
has_offsets (const struct profile *profile, uint32_t object,
	     struct binary *binary)
{
  const struct object *at = &profile->objects.items[object];
  AUTO (elffile_close) struct elffile file = { 0 };
  return at->segments.count == 0 && at->locations.count != 0
	 && elffile_open (&file, binary_fd (binary))
	 && file.header.e_type == ET_DYN;
}

/* A separate debug file may not tell where the code was in its binary.  */
static bool
can_relocate (struct binary *binary)
{
  const struct segment *first = &binary->segments.items[0];
  return first->vaddr == first->offset
	 || disasm_has_code (binary, first->vaddr);
}

/* Turn the offsets of OBJECT into addresses of the link of BINARY.  */
static void
relocate (struct profile *profile, uint32_t object,
	  const struct binary *binary)
{
  struct map *locations = &profile->objects.items[object].locations;
  struct map moved = { 0 };
  MAP_FOREACH (slot, locations)
    {
      uint32_t location = map_index_in (slot->value);
      uint64_t *vaddr = &profile->locations.items[location].vaddr;
      binary_vaddr (binary, *vaddr, vaddr);
      map_put_index (&moved, *vaddr, location);
    }
  map_clear (locations);
  *locations = moved;
}

/* Attach BINARY, which may be NULL, to object INDEX, which has its build-id.  */
static bool
attach (struct sum *sum, uint32_t index, struct binary *binary)
{
  if (binary == NULL)
    return false;
  if (has_offsets (sum->profile, index, binary))
    {
      if (!can_relocate (binary))
	return false;
      relocate (sum->profile, index, binary);
    }
  return binary_object (sum->profile, binary) == index;
}

/* Attach the file at PATH to object INDEX if it is that build.  Set *IS_OTHER if
   it is some other.  */
static bool
try_path (struct sum *sum, uint32_t index, const char *path, bool *is_other)
{
  const struct object *object = &sum->profile->objects.items[index];
  struct stat status;
  int fd = file_open_regular (AT_FDCWD, path, 0, &status);
  if (fd < 0 && ((fd = zip_open (path)) < 0 || fstat (fd, &status) != 0))
    return false;

  AUTO (elffile_close) struct elffile file;
  AUTO_FREE char *id
      = elffile_open (&file, fd)
	    ? elffile_build_id (&file)
		  ?: binary_make_id (fd, (uint64_t) status.st_size)
	    : NULL;
  bool is_right = id != NULL && strcmp (id, object->build_id) == 0;
  log_trace (TRACE_LOOKUPS, "build-id %s: %s is %s", object->build_id, path,
	     is_right ? "that build" : "another build");
  if (!is_right)
    {
      *is_other = true;
      file_close (fd);
      return false;
    }
  return attach (sum, index, binaries_add (sum->binaries, fd, object->path));
}

/* The same for a PATH that this frees.  */
static bool
try_found (struct sum *sum, uint32_t index, char *path)
{
  bool is_other = false;
  bool ok = try_path (sum, index, path, &is_other);
  free (path);
  return ok;
}

/* No file holds the vDSO, but we have the same one if the kernel is the same.
   elfutils has no name for it.  */
static bool
try_vdso (struct sum *sum, uint32_t index)
{
  const struct object *object = &sum->profile->objects.items[index];
  int fd = strcmp (object->path, "[vdso]") == 0
		   || strcmp (object->path, "<unknown>") == 0
	       ? access_own_vdso ()
	       : -1;
  if (fd >= 0 && elffile_has_build_id (fd, object->build_id))
    return attach (sum, index, binaries_add (sum->binaries, fd, object->path));
  file_close (fd);
  return false;
}

void
locate_object (struct sum *sum, uint32_t object, const char *exe,
	       bool may_download)
{
  const char *id = sum->profile->objects.items[object].build_id;
  const char *path = sum->profile->objects.items[object].path;
  if (sum->executable != NULL && strcmp (sum->executable->build_id, id) == 0)
    {
      sum->executable_is_used = true;
      attach (sum, object, sum->executable);
    }

  /* A later folder may have the copy that an earlier one lacked.  */
  bool is_other = false;
  if (sum->profile->objects.items[object].binary != NULL
      || try_path (sum, object, exe, &is_other)
      || map_get (&sum->sought, object) != 0)
    return;
  map_put_pointer (
      &sum->sought, object,
      (void *) profile_string (sum->profile, is_other ? exe : ""));

  /* A debug file has names but no code, so it comes last.  */
  struct binaries *binaries = sum->binaries;
  if ((path[0] != '/' || !try_path (sum, object, path, &is_other))
      && !try_vdso (sum, object)
      && !try_found (sum, object, debugsearch_by_id (binaries, id, ""))
      && !(may_download
	   && try_found (sum, object,
			 debuginfod_fetch (&binaries->debuginfod,
					   DEBUGINFOD_EXECUTABLE, id, path)))
      && !try_found (sum, object, debugsearch_by_id (binaries, id, ".debug"))
      && may_download)
    try_found (sum, object,
	       debuginfod_fetch (&binaries->debuginfod, DEBUGINFOD_DEBUGINFO,
				 id, path));
}

/* Return whether BINARY has code at the addresses of OBJECT, and nearly all the
   names that PART has for them.  */
static bool
has_same_names (const struct profile *part, uint32_t object,
		struct binary *binary)
{
  bool is_offset = has_offsets (part, object, binary);
  size_t count = 0;
  size_t misfits = 0;
  for (uint32_t i = 0; i < part->locations.count; i++)
    {
      const struct location *at = &part->locations.items[i];
      uint64_t vaddr = at->vaddr;
      if (at->object != object)
	continue;
      if (is_offset)
	binary_vaddr (binary, vaddr, &vaddr);
      const struct symbol *symbol = symbols_find (binary, vaddr);
      const char *name = at->frame_count != 0
			     ? profile_function_at (part, i)->linkage_name
			     : "";

      /* A symbol may have a suffix, and Go puts "[...]" for type arguments.  */
      count++;
      misfits
	  += binary_segment (binary, vaddr) == NULL
	     || (symbol != NULL
		 && strncmp (symbol->name, name, strcspn (name, "[")) != 0);
    }
  return misfits <= count / 10;
}

/* Return the object of PART that BINARY is likeliest to be, of those that have no
   build-id to tell by, or PROFILE_NONE.  */
static uint32_t
find_candidate (const struct profile *part, const struct binary *binary)
{
  uint32_t found = PROFILE_NONE;
  for (uint32_t i = 0; i < part->objects.count; i++)
    {
      const struct object *object = &part->objects.items[i];
      if (object->kind != OBJECT_FILE || object->build_id != NULL)
	continue;
      if (strcmp (basename (object->path), basename (binary->path)) == 0)
	return i;
      if (object->is_program)
	found = i;
    }
  return found;
}

/* Give the build-id of the file of -x to such an object, if it has the same code.  */
static void
adopt_executable (struct sum *sum, const char *path, struct profile *part)
{
  struct binary *binary = sum->executable;
  uint32_t index
      = binary != NULL ? find_candidate (part, binary) : PROFILE_NONE;
  if (index == PROFILE_NONE)
    return;

  /* It may be meant for another input.  */
  if (!has_same_names (part, index, binary))
    {
      sum->misfit_source = profile_string (sum->profile, path);
      return;
    }
  if (has_offsets (part, index, binary))
    relocate (part, index, binary);
  part->objects.items[index].build_id
      = profile_string (part, binary->build_id);

  /* With its segments, the sum will not take these addresses for offsets again.  */
  binary_object (sum->profile, binary);
}

void
locate_foreign (struct sum *sum, const char *path, struct profile *part)
{
  struct sum alone = { .options = sum->options,
		       .profile = part,
		       .binaries = sum->binaries,
		       .executable = sum->executable };
  for (uint32_t i = 0; i < part->objects.count; i++)
    if (part->objects.items[i].build_id != NULL
	&& part->objects.items[i].segments.count == 0)
      locate_object (&alone, i, NULL, false);
  sum_end (&alone);
  adopt_executable (sum, path, part);
}

/* What an object lacks.  */
struct need
{
  bool lacks_names;
  uint64_t unnamed_weight;
};

/* Say what becomes of object INDEX, which has no binary.  Without names for most
   of the time there is no answer, so a wrong build for that is a failure.  */
static bool
complain (const struct sum *sum, uint32_t index, const struct need *need,
	  bool is_quiet, struct failure *why)
{
  const struct object *object = &sum->profile->objects.items[index];
  const char *other = map_get_pointer (&sum->sought, index);
  if (other != NULL && other[0] != '\0')
    {
      failure_set (why, 0,
		   _ ("'%s' does not match the build-id %s that was profiled, "
		      "as '%s' has been rebuilt; name that build with -x, and "
		      "save with --pprof before rebuilding"),
		   other, object->build_id, object->path);
      if (need->unnamed_weight
	  >= sum->profile->metric->weight - need->unnamed_weight)
	return false;
      if (!is_quiet)
	log_warning ("%s", why->message);
    }
  else if (!is_quiet)
    log_warning (_ ("cannot find '%s' with build-id %s, so its code has no "
		    "names; name it with -x, or set DEBUGINFOD_URLS"),
		 object->path, object->build_id);
  return true;
}

static bool
refuse_executable (const struct sum *sum, struct failure *why)
{
  if (sum->misfit_source != NULL)
    return fail (why, 0,
		 _ ("'%s' does not match '%s', which has other functions at "
		    "its addresses; give -x the build that was profiled"),
		 sum->options->executable, sum->misfit_source);
  return fail (why, 0,
	       _ ("'%s' has the build-id %s, which does not match any "
		  "in '%s'; give -x the build that was profiled"),
	       sum->options->executable, sum->executable->build_id,
	       sum->event_source);
}

bool
locate_finish (struct sum *sum, struct failure *why)
{
  struct profile *profile = sum->profile;
  AUTO_FREE struct need *needs
      = xcalloc (profile->objects.count, sizeof *needs);
  const struct profile *selected
      = select_begin (profile, &(struct selection){ 0 });
  AUTO_FREE struct figure *self = self_figures (selected, SELF_BY_LOCATION);
  select_end (selected);
  for (size_t i = 0; i < profile->locations.count; i++)
    {
      const struct location *at = &profile->locations.items[i];
      needs[at->object].lacks_names |= at->frame_count == 0;
      needs[at->object].unnamed_weight
	  += at->frame_count == 0 ? self[i].weight : 0;
    }
  for (uint32_t i = 0; i < profile->objects.count; i++)
    if (profile->objects.items[i].build_id != NULL)
      locate_object (sum, i, NULL,
		     needs[i].lacks_names || sum->options->wants_code);

  bool ok = sum->executable == NULL || sum->executable_is_used
	    || sum->options->executable_is_shared
	    || refuse_executable (sum, why);

  /* The first round is silent, so that a failure is the only message.  */
  size_t missing = 0;
  for (int round = 0; round < 2; round++)
    for (uint32_t i = 0; ok && i < profile->objects.count; i++)
      if (needs[i].lacks_names && profile->objects.items[i].binary == NULL
	  && profile->objects.items[i].build_id != NULL)
	ok = complain (
	    sum, i, &needs[i],
	    round == 0
		|| (++missing > WARNING_LIMIT && !log_wants (LOG_BINARIES)),
	    why);
  if (missing > WARNING_LIMIT && !log_wants (LOG_BINARIES))
    log_warning (_ ("%zu binaries are missing in all; -v lists them"),
		 missing);
  return ok;
}
