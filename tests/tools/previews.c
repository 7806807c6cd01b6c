/* Compare the profile that previews give with that of one walk after another.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

/* Usage: previews COMMAND [ARGUMENT...]

   For each of some limits it prints those, the samples, the percent of them that were
   scouted, and whether the two profiles are the same.  */

#include <stdio.h>

#include "collect/collect.h"
#include "tools/recording.h"

struct limits
{
  uint32_t frames;
  size_t nodes;
};

struct side
{
  struct profile *profile;
  struct binaries *binaries;
  struct collector *collector;
  struct event_sink sink;
  struct locations stack;
  size_t scouted;
};

static void
take (void *context, const struct event *event)
{
  const struct side *side = context;
  side->sink.take (side->sink.context, event);
}

static void
preview (void *context, const struct event *samples, size_t count)
{
  struct side *side = context;
  side->sink.preview (side->sink.context, samples, count);
  for (size_t i = 0; i < side->collector->preview.count; i++)
    side->scouted += side->collector->preview.walks[i].count != 0;
}

static void
side_begin (struct side *side, const struct recording *recording,
	    struct limits limits, bool with_previews)
{
  struct collect_options options = { .max_frames = limits.frames,
				     .wants_names = true,
				     .wants_ids = true };
  *side = (struct side){ profile_begin (),
			 .binaries = binaries_begin (&access_live) };
  side->profile->node_limit = limits.nodes;
  profile_add_metric (side->profile, &(struct metric){ .name = "cpu-clock" });
  side->collector = collect_begin (&options, side->profile, side->binaries);
  side->sink = collect_sink (side->collector);
  recording_replay (
      recording,
      &(struct event_sink){ take, side, with_previews ? preview : NULL });
}

static void
side_end (struct side *side)
{
  free (side->stack.items);
  collect_end (side->collector);
  binaries_end (side->binaries);
  profile_end (side->profile);
}

static bool
is_same_frame (const struct side *a, const struct side *b, size_t depth)
{
  const struct location *at
      = &a->profile->locations.items[a->stack.items[depth]];
  const struct location *other
      = &b->profile->locations.items[b->stack.items[depth]];
  return at->vaddr == other->vaddr
	 && strcmp (a->profile->objects.items[at->object].path,
		    b->profile->objects.items[other->object].path)
		== 0;
}

static bool
is_same_total (struct side *a, struct side *b, size_t index)
{
  const struct total *total = &a->profile->totals.items[index];
  const struct total *other = &b->profile->totals.items[index];
  profile_unfold (a->profile, total->stack, &a->stack);
  profile_unfold (b->profile, other->stack, &b->stack);
  bool is_same = total->task == other->task
		 && total->figure.samples == other->figure.samples
		 && total->figure.weight == other->figure.weight
		 && a->stack.count == b->stack.count;
  for (size_t i = 0; is_same && i < a->stack.count; i++)
    is_same = is_same_frame (a, b, i);
  return is_same;
}

static bool
is_same_profile (struct side *a, struct side *b)
{
  const struct account *account = &a->collector->account;
  const struct account *other = &b->collector->account;
  bool is_same
      = a->profile->totals.count == b->profile->totals.count
	&& account->folded_stacks == other->folded_stacks
	&& memcmp (account->ends, other->ends, sizeof other->ends) == 0;
  for (size_t i = 0; is_same && i < a->profile->totals.count; i++)
    is_same = is_same_total (a, b, i);
  return is_same;
}

static void
compare (const struct recording *recording, struct limits limits)
{
  AUTO (side_end) struct side plain;
  AUTO (side_end) struct side previewed;
  side_begin (&plain, recording, limits, false);
  side_begin (&previewed, recording, limits, true);
  uint64_t samples = plain.profile->metric->samples;
  printf ("%" PRIu32 " %zu %" PRIu64 " %.1f %s\n", limits.frames, limits.nodes,
	  samples, percent_of (previewed.scouted, samples),
	  is_same_profile (&plain, &previewed) ? "same" : "differing");
}

int
main (int argc, char **argv)
{
  static const struct limits all[] = { { 256, PROFILE_NODE_LIMIT },
				       { 5, PROFILE_NODE_LIMIT },
				       { 1, PROFILE_NODE_LIMIT },
				       { 0, PROFILE_NODE_LIMIT },
				       { 256, 200 } };
  if (argc < 2)
    return 2;
  struct recording recording;
  recording_make (&recording, argv + 1);
  for (size_t i = 0; i < COUNT_OF (all); i++)
    compare (&recording, all[i]);
  recording_free (&recording);
  return 0;
}
