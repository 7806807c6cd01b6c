/* The contents of a gprofng experiment.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "format/gprofng/experiment.h"

#include "analysis/arc_stacks.h"
#include "elf/elffile.h"
#include "output/layout.h"
#include "output/program.h"
#include "profile/metric.h"
#include "store/binaries.h"
#include "store/symbols.h"
#include "util/alloc.h"
#include "util/buffer.h"
#include "util/clock.h"
#include "util/text.h"

#define PACKET_COUNTER 3
#define PACKET_CLOCK 8
#define PACKET_STACK 11
#define SAMPLE_SIZE 40
#define STATE_ON_CPU 10

/* A packet's size has 16 bits.  */
#define DEPTH_LIMIT 8187

/* Addresses that gprofng has names for.  */
#define PC_TRUNCATED ((uint64_t) -2)
#define PC_UNWIND_FAILED ((uint64_t) -3)

/* Functions without a file get this many bytes each, from an address far above
   those of the layout.  */
#define FUNCTION_SIZE 16
#define FIRST_FUNCTION ((uint64_t) 1 << 46)

#define NS_PER_TICK 1000

enum
{
  FILE_LOG,
  FILE_MAP,
  FILE_STACKS,
  FILE_SAMPLES,
  FILE_COUNT
};

struct writer
{
  const struct profile *profile;
  struct atomic_file files[FILE_COUNT];
  /* The address of each location.  */
  uint64_t *pcs;
  uint64_t stack_count;
  /* The nanoseconds that have not made a tick yet.  */
  uint64_t carried;
  struct buffer packet;
};

/* gprofng's parser knows the named entities only.  */
static void
put_attribute (FILE *stream, const char *key, const char *value)
{
  static const char special[] = "&<>\"'";
  static const char *const entities[]
      = { "&amp;", "&lt;", "&gt;", "&quot;", "&apos;" };
  AUTO_FREE char *safe = text_escape (value);
  fprintf (stream, " %s=\"", key);
  for (const char *at = safe; *at != '\0'; at++)
    {
      const char *found = strchr (special, *at);
      if (found != NULL)
	fputs (entities[found - special], stream);
      else
	putc (*at, stream);
    }
  putc ('"', stream);
}

/* gprofng calls all time of a clock CPU time, so any other is a counter.  */
static void
put_event (FILE *log, const struct metric *metric)
{
  bool is_clock = metric->unit == UNIT_CPU_NANOSECONDS;
  if (is_clock)
    fprintf (log,
	     "<profile name=\"profile\" ptimer=\"%d\" "
	     "numstates=\"1\">\n<profdata fname=\"profile\"/>\n",
	     NS_PER_TICK / 1000);
  else
    {
      fputs ("<profile name=\"hwsimctr\" cpuver=\"0\"", log);
      put_attribute (log, "hwcname", metric->name);
      put_attribute (log, "int_name", metric->name);
      const char *unit = metric_unit_word (metric);
      AUTO_FREE char *title = unit != NULL
				  ? xasprintf ("%s (%s)", metric->name, unit)
				  : xstrdup (metric->name);
      put_attribute (log, "metric", title);
      fputs (" reg_num=\"0\" interval=\"1\" timecvt=\"0\" memop=\"0\" "
	     "tag=\"0\">\n<profdata fname=\"hwcounters\"/>\n",
	     log);
    }
  fprintf (log,
	   "<profpckt kind=\"%d\">\n"
	   "<field name=\"THRID\" offset=\"4\" type=\"INT32\"/>\n"
	   "<field name=\"LWPID\" offset=\"8\" type=\"INT32\"/>\n"
	   "<field name=\"%s\" offset=\"12\" type=\"INT32\"/>\n"
	   "<field name=\"TSTAMP\" offset=\"16\" type=\"INT64\"/>\n"
	   "<field name=\"FRINFO\" offset=\"24\" type=\"INT64\"/>\n"
	   "<field name=\"%s\" offset=\"32\" type=\"%s\"/>\n"
	   "</profpckt>\n</profile>\n",
	   is_clock ? PACKET_CLOCK : PACKET_COUNTER,
	   is_clock ? "MSTATE" : "HWCTAG", is_clock ? "NTICK" : "HWCINT",
	   is_clock ? "INT32" : "INT64");
}

static void
put_log (const struct output_job *job, FILE *log)
{
  const struct profile *profile = job->profile;
  uint32_t program = program_main (profile);
  /* Any other name would be taken for a big-endian machine.  */
  bool is_arm = program != PROFILE_NONE
		&& profile->objects.items[program].machine == EM_AARCH64;
  uint64_t duration
      = profile->run.duration_ns
	    ?: metric_is_time (profile->metric) && profile->metric->weight != 0
	       ? profile->metric->weight
	       : NS_PER_SECOND;
  fprintf (
      log,
      "<experiment version=\"12.4\" " EXPERIMENT_RUN_FORMAT "></experiment>\n"
      "<collector>" PACKAGE_STRING "</collector>\n"
      "<system hostname=\"\" arch=\"%s\" os=\"Linux\" "
      "pagesz=\"4096\"></system>\n"
      "<process wsize=\"64\"></process>\n"
      "<event kind=\"run\" tstamp=\"0.000000001\" time=\"%" PRIu64 "\"/>\n",
      job->options->run_id, is_arm ? "aarch64" : "x86_64",
      profile->run.start_ns / NS_PER_SECOND);
  put_event (log, profile->metric);
  fprintf (log,
	   "<event kind=\"exit\" tstamp=\"%" PRIu64 ".%09" PRIu64 "\"/>\n",
	   duration / NS_PER_SECOND, duration % NS_PER_SECOND);
}

/* Map OBJECT, if gprofng will find this very build at some path.  */
static bool
map_object (FILE *map, const struct profile *profile,
	    const struct layout *layout, uint32_t index)
{
  const struct object *object = &profile->objects.items[index];
  const struct layout_object *placed = &layout->objects[index];
  AUTO_FREE char *path = object->kind == OBJECT_FILE && object->binary != NULL
			     ? binary_live_path (object->binary)
			     : NULL;
  bool is_usable = path != NULL && path[text_safe_length (path)] == '\0';
  for (size_t i = 0; is_usable && i < placed->mapping_count; i++)
    is_usable
	= layout->mappings.items[placed->first_mapping + i].size <= INT32_MAX;
  for (size_t i = 0; is_usable && i < placed->mapping_count; i++)
    {
      const struct layout_mapping *mapping
	  = &layout->mappings.items[placed->first_mapping + i];
      fprintf (map,
	       "<event kind=\"map\" object=\"segment\" tstamp=\"0.000000000\" "
	       "vaddr=\"0x%" PRIx64 "\" size=\"%" PRIu64
	       "\" foffset=\"0x%" PRIx64 "\" modes=\"0x5\"",
	       mapping->start, mapping->size, mapping->offset);
      put_attribute (map, "name", path);
      fputs ("/>\n", map);
    }
  return is_usable;
}

/* Mark in STARTS the functions that the file of BINARY itself has symbols for.  */
static void
find_own_symbols (struct binary *binary, struct map *starts)
{
  AUTO (elffile_close) struct elffile file;
  GElf_Shdr header;
  /* In a debug file, which has no code, gprofng would find the wrong ones.  */
  if (elffile_open (&file, binary_fd (binary))
      && elffile_section (&file, ".text", &header) != NULL)
    ELFFILE_FOREACH (at, &file)
      {
	Elf_Data *table = at.header.sh_type == SHT_SYMTAB
				  || at.header.sh_type == SHT_DYNSYM
			      ? elffile_data (&file, at.scn)
			      : NULL;
	GElf_Sym entry;
	for (int i = 1; gelf_getsym (table, i, &entry) != NULL; i++)
	  if (GELF_ST_TYPE (entry.st_info) == STT_FUNC
	      && entry.st_shndx != SHN_UNDEF)
	    *map_at (starts, entry.st_value) = true;
      }
}

/* Give addresses in the mapped object INDEX to the locations that gprofng can
   name.  It would not find debug files by build-id, and would lump together
   all the code between two symbols.  */
static void
place_in_file (struct writer *writer, const struct layout *layout,
	       uint32_t index)
{
  const struct object *object = &writer->profile->objects.items[index];
  struct map starts = { 0 };
  find_own_symbols (object->binary, &starts);
  MAP_FOREACH (slot, &object->locations)
    {
      uint32_t location = map_index_in (slot->value);
      const struct location *at = &writer->profile->locations.items[location];
      const struct symbol *symbol = symbols_find (object->binary, at->vaddr);
      if (symbol != NULL && map_get (&starts, symbol->vaddr) != 0
	  && layout_find (layout, at) != PROFILE_NONE)
	writer->pcs[location] = at->vaddr + layout->objects[index].bias;
    }
  map_clear (&starts);
  binaries_release (object->binary);
}

/* Give each location an address.  Those that gprofng cannot name from a file,
   such as the kernel's and a JIT's, get functions of our making.  */
static void
put_map (struct writer *writer, FILE *map)
{
  const struct profile *profile = writer->profile;
  struct layout layout;
  layout_begin (&layout, profile);
  for (size_t i = 0; i < layout.mappings.count; i++)
    {
      uint32_t object = layout.mappings.items[i].object;
      if (layout.objects[object].first_mapping == i
	  && map_object (map, profile, &layout, object))
	place_in_file (writer, &layout, object);
    }
  layout_end (&layout);

  AUTO_FREE bool *is_declared
      = xcalloc (profile->functions.count, sizeof *is_declared);
  for (uint32_t i = 0; i < profile->locations.count; i++)
    {
      if (writer->pcs[i] != 0)
	continue;
      uint32_t function = profile_real_function (profile, i);
      writer->pcs[i] = FIRST_FUNCTION + (uint64_t) function * FUNCTION_SIZE;
      if (is_declared[function])
	continue;
      is_declared[function] = true;
      fprintf (map,
	       "<event kind=\"map\" object=\"function\" "
	       "tstamp=\"0.000000000\" vaddr=\"0x%" PRIx64 "\" size=\"%d\"",
	       writer->pcs[i], FUNCTION_SIZE);
      put_attribute (map, "name", profile->functions.items[function].name);
      fputs ("/>\n", map);
    }
}

static void
send_packet (struct writer *writer, size_t file)
{
  fwrite (writer->packet.data, 1, writer->packet.size,
	  writer->files[file].stream);
  writer->packet.size = 0;
}

/* Write a stack of DEPTH LOCATIONS, and return its id.  */
static uint64_t
put_stack (struct writer *writer, const uint32_t *locations, size_t depth)
{
  struct buffer *packet = &writer->packet;
  uint64_t id = ++writer->stack_count;
  size_t count = MIN (depth, DEPTH_LIMIT);
  buffer_uint (packet, 32 + 8 * count, 2);
  buffer_uint (packet, PACKET_STACK, 2);
  buffer_uint (packet, 16, 4);
  buffer_uint (packet, id, 8);
  buffer_uint (packet, 16 + 8 * count, 4);
  buffer_uint (packet, 1, 4);
  buffer_uint (packet, id, 8);
  for (size_t i = 0; i + 1 < count; i++)
    buffer_uint (packet, writer->pcs[locations[i]], 8);

  /* gprofng knows its own marks only as the outermost frame.  */
  uint32_t last = locations[count - 1];
  enum profile_mark mark = profile_mark_at (writer->profile, last);
  buffer_uint (packet,
	       count < depth || mark == MARK_TRUNCATED ? PC_TRUNCATED
	       : mark == MARK_UNWIND_FAILED	       ? PC_UNWIND_FAILED
						       : writer->pcs[last],
	       8);
  send_packet (writer, FILE_STACKS);
  return id;
}

static void
put_sample (struct writer *writer, uint32_t thread, const uint32_t *locations,
	    size_t depth, uint64_t weight)
{
  struct buffer *packet = &writer->packet;
  bool is_time = writer->profile->metric->unit == UNIT_CPU_NANOSECONDS;
  uint64_t id = put_stack (writer, locations, depth);
  uint64_t left = is_time ? (writer->carried + weight) / NS_PER_TICK : weight;
  writer->carried = (writer->carried + weight) % NS_PER_TICK;
  while (left != 0)
    {
      uint64_t amount = is_time && left > INT32_MAX ? INT32_MAX : left;
      buffer_uint (packet, SAMPLE_SIZE, 2);
      buffer_uint (packet, is_time ? PACKET_CLOCK : PACKET_COUNTER, 2);
      buffer_uint (packet, thread, 4);
      buffer_uint (packet, thread, 4);
      buffer_uint (packet, is_time ? STATE_ON_CPU : 0, 4);
      /* A profile holds no times, so all samples come just after the start.  */
      buffer_uint (packet, 2, 8);
      buffer_uint (packet, id, 8);
      buffer_uint (packet, amount, 8);
      send_packet (writer, FILE_SAMPLES);
      left -= amount;
    }
}

static void
put_real_stacks (struct writer *writer)
{
  const struct profile *profile = writer->profile;
  AUTO_FREE struct locations stack = { 0 };
  VECTOR_FOREACH (total, &profile->totals)
    {
      uint32_t tid = profile->tasks.items[total->task].tid;
      profile_unfold (profile, total->stack, &stack);
      if (total->figure.weight != 0)
	put_sample (writer, tid ?: 1, stack.items, stack.count,
		    total->figure.weight);
    }
}

static void
put_guessed_stacks (struct writer *writer)
{
  AUTO (arc_stacks_clear) struct arc_stacks guess = { 0 };
  arc_stacks_make (writer->profile, &guess);
  for (size_t i = 0; i < guess.weights.count; i++)
    {
      const struct intern_entry *stack = &guess.stacks.entries.items[i];
      put_sample (writer, 1, stack->bytes, stack->size / sizeof (uint32_t),
		  guess.weights.items[i]);
    }
}

bool
experiment_write (const struct output_job *job, const struct folder *folder,
		  struct failure *why)
{
  const struct profile *profile = job->profile;
  const char *const names[FILE_COUNT]
      = { EXPERIMENT_LOG, "map.xml", "data.frameinfo",
	  profile->metric->unit == UNIT_CPU_NANOSECONDS ? "profile"
							: "hwcounters" };
  struct writer writer
      = { .profile = profile,
	  .pcs = xcalloc (profile->locations.count, sizeof *writer.pcs),
	  .carried = NS_PER_TICK / 2 };
  bool ok = true;
  for (size_t i = 0; ok && i < FILE_COUNT; i++)
    ok = atomic_file_begin (&writer.files[i], folder, names[i], 0666, why);
  if (ok)
    {
      put_log (job, writer.files[FILE_LOG].stream);
      put_map (&writer, writer.files[FILE_MAP].stream);
      if (!profile->is_flat)
	put_real_stacks (&writer);
      else
	put_guessed_stacks (&writer);
    }
  for (size_t i = 0; i < FILE_COUNT; i++)
    {
      ok = ok && atomic_file_finish (&writer.files[i], names[i], why)
	   && atomic_file_replace (&writer.files[i], names[i], why);
      atomic_file_discard (&writer.files[i]);
    }
  free (writer.pcs);
  free (writer.packet.data);
  return ok;
}
