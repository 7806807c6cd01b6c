/* What cannot be staged live, as scripts of events.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "check.h"

#include <stdio.h>

#include "collect/collect.h"
#include "elf/image.h"
#include "util/clock.h"
#include "util/file.h"

#define BASE 0x10000

static struct profile *profile;
static struct binaries *binaries;
static struct collector *collector;
static uint64_t now;

/* What /proc would say is at BASE, or NULL if the process has gone.  */
static const char *truth;

/* The file at /NAME is made on demand, and has NAME for its build-id.  */
static int
open_file (const struct mapped_file *mapped, unsigned attempt)
{
  struct image image;
  struct buffer note = { 0 };
  const char *name
      = strcmp (mapped->path, "/rebuilt") == 0 ? "other" : mapped->path + 1;
  buffer_uint (&note, 4, 4);
  buffer_uint (&note, strlen (name), 4);
  buffer_uint (&note, NT_GNU_BUILD_ID, 4);
  buffer_add (&note, "GNU", 4);
  buffer_add (&note, name, strlen (name));
  image_begin (&image, EM_X86_64, 8);
  image_add (&image, ".note",
	     (GElf_Shdr){ .sh_type = SHT_NOTE, .sh_size = note.size },
	     note.data);
  image_finish (&image, 0, 0x1000);

  /* So that only the last place that is tried has it.  */
  int fd = attempt == ACCESS_ATTEMPTS - 1
	       ? file_from_memory (image.bytes.data, image.bytes.size)
	       : -1;
  free (image.bytes.data);
  free (note.data);
  return fd;
}

static void
send (struct event event)
{
  struct event_sink sink = collect_sink (collector);
  event.time = ++now;
  sink.take (sink.context, &event);
}

static struct event
mapping (uint32_t pid, const char *path)
{
  return (struct event){ .type = EVENT_MAP,
			 .pid = pid,
			 .tid = pid,
			 .map = { BASE, 0x1000, 0, path, .inode = 1,
				  .build_id = (const unsigned char *) path + 1,
				  .build_id_size = strlen (path + 1) } };
}

static bool
reread (uint32_t pid, uint32_t tid __attribute__ ((unused)),
	const struct event_sink *sink)
{
  if (truth == NULL)
    return false;
  struct event event = mapping (pid, truth);
  sink->take (sink->context, &event);
  return true;
}

static void
run (uint32_t pid, const char *path)
{
  send ((struct event){ .type = EVENT_NAME,
			.pid = pid,
			.tid = pid,
			.name = { path + 1, true } });
  send (mapping (pid, path));
}

static void
spawn (uint32_t parent, uint32_t pid, uint32_t tid)
{
  send ((struct event){ .type = EVENT_FORK,
			.pid = pid,
			.tid = tid,
			.fork = { parent, parent } });
}

static void
leave (uint32_t pid, uint32_t tid)
{
  send ((struct event){ .type = EVENT_EXIT, .pid = pid, .tid = tid });
}

static void
sample (uint32_t pid, uint32_t tid)
{
  send (
      (struct event){ .type = EVENT_SAMPLE,
		      .pid = pid,
		      .tid = tid,
		      .sample = { .pc = BASE + 16, .has_user_side = true } });
}

static uint64_t
samples_in (const char *path, enum object_kind kind)
{
  uint64_t count = 0;
  for (size_t i = 0; i < profile->totals.count; i++)
    {
      const struct total *total = &profile->totals.items[i];
      const struct object *object
	  = &profile->objects
		 .items[profile->locations.items[profile_leaf (profile, total)]
			    .object];
      if (object->kind == kind && strcmp (object->path, path) == 0)
	count += total->figure.samples;
    }
  return count;
}

static int
set_up (void **unused __attribute__ ((unused)))
{
  static const struct access access = { .open = open_file };
  profile = profile_begin ();
  profile_add_metric (profile, &(struct metric){ .period = 1 });
  binaries = binaries_begin (&access);
  collector = collect_begin (
      &(struct collect_options){ .row_limit = 4, .reread = reread }, profile,
      binaries);
  truth = NULL;
  return 0;
}

static int
tear_down (void **unused __attribute__ ((unused)))
{
  collect_end (collector);
  binaries_end (binaries);
  profile_end (profile);
  return 0;
}

static void
a_reused_pid_has_new_maps (void **unused __attribute__ ((unused)))
{
  run (1, "/a");
  run (2, "/b");
  for (int exit_was_seen = 0; exit_was_seen <= 1; exit_was_seen++)
    {
      spawn (1, 9, 9);
      sample (9, 9);
      if (exit_was_seen)
	leave (9, 9);
      spawn (2, 9, 9);
      sample (9, 9);
      sample (9, 9);
    }
  collect_finish (collector);
  assert_int_equal (samples_in ("/a", OBJECT_FILE), 2);
  assert_int_equal (samples_in ("/b", OBJECT_FILE), 4);
  assert_int_equal (collector->account.processes, 4);
}

static void
a_child_has_a_copy_and_exec_clears_it (void **unused __attribute__ ((unused)))
{
  run (1, "/a");
  spawn (1, 2, 2);
  send (mapping (1, "/b"));
  sample (2, 2);
  send ((struct event){
      .type = EVENT_NAME, .pid = 2, .tid = 2, .name = { "renamed", false } });
  sample (2, 2);
  send ((struct event){
      .type = EVENT_NAME, .pid = 2, .tid = 2, .name = { "new", true } });
  sample (2, 2);
  assert_int_equal (samples_in ("/a", OBJECT_FILE), 2);
  assert_int_equal (samples_in ("[unknown]", OBJECT_UNKNOWN), 1);
}

static void
another_build_is_not_used (void **unused __attribute__ ((unused)))
{
  run (1, "/rebuilt");
  sample (1, 1);
  assert_int_equal (samples_in ("/rebuilt", OBJECT_UNKNOWN), 1);
}

static void
finished_processes_are_freed (void **unused __attribute__ ((unused)))
{
  run (1, "/a");
  for (uint32_t pid = 2; pid < 3000; pid++)
    {
      char path[16];
      snprintf (path, sizeof path, "/%u", pid);
      spawn (1, pid, pid);
      run (pid, path);
      spawn (pid, pid, pid + 5000);
      leave (pid, pid);
      if (pid % 3 == 0)
	sample (pid, pid + 5000);
      leave (pid, pid + 5000);
      now += 10 * NS_PER_MS;
      assert_in_range (collector->tracker->processes.count, 1, 20);
      assert_in_range (collector->account.rows.count, 0, 8);
      assert_in_range (binaries->pool.open.count, 1, POOL_LIMIT);
    }
  assert_int_equal (samples_in ("/2997", OBJECT_FILE), 1);
  assert_int_equal (samples_in ("[unknown]", OBJECT_UNKNOWN), 0);
  assert_in_range (binaries->all.count, 1000, 1400);
}

static void
maps_are_read_again_after_a_loss (void **unused __attribute__ ((unused)))
{
  run (1, "/a");
  spawn (1, 2, 2);
  send ((struct event){ .type = EVENT_LOST, .lost = 7 });

  /* Of a sample from before the reading, we cannot tell which it was in.  */
  truth = "/b";
  collector->newest_time = now + 2;
  sample (1, 1);
  sample (1, 1);
  truth = NULL;
  sample (2, 2);
  assert_int_equal (samples_in ("[unknown]", OBJECT_UNKNOWN), 1);
  assert_int_equal (samples_in ("/b", OBJECT_FILE), 1);
  assert_int_equal (collector->account.doubtful_samples, 1);
  assert_int_equal (profile->run.lost, 7);
}

static void
throttled_time_is_counted (void **unused __attribute__ ((unused)))
{
  send ((struct event){ .type = EVENT_THROTTLE });
  now += 3 * NS_PER_MS;
  send ((struct event){ .type = EVENT_UNTHROTTLE });
  assert_in_range (profile->run.throttled_ns, 3 * NS_PER_MS,
		   3 * NS_PER_MS + 2);

  /* A task that sleeps is not owed samples.  */
  send ((struct event){ .type = EVENT_THROTTLE });
  now += NS_PER_SECOND;
  send ((struct event){ .type = EVENT_UNTHROTTLE });
  assert_in_range (profile->run.throttled_ns, 13 * NS_PER_MS,
		   13 * NS_PER_MS + 2);
}

static void
twins_and_strangers_do_not_count (void **unused __attribute__ ((unused)))
{
  run (1, "/a");
  for (uint32_t i = 0; i < 12; i++)
    send ((struct event){ .type = EVENT_SAMPLE,
			  .pid = 1,
			  .tid = 1,
			  .ring = i / 2 % 2,
			  .source_id = 1 + i % 4,
			  .sample.pc = BASE });
  sample (0, 0);
  send (
      (struct event){ .type = EVENT_SAMPLE, .sample.mode = EVENT_IN_KERNEL });
  assert_int_equal (profile->metric->samples, 6);
  assert_int_equal (collector->account.foreign_samples, 1);
  assert_int_equal (profile->run.received, 7);
}

static void
run_kernel_thread (void)
{
  collect_end (collector);
  collector = collect_begin (&(struct collect_options){ .max_frames = 8,

							.wants_names = true,
							.row_limit = 4 },
			     profile, binaries);
  collector->sources[0].with_kernel = true;
  spawn (2, 9, 9);
  send ((struct event){ .type = EVENT_NAME,
			.pid = 9,
			.tid = 9,
			.name = { "kworker/0:1", false } });
}

/* At PC, with a CHAIN of four.  */
static void
sample_kernel_thread (uint64_t pc, const uint64_t *chain)
{
  send ((struct event){ .type = EVENT_SAMPLE,
			.pid = 9,
			.tid = 9,
			.sample = { .mode = EVENT_IN_KERNEL,
				    .pc = pc,
				    .chain = (const unsigned char *) chain,
				    .chain_count = chain != NULL ? 4 : 0 } });
}

static void
kernel_threads_go_by_name (void **unused __attribute__ ((unused)))
{
  run_kernel_thread ();
  sample_kernel_thread (UINT64_MAX - BASE, NULL);
  assert_int_equal (profile->tasks.count, 1);
  assert_string_equal (profile->tasks.items[0].process_name, "kworker/0:1");
  assert_int_equal (collector->account.ends[UNWIND_WHOLE], 1);
}

static void
stacks_in_a_full_tree_are_not_whole (void **unused __attribute__ ((unused)))
{
  run_kernel_thread ();
  profile->node_limit = 40;
  for (uint64_t i = 0; i < 100; i++)
    {
      /* Without names all of the kernel is one location, so vary the task.  */
      char name[16];
      uint64_t pc = UINT64_MAX - BASE;
      snprintf (name, sizeof name, "%d", (int) i);
      send ((struct event){
	  .type = EVENT_NAME, .pid = 9, .tid = 9, .name = { name, false } });
      sample_kernel_thread (pc, (uint64_t[]){ pc, pc - 1, pc - 2, pc - 3 });
    }
  assert_in_range (profile->folded_samples, 50, 95);
  assert_int_equal (collector->account.ends[UNWIND_WHOLE],
		    100 - profile->folded_samples);
  assert_int_equal (collector->account.folded_stacks, profile->folded_samples);
}

int
main (void)
{
#define SCRIPT(name) cmocka_unit_test_setup_teardown (name, set_up, tear_down)
  const struct CMUnitTest tests[] = {
    SCRIPT (a_reused_pid_has_new_maps),
    SCRIPT (a_child_has_a_copy_and_exec_clears_it),
    SCRIPT (another_build_is_not_used),
    SCRIPT (finished_processes_are_freed),
    SCRIPT (maps_are_read_again_after_a_loss),
    SCRIPT (throttled_time_is_counted),
    SCRIPT (twins_and_strangers_do_not_count),
    SCRIPT (kernel_threads_go_by_name),
    SCRIPT (stacks_in_a_full_tree_are_not_whole),
  };
  return cmocka_run_group_tests (tests, NULL, NULL);
}
