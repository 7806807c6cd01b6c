/* The sum that saved profiles are added to.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "input/sum.h"

#include "analysis/flat.h"
#include "profile/copy.h"
#include "profile/select.h"
#include "util/log.h"

void
sum_end (struct sum *sum)
{
  map_clear (&sum->sought);
  map_clear (&sum->runs);
  repeats_clear (&sum->repeats);
}

bool
sum_event (struct sum *sum, const char *path, const struct metric *event,
	   const struct profile_run *run, struct failure *why)
{
  struct profile *profile = sum->profile;
  struct metric *own = profile->metric;
  if (sum->event_source == NULL)
    {
      sum->event_source = profile_string (profile, path);
      profile_add_metric (profile, event);
      own = profile->metric;
      sum->first_event = *own;
      if (own->name[0] == '\0')
	own->name = profile_string (profile, metric_name (own).text);
      return true;
    }

  if (!metric_is_same (&sum->first_event, event))
    return fail (why, 0,
		 _ ("'%s' counts the event %s but '%s' counts %s, so they "
		    "cannot be summed; read each by itself"),
		 path, metric_label (event).text, sum->event_source,
		 metric_label (&sum->first_event).text);

  /* Raw events whose code was not kept are known to be one only within a run.  */
  if (own->name[0] == '\0'
      && (run->start_ns != profile->run.start_ns
	  || run->duration_ns != profile->run.duration_ns))
    return fail (why, 0,
		 _ ("'%s' and '%s' do not say which event they count, so they "
		    "cannot be summed; read each by itself"),
		 sum->event_source, path);
  if (!sum->has_mixed_modes && metric_modes_differ (&sum->first_event, event))
    {
      sum->has_mixed_modes = true;
      log_warning (_ ("'%s' and '%s' do not cover the same of user and kernel "
		      "code, so shares of their sum are skewed; read each by "
		      "itself"),
		   sum->event_source, path);
    }
  if (own->given != profile_string (profile, event->given))
    {
      own->name = profile_string (profile, metric_name (own).text);
      own->given = own->decoded = NULL;
    }
  if (own->period != event->period)
    own->period = 0;
  if (own->frequency != event->frequency)
    own->frequency = 0;
  own->gmon_unit = MIN (own->gmon_unit, event->gmon_unit);
  return true;
}

bool
sum_arc_kind (struct sum *sum, const char *path, bool has_calls,
	      struct failure *why)
{
  if (sum->arc_source == NULL)
    {
      sum->arc_source = profile_string (sum->profile, path);
      sum->profile->has_calls = has_calls;
    }
  return sum->profile->has_calls == has_calls
	 || fail (why, 0,
		  _ ("'%s' counts calls but '%s' counts samples of callers, "
		     "so they cannot be summed; read each by itself"),
		  has_calls ? path : sum->arc_source,
		  has_calls ? sum->arc_source : path);
}

bool
sum_has_room (struct sum *sum, const char *path, uint64_t weight,
	      uint64_t arc_count, struct failure *why)
{
  const struct profile *profile = sum->profile;
  if (weight > INT64_MAX - profile->metric->weight
      || arc_count > UINT64_MAX - sum->arc_total)
    return fail (why, 0,
		 _ ("with '%s' the counts no longer fit in 64 bits; sum fewer "
		    "files"),
		 path);
  if (profile->locations.count > SUM_ENTRY_LIMIT
      || profile->arcs.count > SUM_ENTRY_LIMIT)
    return fail (why, 0,
		 _ ("with '%s' there are more than %u distinct addresses or "
		    "arcs; sum fewer files, or profile with a lower -n"),
		 path, SUM_ENTRY_LIMIT);
  sum->arc_total += arc_count;
  return true;
}

void
sum_run (struct sum *sum, const struct profile_run *run, uint64_t key)
{
  struct profile_run *own = &sum->profile->run;
  if (key != 0 && map_get (&sum->runs, key) != 0)
    return;
  bool is_first = sum->runs.count == 0;
  *map_at (&sum->runs, key) = 1;
  if (is_first)
    {
      *own = *run;
      return;
    }

  if (own->start_ns == 0
      || (run->start_ns != 0 && run->start_ns < own->start_ns))
    own->start_ns = run->start_ns;
  own->max_frames = MIN (own->max_frames, run->max_frames);
  if (run->rank != own->rank)
    own->rank = RANK_NONE;
  own->duration_ns += run->duration_ns;
  own->received += run->received;
  own->lost += run->lost;
  own->skipped += run->skipped;
  own->throttled_ns += run->throttled_ns;
}

void
sum_flatten (struct sum *sum)
{
  if (!sum->is_flat)
    flat_drop_stacks (sum->profile, sum->options->per_process);
  sum->is_flat = true;
}

bool
sum_profile (struct sum *sum, const char *path, struct profile *part,
	     struct failure *why)
{
  uint64_t arc_count = 0;
  VECTOR_FOREACH (arc, &part->arcs)
    if (__builtin_add_overflow (arc_count, arc->count, &arc_count))
      arc_count = UINT64_MAX;
  if (!sum_has_room (sum, path, part->metric->weight, arc_count, why)
      || ((part->is_flat ? part->arcs.count : part->totals.count) != 0
	  && !sum_arc_kind (sum, path, part->has_calls, why)))
    return false;

  if (part->is_flat)
    sum_flatten (sum);
  else if (sum->is_flat)
    flat_drop_stacks (part, sum->options->per_process);
  sum_run (sum, &part->run, 0);

  /* The copy can have the room of the tables that only adding needs.  */
  profile_seal (part);
  VECTOR_FOREACH (object, &part->objects)
    map_clear (&object->locations);
  const struct profile *selected
      = select_begin (part, &(struct selection){ 0 });
  copy_into (sum->profile, 0, selected, true);
  select_end (selected);
  return true;
}
