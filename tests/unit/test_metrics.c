/* Every output writes either of two metrics that share their stacks.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include <elf.h>
#include <ftw.h>
#include <unistd.h>

#include "analysis/self.h"
#include "check.h"
#include "cli/outputs.h"
#include "format/load.h"
#include "output/destination.h"
#include "profile/select.h"
#include "util/alloc.h"
#include "util/clock.h"
#include "util/file.h"
#include "util/log.h"

enum
{
  TIME,
  BYTES
};

/* The locations, in functions of these names.  main calls the others.  */
enum
{
  MAIN,
  SPIN,
  GROW,
  SORT,
  LOCATIONS
};

#define FIRST_VADDR 0x1000
#define SPACING 0x100

static const char *const names[LOCATIONS] = { "main", "spin", "grow", "sort" };

static const struct metric metrics[] = {
  [TIME]
  = { "cpu-clock", .unit = UNIT_CPU_NANOSECONDS, .period = 10 * NS_PER_MS },
  [BYTES] = { "allocations", .unit = UNIT_NAMED, .unit_name = "bytes",
	      .gmon_unit = 1 },
};

/* spin takes only time, grow only memory, and sort both.  */
static const struct figure figures[][LOCATIONS] = {
  [TIME]
  = { [SPIN] = { 30, 300 * NS_PER_MS }, [SORT] = { 10, 100 * NS_PER_MS } },
  [BYTES] = { [GROW] = { 1, 1000 }, [SORT] = { 4, 4000 } },
};

static struct profile *
make_profile (void)
{
  struct profile *profile = profile_begin ();
  profile->run.max_frames = 256;
  profile_add_metric (profile, &metrics[TIME]);
  profile_add_metric (profile, &metrics[BYTES]);
  profile_object (profile, OBJECT_FILE, "/gone/shop", "0123456789abcdef", 0);
  struct object *object = profile->objects.items;
  object->is_program = true;
  object->machine = EM_X86_64;
  object->word_size = 8;
  VECTOR_PUSH (&object->segments,
	       ((struct segment){ FIRST_VADDR, 4096, FIRST_VADDR }));

  uint32_t task = profile_task (
      profile, &(struct task){ "shop", "shop", .rank = RANK_NONE });
  for (uint32_t i = 0; i < LOCATIONS; i++)
    {
      struct function function
	  = { 0, names[i], names[i], "shop.c", .line = 10 * i + 1 };
      struct source_frame frame = { profile_function (profile, &function),
				    "shop.c", .line = 10 * i + 3 };
      profile_name (profile,
		    profile_location (profile, 0, FIRST_VADDR + i * SPACING),
		    &frame, 1);
      for (uint32_t metric = TIME; metric <= BYTES; metric++)
	if (figures[metric][i].samples != 0)
	  profile_add_stack (profile, task, metric, (uint32_t[]){ i, MAIN }, 2,
			     figures[metric][i]);
    }
  return profile;
}

/* Return the file NAME, which is in the folder PATH unless that is NULL.  */
static struct buffer
contents (const char *path, const char *name)
{
  char *whole
      = path != NULL ? xasprintf ("%s/%s", path, name) : xstrdup (name);
  struct buffer file = { 0 };
  FILE *stream = fopen (whole, "r");
  assert_non_null (stream);
  assert_true (file_read_all (fileno (stream), 1 << 20, &file));
  fclose (stream);
  free (whole);
  return file;
}

static void
check_read_back (const char *path, uint32_t metric)
{
  struct failure why;
  struct profile *profile = profile_begin ();
  struct binaries *binaries = binaries_begin (&access_live);
  assert_true (input_load (&path, 1, &(struct input_options){ 0 }, profile,
			   binaries, &why));
  const struct profile *selected = select_begin (
      profile, &(struct selection){ .metric = profile->default_metric });
  assert_true (metric_is_same (selected->metric, &metrics[metric]));
  struct figure *self = self_figures (selected, SELF_BY_LOCATION);
  struct figure sum = { 0 };
  for (uint32_t i = 0; i < LOCATIONS; i++)
    {
      uint32_t at = profile_find_location (profile->objects.items,
					   FIRST_VADDR + i * SPACING);
      struct figure found
	  = at != PROFILE_NONE ? self[at] : (struct figure){ 0 };
      assert_memory_equal (&found, &figures[metric][i], sizeof found);
      figure_add (&sum, found);
    }
  assert_int_equal (selected->metric->weight, sum.weight);
  select_end (selected);
  free (self);
  binaries_end (binaries);
  profile_end (profile);
}

/* A packet has five words, and the last is its microseconds or its events.  */
static void
check_experiment (const char *path, uint32_t metric)
{
  static const uint64_t amounts[][2]
      = { [TIME] = { 300000, 100000 }, [BYTES] = { 1000, 4000 } };
  struct buffer packets
      = contents (path, metric == TIME ? "profile" : "hwcounters");
  assert_int_equal (packets.size, 80);
  for (size_t i = 0; i < 2; i++)
    assert_memory_equal (packets.data + 40 * i + 32, &amounts[metric][i], 8);
  free (packets.data);
}

static const struct expectation
{
  const char *format;
  /* The file with text, if the output is a folder.  */
  const char *file;
  /* For each metric, what the text must have, with spaces squeezed.  */
  const char *texts[2][4];
  void (*check) (const char *path, uint32_t metric);
} expectations[] = {
  { "gmon",
    "gmon.0123456789abcdef.json",
    { { "\"dimension\": \"seconds\"", "\"total-events\": 400000000," },
      { "\"event-unit\": \"bytes\"", "\"total-events\": 5000," } },
    check_read_back },
  { "folded",
    .texts = { { "^shop;main;sort 10\nshop;main;spin 30\n$" },
	       { "^shop;main;grow 1000\nshop;main;sort 4000\n$" } } },
  { "report", .texts = { { "In all: 0.40 seconds, 40 samples.",
			   " 75.00 0.30 0.30 0.30 0.30 0 spin\n 25.00 0.40 "
			   "0.10 0.10 0.10 4000 sort\n"
			   " 0.00 0.40 0.00 0.00 0.00 1000 grow\n\n",
			   "[1] 100.0 0.00 0.40 main [1]" },
			 { "In all: 5000 bytes, 5 samples.",
			   " 80.00 4000 4000 4000 0.10 4000 sort\n 20.00 5000 "
			   "1000 1000 0.00 1000 grow\n"
			   " 0.00 5000 0 0 0.30 0 spin\n\n",
			   "[1] 100.0 0 5000 main [1]" } } },
  { "annotate",
    .texts = { { "spin() [75.00%]\n 30 samples, /gone",
		 "sort() [25.00%]\n 10 samples, /gone" },
	       { "sort() [80.00%]\n 4 samples, 4000 bytes (allocations)",
		 "grow() [20.00%]\n 1 sample, 1000 bytes (allocations)" } } },
  { "flamegraph",
    .texts
    = { { "\"eventUnit\":\"\",\"isTime\":true",
	  "[\"sort\",1,\"shop.c:31\"],\n[\"spin\",1,\"shop.c:11\"]]",
	  "\"unit\":100000000,\"nodes\":[0,0,0,1,1,0,2,2,0,3,3,1,3,4,3]" },
	{ "\"eventUnit\":\"bytes\",\"isTime\":false",
	  "[\"grow\",1,\"shop.c:21\"],\n[\"sort\",1,\"shop.c:31\"]]",
	  "\"unit\":1000,\"nodes\":[0,0,0,1,1,0,2,2,0,3,3,1,3,4,4]" } } },
  { "pprof", .check = check_read_back },
  { "firefox",
    .texts = { { "\"weightType\":\"tracing-ms\"",
		 "\"weight\":[300000000e-6,100000000e-6]" },
	       { "\"weightType\":\"bytes\"", "\"weight\":[1000,4000]" } } },
  { "gprofng",
    "log.xml",
    { { "<profile name=\"profile\" ptimer=\"1\"" },
      { "metric=\"allocations (bytes)\"" } },
    check_experiment },
  { "symbol-order",
    .texts = { { "^main\nspin\nsort\n$" }, { "^main\nsort\ngrow\n$" } } },
  { "llvm-profile", .texts = { { "^main:40:0\n 2: 40 spin:30 sort:10\n"
				 "spin:30:30\n 2: 30\nsort:10:10\n 2: 10\n$" },
			       { "^main:5:0\n 2: 5 sort:4 grow:1\n"
				 "sort:4:4\n 2: 4\ngrow:1:1\n 2: 1\n$" } } },
};

/* The text starts with a ^ and ends with a $, which the parts may have too.  */
static void
check_text (const char *path, const struct expectation *expected,
	    uint32_t metric)
{
  struct buffer file = expected->file != NULL ? contents (path, expected->file)
					      : contents (NULL, path);
  char *text = xasprintf ("^%s$", (const char *) file.data);
  char *end = text;
  for (const char *at = text; *at != '\0'; at++)
    if (at[0] != ' ' || at[1] != ' ')
      *end++ = *at;
  *end = '\0';
  for (const char *const *part = expected->texts[metric]; *part != NULL;
       part++)
    {
      if (strstr (text, *part) == NULL)
	print_error ("--%s lacks '%s' in:\n%s", expected->format, *part, text);
      assert_non_null (strstr (text, *part));
    }
  free (text);
  free (file.data);
}

static void
write_output (const struct output_format *format,
	      const struct profile *selected, const char *path)
{
  struct failure why;
  struct output_options options = { .level = 0.5 };
  struct output_job job = { &options, .profile = selected,
			    .binaries = binaries_begin (&access_live) };
  if (format->target == TO_STDOUT)
    {
      job.stream = fopen (path, "w");
      assert_true (format->write (&job, &why));
      assert_int_equal (fclose (job.stream), 0);
    }
  else
    {
      struct destination destination = { format, .argument = path };
      assert_true (destination_open (&destination, &options, NULL, &why));
      assert_true (destination_write (&destination, job, &why));
      destination_close (&destination);
    }
  binaries_end (job.binaries);
}

static void
outputs_write_either_metric (void **folder)
{
  struct profile *profile = make_profile ();
  assert_int_equal (output_format_count, COUNT_OF (expectations));
  for (uint32_t metric = TIME; metric <= BYTES; metric++)
    for (size_t i = 0; i < output_format_count; i++)
      {
	const struct expectation *expected = &expectations[i];
	assert_string_equal (output_formats[i]->name, expected->format);
	const struct profile *selected
	    = select_begin (profile, &(struct selection){ .metric = metric });
	char *path = xasprintf ("%s/%s-%s.er", (const char *) *folder,
				expected->format, metrics[metric].name);
	write_output (output_formats[i], selected, path);
	check_text (path, expected, metric);
	if (expected->check != NULL)
	  expected->check (path, metric);
	free (path);
	select_end (selected);
      }
  profile_end (profile);
}

static int
make_folder (void **folder)
{
  log_settings.level = LOG_QUIET;
  *folder = xstrdup ("metrics-XXXXXX");
  return mkdtemp (*folder) == NULL;
}

static int
remove_entry (const char *path,
	      const struct stat *status __attribute__ ((unused)),
	      int type __attribute__ ((unused)),
	      struct FTW *walk __attribute__ ((unused)))
{
  return remove (path);
}

static int
remove_folder (void **folder)
{
  int result = nftw (*folder, remove_entry, 4, FTW_DEPTH | FTW_PHYS);
  free (*folder);
  return result;
}

int
main (void)
{
  const struct CMUnitTest tests[] = { cmocka_unit_test_setup_teardown (
      outputs_write_either_metric, make_folder, remove_folder) };
  return cmocka_run_group_tests (tests, NULL, NULL);
}
