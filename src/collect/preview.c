/* Finding the stacks of many samples at once, so that their waits for memory overlap.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "collect/preview.h"

#include "collect/fetched.h"
#include "collect/locate.h"
#include "util/log.h"

_Static_assert(EVENT_PREVIEW_LIMIT <= PROFILE_PATH_LIMIT, "too many paths");

static void
announce (void *context, const struct frame *frame)
{
  locate_soon (context, frame);
}

static uint32_t
tag (void *context, const struct frame *frame)
{
  return locate_in_file (context, frame);
}

/* Return the thread of SAMPLE, if that has had a stack and this one needs nothing but user
   frames; or else NULL.  */
static const struct thread *
plain_thread (const struct collector *collector, const struct event *sample)
{
  const struct collect_source *source = &collector->sources[sample->source];
  const struct thread *thread
      = map_get_pointer (&collector->tracker->threads, sample->tid);
  bool is_plain
      = thread != NULL && thread->task != TRACKER_NO_TASK
	&& collector->profile->tasks.items[thread->task].root != PROFILE_NONE
	&& thread->process->python == NULL && !source->is_of_switches
	&& (sample->sample.mode == EVENT_IN_USER
		? !source->drops_user
		: !source->drops_kernel && !source->with_kernel);
  return is_plain ? thread : NULL;
}

void
preview_clear (struct preview *preview)
{
  for (size_t i = 0; i < preview->count; i++)
    maps_clear (&preview->maps[i]);
  preview->count = preview->next = 0;
}

void
preview_samples (struct collector *collector, const struct event *samples,
		 size_t count)
{
  struct preview *preview = &collector->preview;
  struct profile *profile = collector->profile;
  preview_clear (preview);
  if (collector->options.always_libdwfl || log_wants (LOG_SAMPLES))
    return;
  for (const struct event *sample = samples; sample < samples + count;
       sample++)
    {
      const struct thread *thread = plain_thread (collector, sample);
      if (thread == NULL)
	continue;
      size_t i = preview->count++;
      maps_copy (&preview->maps[i], &thread->process->maps);
      preview->walks[i]
	  = (struct scout_task){ sample, .maps = &preview->maps[i] };
      preview->tasks[i] = thread->task;
    }
  unwind_scout (collector->unwinder,
		&(struct scout_tagger){ announce, tag, collector },
		preview->walks, preview->count,
		(size_t) collector->options.max_frames + 1);

  for (size_t i = 0; i < preview->count; i++)
    {
      const struct scout_task *walk = &preview->walks[i];
      struct stack_path *path = &preview->paths[i];
      *path
	  = (struct stack_path){ profile->tasks.items[preview->tasks[i]].root,
				 walk->count, walk->tags };
      if (walk->count != 0 && walk->end == UNWIND_TOO_DEEP)
	walk->tags[path->count++] = profile_mark (profile, MARK_TRUNCATED);
    }
  profile_follow_paths (profile, preview->paths, preview->count);
}

bool
preview_recall (struct collector *collector, const struct thread *thread,
		const struct event *event, struct callchain *chain,
		struct stack_path *path)
{
  struct preview *preview = &collector->preview;
  size_t i = preview->next;
  while (i < preview->count && preview->walks[i].event != event)
    i++;
  if (i == preview->count)
    return false;
  preview->next = i + 1;

  const struct scout_task *walk = &preview->walks[i];
  if (walk->count == 0 || thread->task != preview->tasks[i]
      || !maps_are_same (&thread->process->maps, &preview->maps[i])
      || thread->process->python != NULL
      || fetched_size (&collector->fetched) != 0)
    return false;
  *chain = (struct callchain){ .count = walk->count,
			       .end = walk->end,
			       .sp = walk->sp,
			       .last_sp = walk->last_sp };
  *path = preview->paths[i];
  return true;
}
