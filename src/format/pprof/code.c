/* The objects, functions and locations of a pprof file.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "elf/demangle.h"
#include "format/pprof/reader.h"
#include "profile/state.h"
#include "util/hash.h"

/* Of the functions inlined at one address, and of the digits of a build-id.  */
#define LINE_LIMIT 256
#define BUILD_ID_LIMIT 200

/* Addresses in the file, less BIAS, are those of OBJECT.  */
struct region
{
  uint32_t object;
  uint64_t bias;
};

struct function_entry
{
  struct function function;
  /* The string that is the file of its lines.  */
  uint64_t file;
  /* In the profile, for FUNCTION's object, unless that is PROFILE_NONE.  */
  uint32_t index;
};

struct code
{
  struct pprof_reader *reader;
  struct profile *profile;
  /* Our own objects come first, in order; then the mappings of others.  */
  VECTOR (struct region) regions;
  VECTOR (struct function_entry) functions;
  /* From ids to indices in those two.  */
  struct map mapping_ids;
  struct map function_ids;
};

static void
define_id (struct code *code, struct map *ids, uint64_t id, uint64_t index)
{
  if (pprof_require (code->reader,
		     id != 0 && map_get_index (ids, id) == MAP_ABSENT,
		     N_ ("an id is missing or used twice")))
    map_put_index (ids, id, (uint32_t) index);
}

/* Return whether INDEX is one of COUNT.  */
static bool
is_defined (struct code *code, uint64_t index, size_t count)
{
  return pprof_require (code->reader, index < count,
			N_ ("it uses an id that it does not define"))
	 && index < count;
}

/* Return the index of the region of one of our objects, which FIELD of MESSAGE
   gives by its id.  */
static uint64_t
region_in (const struct pprof_message *message, uint32_t field)
{
  return pprof_get (message, field) - 1;
}

static uint32_t
line_number (uint64_t value)
{
  return value <= UINT32_MAX ? (uint32_t) value : 0;
}

/* Return ID if it is fit to be part of the name of a file.  */
static const char *
if_hex (const char *id)
{
  size_t length = id != NULL ? strspn (id, "0123456789abcdef") : 0;
  return length != 0 && length <= BUILD_ID_LIMIT && id[length] == '\0' ? id
								       : NULL;
}

static void
read_segments (struct pprof_reader *reader,
	       const struct pprof_message *message, struct object *object)
{
  uint64_t limit = object->word_size == 4 ? (uint64_t) 1 << 32 : UINT64_MAX;
  uint64_t end = 0;
  PPROF_FOREACH_IN (inner, message, PPROF_OBJECT_SEGMENT, PPROF_SEGMENT_OFFSET)
    {
      struct segment segment = { pprof_get (&inner, PPROF_SEGMENT_VADDR),
				 pprof_get (&inner, PPROF_SEGMENT_SIZE),
				 pprof_get (&inner, PPROF_SEGMENT_OFFSET) };
      pprof_require (
	  reader,
	  segment.vaddr >= end && segment.size != 0
	      && !__builtin_add_overflow (segment.vaddr, segment.size, &end)
	      && end <= limit
	      && (object->word_size == 4 || object->word_size == 8),
	  N_ ("an object is impossible"));
      VECTOR_PUSH (&object->segments, segment);
    }
}

static void
read_object (struct code *code, const struct pprof_message *message)
{
  struct pprof_reader *reader = code->reader;
  uint64_t kind = pprof_get (message, PPROF_OBJECT_KIND);
  const char *id = pprof_optional (message, PPROF_OBJECT_BUILD_ID);
  const char *path = pprof_text (message, PPROF_OBJECT_PATH);
  if (!pprof_require (
	  reader,
	  kind <= OBJECT_PYTHON && if_hex (id) == id
	      && (kind < OBJECT_MARKS
		  || (id == NULL
		      && (kind == OBJECT_PYTHON || path[0] == '\0'))),
	  N_ ("an object is impossible")))
    return;

  size_t count = code->profile->objects.count;
  struct region region
      = { profile_object (code->profile, (enum object_kind) kind, path, id,
			  kind <= OBJECT_JIT ? count : 0),
	  pprof_get (message, PPROF_OBJECT_BIAS) };
  VECTOR_PUSH (&code->regions, region);
  if (!pprof_require (reader, region.object == count,
		      N_ ("an id is missing or used twice")))
    return;
  struct object *object = &code->profile->objects.items[region.object];
  object->id_is_made = pprof_get (message, PPROF_OBJECT_ID_IS_MADE) != 0;
  object->is_program = pprof_get (message, PPROF_OBJECT_IS_PROGRAM) != 0;
  object->machine = (uint16_t) pprof_get (message, PPROF_OBJECT_MACHINE);
  object->word_size = (uint8_t) pprof_get (message, PPROF_OBJECT_WORD_SIZE);
  object->big_endian = pprof_get (message, PPROF_OBJECT_BIG_ENDIAN) != 0;
  object->bin_size = (uint32_t) pprof_get (message, PPROF_OBJECT_BIN_SIZE);
  if (kind <= OBJECT_KERNEL)
    read_segments (reader, message, object);
}

/* Only the ELF file knows its link-time addresses.  A program that lies low is
   taken to be where it was linked, and anything else to be linked at its file
   offsets, and the object gets no segments, to show that this is a guess.  */
static struct region
foreign_region (struct code *code, const struct pprof_message *message)
{
  const char *path = pprof_text (message, PPROF_MAPPING_FILE);
  const char *id = if_hex (pprof_optional (message, PPROF_MAPPING_BUILD_ID));
  uint64_t start = pprof_get (message, PPROF_MAPPING_START);
  bool is_kernel = startswith (path, "[kernel.kallsyms]");
  bool is_jit = strcmp (path, "[jit]") == 0 || strcmp (path, "//anon") == 0;
  size_t count = code->profile->objects.count;
  struct region region
      = { profile_object (code->profile,
			  is_kernel ? OBJECT_KERNEL
			  : is_jit  ? OBJECT_JIT
				    : OBJECT_FILE,
			  path[0] != '\0' ? path : "[unknown]", id,
			  is_jit ? count : 0),
	  start - pprof_get (message, PPROF_MAPPING_OFFSET) };
  if (start <= UINT32_MAX || is_jit)
    region.bias = 0;
  code->profile->objects.items[region.object].is_program
      |= code->regions.count == 0 && !is_kernel && !is_jit;
  return region;
}

static void
read_mapping (struct code *code, const struct pprof_message *message)
{
  uint64_t index = region_in (message, PPROF_MAPPING_OBJECT);
  if (!code->reader->is_ours)
    {
      struct region region = foreign_region (code, message);
      index = code->regions.count;
      VECTOR_PUSH (&code->regions, region);
    }
  if (is_defined (code, index, code->regions.count))
    define_id (code, &code->mapping_ids, pprof_get (message, PPROF_MAPPING_ID),
	       index);
}

static void
read_our_function (struct code *code, const struct pprof_message *message,
		   struct function_entry *entry)
{
  struct function *function = &entry->function;
  uint64_t object = region_in (message, PPROF_FUNCTION_OBJECT);
  if (!is_defined (code, object, code->regions.count))
    return;
  function->object = code->regions.items[object].object;
  function->scope = pprof_get (message, PPROF_FUNCTION_SCOPE);
  function->is_nameless = pprof_get (message, PPROF_FUNCTION_IS_NAMELESS) != 0;
  if (pprof_get (message, PPROF_FUNCTION_IS_ELSEWHERE) != 0)
    {
      function->file = pprof_optional (message, PPROF_FUNCTION_OWN_FILE);
      function->line
	  = line_number (pprof_get (message, PPROF_FUNCTION_OWN_LINE));
    }
  entry->index = profile_function (code->profile, function);
}

/* Either name may be missing, and both may be mangled.  */
static void
complete_names (struct profile *profile, struct function *function)
{
  if (function->linkage_name[0] == '\0')
    function->linkage_name = function->name;
  if (function->name[0] == '\0' || function->name == function->linkage_name)
    {
      AUTO_FREE char *name = demangle (function->linkage_name, false);
      function->is_nameless = name[0] == '\0';
      function->name = profile_string (
	  profile, function->is_nameless ? "[unknown]" : name);
    }
}

static void
read_function (struct code *code, const struct pprof_message *message)
{
  struct pprof_reader *reader = code->reader;
  struct function_entry entry
      = { .file = pprof_get (message, PPROF_FUNCTION_FILE) };
  entry.function = (struct function){
    .object = PROFILE_NONE,
    .name = pprof_text (message, PPROF_FUNCTION_NAME),
    .linkage_name = pprof_text (message, PPROF_FUNCTION_LINKAGE_NAME),
    .file = pprof_optional (message, PPROF_FUNCTION_FILE),
    .line = line_number (pprof_get (message, PPROF_FUNCTION_LINE)),
  };
  if (reader->is_ours)
    read_our_function (code, message, &entry);
  else
    complete_names (code->profile, &entry.function);
  define_id (code, &code->function_ids, pprof_get (message, PPROF_FUNCTION_ID),
	     code->functions.count);
  VECTOR_PUSH (&code->functions, entry);
}

/* Return the function of ENTRY in OBJECT.  Scripts have a "main" in every
   file, so BY_FILE tells those apart.  */
static uint32_t
function_in (struct code *code, struct function_entry *entry, uint32_t object,
	     bool by_file)
{
  struct function *function = &entry->function;
  if (function->object == object
      || !pprof_require (code->reader, !code->reader->is_ours,
			 N_ ("a function is in two objects")))
    return entry->index;
  code->reader->string_work
      += strlen (function->name) + strlen (function->linkage_name);
  function->object = object;
  function->scope
      = by_file && function->file != NULL ? hash_text (function->file, 0) : 0;
  entry->index = profile_function (code->profile, function);
  return entry->index;
}

static bool
has_frames (const struct profile *profile, uint32_t location,
	    const struct source_frame *frames, size_t count)
{
  const struct location *at = &profile->locations.items[location];
  const struct source_frame *known = profile_frames (profile, at);
  bool is_same = at->frame_count == count;
  for (size_t i = 0; is_same && i < count; i++)
    is_same = known[i].function == frames[i].function
	      && known[i].line == frames[i].line;
  return is_same;
}

/* Name LOCATION after the lines in MESSAGE, if it has any.  Return false if
   it has another name already.  */
static bool
read_lines (struct code *code, const struct pprof_message *message,
	    uint32_t location, bool by_file)
{
  struct pprof_reader *reader = code->reader;
  uint32_t object = code->profile->locations.items[location].object;
  struct source_frame frames[LINE_LIMIT];
  size_t count = 0;
  PPROF_FOREACH_IN (inner, message, PPROF_LOCATION_LINE, PPROF_LINE_NUMBER)
    {
      uint64_t id = pprof_get (&inner, PPROF_LINE_FUNCTION);
      uint32_t index = map_get_index (&code->function_ids, id);
      if (!is_defined (code, index, code->functions.count)
	  || !pprof_require (
	      reader, count < LINE_LIMIT,
	      N_ ("an address has more than 256 inlined functions")))
	return true;
      struct function_entry *entry = &code->functions.items[index];
      const char *file = pprof_string (reader, entry->file);
      frames[count++] = (struct source_frame){
	function_in (code, entry, object, by_file),
	file[0] != '\0' ? file : NULL,
	line_number (pprof_get (&inner, PPROF_LINE_NUMBER)),
	reader->is_ours
	    ? line_number (pprof_get (&inner, PPROF_LINE_DISCRIMINATOR))
	    : 0
      };
    }
  if (count == 0 || reader->has_failed)
    return true;
  if (code->profile->locations.items[location].frame_count != 0)
    return has_frames (code->profile, location, frames, count);
  profile_name (code->profile, location, frames, count);
  return true;
}

static uint32_t
our_location (struct code *code, struct region region, uint64_t address,
	      const struct pprof_message *message)
{
  struct profile *profile = code->profile;
  uint64_t vaddr = address - region.bias;
  size_t count = profile->locations.count;
  if (profile->objects.items[region.object].kind == OBJECT_MARKS)
    return pprof_require (code->reader, vaddr - 1 < MARK_TREE_FULL,
			  N_ ("an object is impossible"))
	       ? profile_mark (profile, (enum profile_mark) vaddr)
	       : 0;
  uint32_t location = profile_location (profile, region.object, vaddr);
  if (pprof_require (code->reader, location == count,
		     N_ ("an id is missing or used twice")))
    read_lines (code, message, location, false);
  return location;
}

/* Return the mark or the state that MESSAGE stands for, in a file of ours that another tool
   has rewritten; or PROFILE_NONE.  */
static uint32_t
inserted_frame (struct code *code, const struct pprof_message *message)
{
  uint32_t index = MAP_ABSENT;
  PPROF_FOREACH_IN (inner, message, PPROF_LOCATION_LINE, PPROF_LINE_NUMBER)
    index = map_get_index (&code->function_ids,
			   pprof_get (&inner, PPROF_LINE_FUNCTION));
  if (index >= code->functions.count)
    return PROFILE_NONE;
  const char *name = code->functions.items[index].function.name;
  for (enum profile_mark mark = MARK_TRUNCATED; mark <= MARK_TREE_FULL; mark++)
    if (strcmp (name, profile_mark_name (mark)) == 0)
      return profile_mark (code->profile, mark);
  return state_is_name (name) ? state_location (code->profile, name)
			      : PROFILE_NONE;
}

/* Interpreters have no addresses to give, and an address may come twice with
   different lines.  Such a location stands alone, as code without a file.  */
static uint32_t
foreign_location (struct code *code, const struct region *region,
		  uint64_t address, const struct pprof_message *message)
{
  struct profile *profile = code->profile;
  uint32_t inserted
      = region == NULL ? inserted_frame (code, message) : PROFILE_NONE;
  if (inserted != PROFILE_NONE)
    return inserted;

  if (region != NULL && address != 0)
    {
      uint32_t location
	  = profile_location (profile, region->object, address - region->bias);
      if (read_lines (code, message, location, false))
	return location;
    }
  uint32_t alone = profile_location (
      profile, profile_object (profile, OBJECT_JIT, "[unknown]", NULL, 0),
      profile->locations.count);
  read_lines (code, message, alone, true);
  return alone;
}

static void
read_location (struct code *code, const struct pprof_message *message)
{
  struct pprof_reader *reader = code->reader;
  uint64_t mapping = pprof_get (message, PPROF_LOCATION_MAPPING);
  uint64_t address = pprof_get (message, PPROF_LOCATION_ADDRESS);
  uint64_t index = mapping != 0 ? map_get_index (&code->mapping_ids, mapping)
				: region_in (message, PPROF_LOCATION_OBJECT);
  uint32_t location;
  if (mapping == 0 && !reader->is_ours)
    location = foreign_location (code, NULL, address, message);
  else if (!is_defined (code, index, code->regions.count))
    return;
  else if (reader->is_ours)
    location
	= our_location (code, code->regions.items[index], address, message);
  else
    location = foreign_location (code, &code->regions.items[index], address,
				 message);
  define_id (code, &reader->locations, pprof_get (message, PPROF_LOCATION_ID),
	     location);
}

void
pprof_read_code (struct pprof_reader *reader)
{
  struct code code = { .reader = reader, .profile = reader->profile };
  if (reader->is_ours)
    PPROF_FOREACH (message, reader, PPROF_OBJECT, PPROF_OBJECT_BIAS)
      read_object (&code, &message);
  PPROF_FOREACH (message, reader, PPROF_MAPPING, PPROF_MAPPING_HAS_INLINES)
    read_mapping (&code, &message);
  PPROF_FOREACH (message, reader, PPROF_FUNCTION, PPROF_FUNCTION_LINE)
    read_function (&code, &message);
  PPROF_FOREACH (message, reader, PPROF_LOCATION, PPROF_LOCATION_ADDRESS)
    read_location (&code, &message);

  free (code.regions.items);
  free (code.functions.items);
  map_clear (&code.mapping_ids);
  map_clear (&code.function_ids);
}
