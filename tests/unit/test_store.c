/* Random profiles come back from a pprof file as they were.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "check.h"

#include "format/pprof/read.h"
#include "formats.h"
#include "profile/copy.h"
#include "profile/select.h"
#include "symbolize/symbolize.h"

#define OBJECTS 4
#define DEPTH 12

static struct profile *
empty_profile (size_t node_limit)
{
  struct profile *profile = profile_begin ();
  profile->node_limit = node_limit;
  profile->times = times_begin (TIMES_BUDGET);
  return profile;
}

static void
fill (struct profile *profile, uint64_t random)
{
  static const char *const names[OBJECTS]
      = { "/a/main", "/b/main", "/\xff\n;", "[jit]" };
  profile_add_metric (profile,
		      &(struct metric){ .name = "cycles", .gmon_unit = 1 });
  for (uint32_t i = 0; i < OBJECTS; i++)
    profile_object (profile, i + 1 < OBJECTS ? OBJECT_FILE : OBJECT_JIT,
		    names[i], NULL, i);
  for (int i = 0; i < 300; i++)
    {
      uint32_t stack[DEPTH];
      size_t depth = 1 + draw (&random, DEPTH);
      for (size_t j = 0; j < depth; j++)
	{
	  uint32_t object = draw (&random, OBJECTS);
	  stack[j] = profile_location (
	      profile, object, (uint64_t) draw (&random, 4) << (13 * object));
	}
      if (depth == DEPTH)
	stack[depth - 1] = profile_mark (profile, MARK_TRUNCATED);
      uint32_t id = draw (&random, OBJECTS);
      struct task task = { .process_name = names[id / 2],
			   .thread_name = names[id],
			   .pid = id / 2,
			   .tid = id,
			   .rank = id < 2 ? RANK_NONE : 0 };
      struct moment moment
	  = { .stretch.from = (uint64_t) draw (&random, 100000) << 20,
	      .figure = { 1, (uint64_t) (1 + draw (&random, 1000)) << 33 } };
      moment.stretch.to
	  = moment.stretch.from + 1 + draw (&random, 2U << draw (&random, 27));
      times_add (profile->times,
		 profile_add_stack (profile, profile_task (profile, &task), 0,
				    stack, depth, moment.figure),
		 moment);
    }
  symbolize (profile, true);
}

/* Return what the FORMAT makes of PROFILE, and set *SIZE.  */
static char *
written (const char *format, const struct profile *profile, size_t *size)
{
  char *bytes;
  struct failure why;
  struct output_job job
      = { .options = &(struct output_options){ .threads = true },
	  .profile = select_begin (profile, &(struct selection){ 0 }),
	  .stream = open_memstream (&bytes, size) };
  assert_true (format_called (format)->write (&job, &why));
  select_end (job.profile);
  assert_int_equal (fclose (job.stream), 0);
  return bytes;
}

static void
assert_same_output (const char *format, const struct profile *a,
		    const struct profile *b)
{
  size_t size;
  char *first = written (format, a, &size);
  char *second = written (format, b, &size);
  assert_string_equal (first, second);
  free (first);
  free (second);
}

/* Every other tree is full, so that it holds shortened stacks.  */
static void
profiles_come_back (void **unused __attribute__ ((unused)))
{
  for (uint64_t seed = 1; seed <= 40; seed++)
    {
      size_t limit = seed % 2 == 0 ? 1000 : PROFILE_NODE_LIMIT;
      struct profile *live = empty_profile (limit);
      fill (live, seed);
      assert_int_equal (live->folded_samples != 0, seed % 2 == 0);

      size_t size;
      struct failure why;
      char *bytes = written ("pprof", live, &size);
      struct profile *part = empty_profile (limit);
      assert_true (
	  pprof_read ((unsigned char *) bytes, size, "file", part, &why));
      const struct profile *selected
	  = select_begin (part, &(struct selection){ 0 });
      struct profile *sum = empty_profile (limit);
      copy_into (sum, &(uint32_t){ profile_add_metric (sum, part->metric) },
		 selected, true);

      assert_int_equal (sum->stacks.count, live->stacks.count);
      assert_int_equal (sum->tasks.count, live->tasks.count);
      assert_int_equal (sum->folded_samples, live->folded_samples);
      assert_same_output ("folded", live, sum);
      assert_same_output ("flamegraph", live, sum);

      select_end (selected);
      profile_end (sum);
      profile_end (part);
      profile_end (live);
      free (bytes);
    }
}

int
main (void)
{
  const struct CMUnitTest tests[] = { cmocka_unit_test (profiles_come_back) };
  return cmocka_run_group_tests (tests, NULL, NULL);
}
