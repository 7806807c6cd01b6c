/* How much of a saved profile gmon files can hold.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "format/gmon/coverage.h"

#include "analysis/self.h"
#include "util/log.h"

/* In percent.  */
#define NOTABLE_SHARE 1

/* Records are repeated to hold large counts.  At these, a file has over 2 GiB of
   one bin, or more arcs than can be read.  */
#define BIN_COUNT_LIMIT ((uint64_t) 1 << 38)
#define ARC_COUNT_LIMIT ((uint64_t) 1 << 56)

static bool
fits (const struct profile *profile, const struct gmon_scale *scale)
{
  uint64_t counts = 0;
  VECTOR_FOREACH (arc, &profile->arcs)
    counts += arc->count / (scale->has_calls ? 1 : scale->unit);
  VECTOR_FOREACH (block, &profile->blocks)
    counts += block->count;
  bool is_small = counts <= ARC_COUNT_LIMIT;
  AUTO_FREE struct figure *self = self_figures (profile, SELF_BY_LOCATION);
  for (size_t i = 0; i < profile->locations.count; i++)
    is_small &= self[i].weight / scale->unit <= BIN_COUNT_LIMIT;
  return is_small;
}

static const char *
reason_of (const struct object *object)
{
  if (object->kind != OBJECT_FILE || object->path[0] == '[')
    return _ (
	"is no file that can be found; use --report, --folded or --pprof");
  if (object->build_id != NULL)
    return _ ("was not found in the build that was profiled; name that with "
	      "-x, or set DEBUGINFOD_URLS");
  return _ (
      "has no build-id in the profile; name the very file that ran with -x");
}

bool
gmon_check_coverage (const struct output_job *job,
		     const struct gmon_scale *scale, struct failure *why)
{
  const struct profile *profile = job->profile;
  if (job->options->run_id != 0)
    return true;
  if (!fits (profile, scale))
    return fail (why, 0,
		 _ ("cannot write gmon files in '%s': the counts are too "
		    "large for them; use --pprof"),
		 job->folder->path);

  AUTO_FREE struct figure *self = self_figures (profile, SELF_BY_OBJECT);
  uint64_t left_out = 0;
  size_t most = 0;
  for (size_t i = 0; i < profile->objects.count; i++)
    if (!gmon_is_possible (&profile->objects.items[i]))
      {
	most = left_out == 0 || self[i].weight > self[most].weight ? i : most;
	left_out += self[i].weight;
      }
  if (left_out == 0)
    return true;

  const struct object *object = &profile->objects.items[most];
  if (left_out == profile->metric->weight)
    return fail (why, 0, _ ("cannot write gmon files in '%s': '%s' %s"),
		 job->folder->path, object->path, reason_of (object));
  if (percent_of (left_out, profile->metric->weight) >= NOTABLE_SHARE)
    log_warning (_ ("the gmon files lack %.1f%% of the profile, mostly "
		    "because '%s' %s"),
		 percent_of (left_out, profile->metric->weight), object->path,
		 reason_of (object));
  return true;
}
