/* eu-stackprof with samples from a script, so that every figure is known.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

/* It takes the options of the outputs, and reads these lines, with addresses in
   hex and stacks innermost first:

     file PATH			the binary of the "user" lines that follow
     user COUNT VADDR...	samples at its link-time addresses
     symbols KALLSYMS SYSFS	stand-ins for /proc/kallsyms and /sys
     kernel COUNT PC...		sample events, with return addresses  */

#include <config.h>

#include <err.h>
#include <string.h>

#include "cli/results.h"
#include "collect/collect.h"
#include "store/kallsyms.h"
#include "util/file.h"

#define DEPTH_LIMIT 64
#define PERIOD 1000000

struct player
{
  struct results results;
  struct collector *collector;
  uint32_t object;
  char *sysfs;
};

static void
play_samples (struct player *player, bool in_kernel, char *text)
{
  uint64_t count = strtoull (text, &text, 10);
  uint64_t stack[DEPTH_LIMIT] = { 0 };
  size_t depth = 0;
  while (depth < DEPTH_LIMIT && *text == ' ')
    stack[depth++] = strtoull (text + 1, &text, 16);

  if (in_kernel)
    {
      struct event event = { .type = EVENT_SAMPLE,
			     .pid = 1,
			     .tid = 1,
			     .sample = { .mode = EVENT_IN_KERNEL,
					 .pc = stack[0],
					 .chain = (unsigned char *) stack,
					 .chain_count = depth } };
      struct event_sink sink = collect_sink (player->collector);
      while (count-- > 0)
	sink.take (sink.context, &event);
      return;
    }

  struct profile *profile = player->results.profile;
  struct task task = { .process_name = "script",
		       .thread_name = "script",
		       .rank = RANK_NONE };
  uint32_t locations[DEPTH_LIMIT];
  for (size_t i = 0; i < depth; i++)
    locations[i] = profile_location (profile, player->object, stack[i]);
  profile_add_stack (profile, profile_task (profile, &task), 0, locations,
		     depth, (struct figure){ count, count * PERIOD });
}

static void
play (struct player *player, char *line)
{
  struct results *results = &player->results;
  const char *verb = strsep (&line, " ");
  struct failure why;
  if (line == NULL)
    errx (2, "nothing follows '%s'", verb);
  if (strcmp (verb, "file") == 0)
    {
      struct binary *binary = binaries_open (results->binaries, line, &why);
      if (binary == NULL)
	errx (2, "%s", why.message);
      player->object = binary_object (results->profile, binary);
    }
  else if (strcmp (verb, "symbols") == 0)
    {
      char *text = file_read_text ("%s", strsep (&line, " "));
      if (text == NULL || line == NULL || player->sysfs != NULL)
	errx (2, "bad line of symbols");
      player->sysfs = strdup (line);
      player->collector->kallsyms
	  = kallsyms_begin (results->binaries, text, player->sysfs);
    }
  else
    play_samples (player, strcmp (verb, "kernel") == 0, line);
}

int
main (int argc, char **argv)
{
  struct options options;
  options_parse (argc, argv, &options);
  struct profile *profile = profile_begin ();
  struct binaries *binaries = binaries_begin (&access_live);
  binaries->debug_path = options.debug_path;
  profile_add_metric (profile, &(struct metric){ .name = "cpu-clock",
						 .unit = UNIT_CPU_NANOSECONDS,
						 .period = PERIOD,
						 .frequency = 1000 });
  profile->run.max_frames = DEPTH_LIMIT;
  struct collect_options settings = { .max_frames = DEPTH_LIMIT,

				      .wants_names = true,
				      .row_limit = 1 };
  struct player player
      = { { .options = &options, .profile = profile, .binaries = binaries },
	  .collector = collect_begin (&settings, profile, binaries) };

  player.collector->sources[0].with_kernel = true;

  struct failure why;
  if (!results_open (&player.results, &why))
    errx (1, "%s", why.message);
  for (char line[4096]; fgets (line, sizeof line, stdin) != NULL;)
    {
      line[strcspn (line, "\n")] = '\0';
      play (&player, line);
    }
  collect_finish (player.collector);
  results_name (&player.results);
  bool ok = results_write (&player.results);

  struct kallsyms *kallsyms = player.collector->kallsyms;
  collect_end (player.collector);
  kallsyms_end (kallsyms);
  free (player.sysfs);
  results_close (&player.results);
  binaries_end (binaries);
  profile_end (profile);
  options_free (&options);
  return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
