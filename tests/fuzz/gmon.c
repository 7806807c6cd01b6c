/* Fuzz the readers of gmon files and their JSON files, and what follows them.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include <string.h>
#include <unistd.h>

#include "format/gmon/encode.h"
#include "format/load.h"
#include "profile/select.h"
#include "symbolize/symbolize.h"
#include "util/alloc.h"
#include "util/log.h"

/* An input is a gmon file, and after this line any JSON file.  Its program is the
   one that gmon-seeds.sh leaves beside the corpus, which is beside us.  */
#define DIVIDER "\n--json--\n"

/* A gmon file repeats a record for each 65535 counts.  */
#define WRITE_LIMIT 10000000

int LLVMFuzzerInitialize (int *argc, char ***argv);
int LLVMFuzzerTestOneInput (const uint8_t *data, size_t size);

static char folder[] = "/tmp/fuzz-gmon-XXXXXX";
static char *program;
static char *gmon_path;
static char *json_path;
static FILE *sink;

static void
clean_up (void)
{
  unlink (gmon_path);
  unlink (json_path);
  rmdir (folder);
}

int
LLVMFuzzerInitialize (int *argc __attribute__ ((unused)), char ***argv)
{
  program = xasprintf ("%s-program", (*argv)[0]);
  sink = fopen ("/dev/null", "w");
  if (sink == NULL || access (program, R_OK) != 0 || mkdtemp (folder) == NULL)
    abort ();
  gmon_path = xasprintf ("%s/input.out", folder);
  json_path = xasprintf ("%s/input.json", folder);
  atexit (clean_up);

  /* Warnings would fill the log; the sanitizers write to the descriptor.  */
  stderr = sink;
  return 0;
}

static void
save (const char *path, const uint8_t *data, size_t size)
{
  FILE *stream = fopen (path, "w");
  if (stream == NULL || fwrite (data, 1, size, stream) != size
      || fclose (stream) != 0)
    abort ();
}

extern const struct output_format report_output;

static void
write_again (const struct profile *profile)
{
  struct gmon_scale scale = gmon_choose_scale (profile);
  uint64_t counts = profile->metric->weight / scale.unit;
  for (size_t i = 0; i < profile->arcs.count; i++)
    counts |= profile->arcs.items[i].count >> 16;
  for (size_t i = 0; i < profile->blocks.count; i++)
    counts |= profile->blocks.items[i].count >> 16;
  struct flat_object *flat = flat_begin (profile);
  for (size_t i = 0; counts < WRITE_LIMIT && i < profile->objects.count; i++)
    if (profile->objects.items[i].segments.count != 0)
      gmon_encode (sink, &profile->objects.items[i], &flat[i], &scale,
		   GMON_SPLIT_EVEN);
  flat_end (flat, profile);
}

int
LLVMFuzzerTestOneInput (const uint8_t *data, size_t size)
{
  const uint8_t *divider = memmem (data, size, DIVIDER, strlen (DIVIDER));
  size_t gmon_size = divider != NULL ? (size_t) (divider - data) : size;
  unlink (gmon_path);
  unlink (json_path);
  save (gmon_path, data, gmon_size);
  if (divider != NULL)
    save (json_path, divider + strlen (DIVIDER),
	  size - gmon_size - strlen (DIVIDER));

  struct failure why;
  struct profile *profile = profile_begin ();
  struct binaries *binaries = binaries_begin (&access_live);
  const char *paths[] = { gmon_path, gmon_path };
  struct input_options settings
      = { .executable = program, .executable_is_shared = true };
  if (input_load (paths, 1 + size % 2, &settings, profile, binaries, &why))
    {
      struct output_options options = { .per_process = size % 3 == 0 };
      symbolize (profile, false);
      const struct profile *selected
	  = select_begin (profile, &(struct selection){ 0 });
      struct output_job job = { .options = &options,
				.profile = selected,
				.baseline = size % 5 == 0 ? selected : NULL,
				.stream = sink };
      report_output.write (&job, &why);
      write_again (selected);
      select_end (selected);
    }
  binaries_end (binaries);
  profile_end (profile);
  return 0;
}
