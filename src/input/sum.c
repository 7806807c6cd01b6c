/* The sum that saved profiles are added to.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "input/sum.h"

#include "analysis/flat.h"
#include "profile/copy.h"
#include "profile/select.h"
#include "util/alloc.h"
#include "util/log.h"
#include "util/text.h"

void
sum_end (struct sum *sum)
{
  map_clear (&sum->sought);
  map_clear (&sum->runs);
  repeats_clear (&sum->repeats);
}

static void
warn_of_lack (const char *path, const struct metric *metrics, size_t count,
	      const bool *is_kept)
{
  AUTO_FREE char *list = NULL;
  for (size_t i = 0; i < count; i++)
    if (!is_kept[i])
      text_append (&list, ", ", xstrdup (metric_type (&metrics[i])));
  if (list != NULL)
    log_warning (_ ("the sum leaves out %s, which '%s' has and another input "
		    "lacks; read it by itself to see that"),
		 list, path);
}

/* Merge EVENT, of the input at PATH and its RUN, into the metric at INDEX.  */
static bool
merge_metric (struct sum *sum, const char *path, size_t index,
	      const struct metric *event, const struct profile_run *run,
	      struct failure *why)
{
  struct profile *profile = sum->profile;
  struct metric *own = &profile->metrics.items[index];

  /* Raw events whose code was not kept are known to be one only within a run.  */
  if (own->name[0] == '\0'
      && (run->start_ns != profile->run.start_ns
	  || run->duration_ns != profile->run.duration_ns))
    return fail (why, 0,
		 _ ("'%s' and '%s' do not say which event they count, so they "
		    "cannot be summed; read each by itself"),
		 sum->event_source, path);
  if (!sum->has_mixed_modes
      && metric_modes_differ (&sum->first_metrics[index], event))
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

static void
take_first_metrics (struct sum *sum, const char *path,
		    const struct metric *metrics, size_t count)
{
  struct profile *profile = sum->profile;
  sum->event_source = profile_string (profile, path);
  for (size_t i = 0; i < count; i++)
    {
      profile_add_metric (profile, &metrics[i]);
      struct metric *own = &profile->metrics.items[i];
      sum->first_metrics[i] = *own;
      if (own->name[0] == '\0')
	own->name = profile_string (profile, metric_name (own).text);
    }
}

bool
sum_metrics (struct sum *sum, const char *path, const struct metric *metrics,
	     size_t count, const struct profile_run *run, struct failure *why)
{
  struct profile *profile = sum->profile;
  if (sum->event_source == NULL)
    {
      take_first_metrics (sum, path, metrics, count);
      return true;
    }

  bool is_kept[PROFILE_METRIC_LIMIT] = { false };
  bool is_used[PROFILE_METRIC_LIMIT] = { false };
  size_t kept = 0;
  for (size_t i = 0; i < profile->metrics.count; i++)
    {
      uint32_t same
	  = metric_find_same (metrics, count, &sum->first_metrics[i]);
      if (same == count || is_used[same])
	continue;
      if (!merge_metric (sum, path, i, &metrics[same], run, why))
	return false;
      is_kept[i] = is_used[same] = true;
      sum->first_metrics[kept++] = sum->first_metrics[i];
    }
  if (kept == 0)
    {
      AUTO_FREE char *theirs = metric_list (metrics, count, false);
      AUTO_FREE char *ours
	  = metric_list (sum->first_metrics, profile->metrics.count, false);
      return fail (why, 0,
		   _ ("'%s' counts the event %s but '%s' counts %s, so they "
		      "cannot be summed; read each by itself"),
		   path, theirs, sum->event_source, ours);
    }
  warn_of_lack (sum->event_source, profile->metrics.items,
		profile->metrics.count, is_kept);
  warn_of_lack (path, metrics, count, is_used);
  profile_keep_metrics (profile, is_kept);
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

static bool
refuse_overflow (const char *path, struct failure *why)
{
  return fail (why, 0,
	       _ ("with '%s' the counts no longer fit in 64 bits; sum fewer "
		  "files"),
	       path);
}

bool
sum_has_room (struct sum *sum, const char *path, uint64_t weight,
	      uint64_t arc_count, struct failure *why)
{
  const struct profile *profile = sum->profile;
  if (weight > INT64_MAX - profile->metric->weight
      || arc_count > UINT64_MAX - sum->arc_total)
    return refuse_overflow (path, why);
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

  /* A sum has no one account.  */
  sum->profile->account.count = 0;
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
  own->paused_ns += run->paused_ns;
}

void
sum_flatten (struct sum *sum)
{
  if (!sum->is_flat)
    flat_drop_stacks (sum->profile, sum->options->per_process);
  sum->is_flat = true;
}

/* Keep of PART the metrics that the sum has, and give each its index there in INDICES.  */
static void
match_metrics (struct sum *sum, struct profile *part, uint32_t *indices)
{
  struct profile *profile = sum->profile;
  bool is_kept[PROFILE_METRIC_LIMIT] = { false };
  uint32_t matches[PROFILE_METRIC_LIMIT];
  for (uint32_t i = 0; i < profile->metrics.count; i++)
    {
      uint32_t same = metric_find_same (
	  part->metrics.items, part->metrics.count, &sum->first_metrics[i]);
      is_kept[same] = true;
      matches[same] = i;
      if (same == part->default_metric && sum->runs.count == 0)
	profile->default_metric = i;
    }
  for (size_t i = 0; i < part->metrics.count; i++)
    if (is_kept[i])
      *indices++ = matches[i];
  profile_keep_metrics (part, is_kept);
}

static void
take_account (struct sum *sum, const char *path, const struct profile *part)
{
  VECTOR_FOREACH (remark, &part->account)
    {
      if (sum->runs.count == 0)
	profile_add_remark (sum->profile, *remark);
      if (!remark->is_warning || sum->warning_count++ >= SUM_WARNING_LIMIT)
	continue;
      AUTO_FREE char *text = xasprintf ("%s: %s", path, remark->text);
      sum->warnings[sum->warning_count - 1]
	  = profile_string (sum->profile, text);
    }
}

void
sum_repeat_warnings (const struct sum *sum)
{
  if (sum->profile->account.count != 0)
    return;
  for (size_t i = 0; i < MIN (sum->warning_count, SUM_WARNING_LIMIT); i++)
    log_warning ("%s", sum->warnings[i]);
  if (sum->warning_count > SUM_WARNING_LIMIT)
    log_warning (_ ("the inputs have %zu more warnings; read each by itself "
		    "to see them"),
		 sum->warning_count - SUM_WARNING_LIMIT);
}

bool
sum_profile (struct sum *sum, const char *path, struct profile *part,
	     struct failure *why)
{
  uint32_t indices[PROFILE_METRIC_LIMIT] = { 0 };
  match_metrics (sum, part, indices);
  for (size_t i = 0; i < part->metrics.count; i++)
    if (part->metrics.items[i].weight
	> INT64_MAX - sum->profile->metrics.items[indices[i]].weight)
      return refuse_overflow (path, why);

  uint64_t arc_count = 0;
  VECTOR_FOREACH (arc, &part->arcs)
    if (__builtin_add_overflow (arc_count, arc->count, &arc_count))
      arc_count = UINT64_MAX;
  if (!sum_has_room (sum, path, 0, arc_count, why)
      || ((part->is_flat ? part->arcs.count : part->totals.count) != 0
	  && !sum_arc_kind (sum, path, part->has_calls, why)))
    return false;

  if (part->is_flat)
    sum_flatten (sum);
  else if (sum->is_flat)
    flat_drop_stacks (part, sum->options->per_process);
  take_account (sum, path, part);
  sum_run (sum, &part->run, 0);
  copy_absorb (sum->profile, indices, part);
  return true;
}
