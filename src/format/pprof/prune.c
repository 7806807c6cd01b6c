/* The frames that a pprof file asks its readers to drop.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include <regex.h>
#include <time.h>

#include "format/pprof/reader.h"
#include "util/alloc.h"
#include "util/log.h"

/* In bytes, and in groups and repeats.  pprof's own patterns have far fewer.  */
#define PATTERN_LIMIT 4096
#define OPERATOR_LIMIT 100

/* glibc keeps a state for each byte that leads somewhere new, so names are cut off
   here, and patterns are compiled afresh after as many bytes.  */
#define WORK_LIMIT 16384

struct matcher
{
  /* NULL for one that matches nothing.  */
  const char *pattern;
  regex_t compiled;
  size_t work;
};

/* Return whether PATTERN means the same to POSIX as to RE2, and has none of what glibc
   takes exponential time to compile: counts, anchors, and repeats of repeats.  */
static bool
is_plain (const char *pattern)
{
  bool can_repeat = false;
  size_t operators = 0;
  for (const char *at = pattern; *at != '\0'; at++)
    {
      if (strchr ("{^$", *at) != NULL
	  || (strchr ("*+", *at) != NULL && !can_repeat)
	  || (*at == '?' && !can_repeat && (at == pattern || at[-1] != ')')))
	return false;
      operators += strchr ("(*+?", *at) != NULL;
      can_repeat = strchr ("()|*+?", *at) == NULL;
      if (*at == '\\'
	  && (*++at == '\0' || strchr ("\\.[]{}()|*+?^$", *at) == NULL))
	return false;
      if (*at == '[' && (at == pattern || at[-1] != '\\'))
	{
	  at += strcspn (at + 1, "[]\\") + 1;
	  if (*at != ']')
	    return false;
	}
    }
  return strlen (pattern) <= PATTERN_LIMIT && operators <= OPERATOR_LIMIT;
}

static bool
matcher_begin (struct matcher *matcher, const char *pattern)
{
  bool ok = pattern == NULL
	    || (is_plain (pattern)
		&& regcomp (&matcher->compiled, pattern, REG_EXTENDED) == 0);
  matcher->pattern = ok ? pattern : NULL;
  matcher->work = 0;
  return ok;
}

static void
matcher_end (struct matcher *matcher)
{
  if (matcher->pattern != NULL)
    regfree (&matcher->compiled);
}

/* Return whether the pattern matches all LENGTH bytes of NAME.  */
static bool
matches (struct matcher *matcher, const char *name, size_t length)
{
  if (matcher->work > WORK_LIMIT)
    {
      matcher_end (matcher);
      matcher_begin (matcher, matcher->pattern);
    }
  matcher->work += length;
  return matcher->pattern != NULL
	 && re_match (&matcher->compiled, name, (regoff_t) length, 0, NULL)
		== (regoff_t) length;
}

/* Return the length of NAME without its parameters.  */
static size_t
bare_length (const char *name)
{
  size_t length = 0;
  for (; name[length] != '\0' && length < WORK_LIMIT; length++)
    if (name[length] == '('
	&& !startswith (name + length, "(anonymous namespace)")
	&& (length < 8 || !startswith (name + length - 8, "operator()")))
      break;
  return length;
}

/* Fill IS_DROPPED for each function of PROFILE.  Give up after a second and a
   microsecond a byte, which only a pattern with countless states takes.  */
static bool
choose_functions (const struct profile *profile, struct matcher *drop,
		  struct matcher *keep, bool *is_dropped)
{
  clock_t deadline = clock () + CLOCKS_PER_SEC;
  for (size_t i = 0; i < profile->functions.count; i++)
    {
      const char *name = profile->functions.items[i].name;
      name += name[0] == '.';
      size_t length = bare_length (name);
      is_dropped[i]
	  = matches (drop, name, length) && !matches (keep, name, length);
      deadline += (clock_t) length;
      if (drop->work > WORK_LIMIT && clock () > deadline)
	return false;
    }
  return true;
}

/* A location loses its outermost dropped function, and all that is inlined in that.  */
static enum pprof_cut
cut_location (struct profile *profile, struct location *at,
	      const bool *is_dropped)
{
  uint32_t lost = at->frame_count;
  while (lost != 0
	 && !is_dropped[profile_frames (profile, at)[lost - 1].function])
    lost--;
  if (lost == 0)
    return PPROF_CUT_NOTHING;
  if (lost == at->frame_count)
    return PPROF_CUT_ITSELF;
  at->first_frame += lost;
  at->frame_count -= lost;
  return PPROF_CUT_CALLEES;
}

void
pprof_find_cuts (struct pprof_reader *reader)
{
  struct profile *profile = reader->profile;
  const char *dropped = pprof_optional (&reader->top, PPROF_DROP_FRAMES);
  const char *kept = pprof_optional (&reader->top, PPROF_KEEP_FRAMES);
  if (dropped == NULL || reader->has_failed)
    return;

  struct matcher drop;
  AUTO (matcher_end) struct matcher keep = { 0 };
  AUTO_FREE bool *is_dropped
      = xcalloc (profile->functions.count, sizeof *is_dropped);
  if (matcher_begin (&drop, dropped) && matcher_begin (&keep, kept)
      && choose_functions (profile, &drop, &keep, is_dropped))
    {
      reader->cuts = xcalloc (profile->locations.count, sizeof *reader->cuts);
      for (size_t i = 0; i < profile->locations.count; i++)
	reader->cuts[i]
	    = cut_location (profile, &profile->locations.items[i], is_dropped);
    }
  else
    log_warning (
	_ ("'%s' asks to drop frames by a pattern that is too intricate, so "
	   "all are shown; 'pprof -proto -output=NEW FILE' drops them"),
	reader->name);
  matcher_end (&drop);
}

/* Outer frames stay until there has been one that is not dropped.  */
size_t
pprof_count_dropped (const struct pprof_reader *reader,
		     const uint32_t *locations, size_t count)
{
  if (reader->cuts == NULL)
    return 0;
  while (count != 0 && reader->cuts[locations[count - 1]] != PPROF_CUT_NOTHING)
    count--;
  while (count != 0 && reader->cuts[locations[count - 1]] == PPROF_CUT_NOTHING)
    count--;
  return count != 0
	     ? count
		   - (reader->cuts[locations[count - 1]] == PPROF_CUT_CALLEES)
	     : 0;
}
