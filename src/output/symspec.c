/* Choosing functions by name or by place in the source.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "output/symspec.h"

#include <fnmatch.h>

#include "elf/demangle.h"
#include "profile/python.h"
#include "store/lines.h"
#include "store/symbols.h"
#include "util/alloc.h"
#include "util/log.h"
#include "util/text.h"

/* How many near names are offered, and how much of each is compared.  */
#define NEAR_COUNT 5
#define NEAR_LENGTH 64

/* How many addresses of a function are looked up to find its last line.  */
#define PROBE_LIMIT 65536

/* Return the colon that ends the FILE of SPEC, or NULL.  C++ has its own.  */
static const char *
find_colon (const char *spec)
{
  for (const char *at = spec; (at = strchr (at, ':')) != NULL;)
    {
      size_t run = strspn (at, ":");
      if (run % 2 == 1)
	return at;
      at += run;
    }
  return NULL;
}

bool
symspec_needs_lines (const char *spec)
{
  return strpbrk (spec, "./") != NULL || find_colon (spec) != NULL;
}

bool
symspec_options_need_lines (const struct output_options *options)
{
  bool needs = false;
  VECTOR_FOREACH (spec, &options->only)
    needs |= symspec_needs_lines (*spec);
  VECTOR_FOREACH (spec, &options->exclude)
    needs |= symspec_needs_lines (*spec);
  return needs;
}

/* Names such as operator[] are no globs.  */
static bool
fits (const char *pattern, const char *text, int flags)
{
  return strcmp (pattern, text) == 0 || fnmatch (pattern, text, flags) == 0;
}

static bool
fits_name (const char *pattern, const struct function *function)
{
  if (fits (pattern, function->name, 0)
      || fits (pattern, function->linkage_name, 0))
    return true;

  /* Clones are counted with their function.  */
  size_t length = demangle_base_length (pattern);
  if (strncmp (pattern, function->linkage_name, length) == 0
      && function->linkage_name[length] == '\0' && pattern[length] == '.')
    return true;

  /* A method of gcj's may be named as C++ would call it.  */
  bool has_parameters = strchr (pattern, '(') != NULL;
  AUTO_FREE char *cxx
      = strchr (function->name, ':') == NULL
	    ? demangle_as_cxx (function->linkage_name, has_parameters)
	    : NULL;
  if (cxx != NULL && fits (pattern, cxx, 0))
    return true;

  /* Namesakes are shown with their parameters, or with a number.  */
  if (!has_parameters && strpbrk (pattern, "0123456789") == NULL)
    return false;
  AUTO_FREE char *full
      = demangle_in_full (function->linkage_name, function->name);
  return has_parameters ? fits (pattern, full, 0)
			: strcmp (pattern, full) == 0;
}

/* A function of Python may be named without its file.  */
static bool
fits_qualname (const struct profile *profile, const char *pattern,
	       const struct function *function)
{
  AUTO_FREE char *name
      = profile->objects.items[function->object].kind == OBJECT_PYTHON
	    ? python_qualname (profile, function)
	    : NULL;
  return name != NULL && fits (pattern, name, 0);
}

static bool
fits_path (const char *pattern, const char *path)
{
  while (startswith (pattern, "./"))
    pattern += 2;
  for (const char *tail = path; tail != NULL;)
    {
      if (fits (pattern, tail, FNM_PATHNAME))
	return true;
      tail = strchr (tail, '/');
      tail = tail != NULL ? tail + 1 : NULL;
    }
  return false;
}

static bool
fits_file (const struct profile *profile, const char *pattern,
	   const struct function *function)
{
  return fits_path (pattern, function->file)
	 || fits_path (pattern, profile->objects.items[function->object].path);
}

/* Return whether FUNCTION, whose code holds VADDR, has any for LINE or a later line
   of its file, be that sampled or not.  */
static bool
reaches_line (const struct profile *profile, uint32_t function, uint64_t vaddr,
	      uint32_t line)
{
  const struct function *wanted = &profile->functions.items[function];
  struct binary *binary = profile->objects.items[wanted->object].binary;
  const struct symbol *symbol
      = binary != NULL ? symbols_find (binary, vaddr) : NULL;
  if (symbol == NULL)
    return false;

  struct symbol code = *symbol;
  for (uint64_t at = 0; at < code.size; at += 1 + code.size / PROBE_LIMIT)
    {
      struct line_frame frames[LINES_DEPTH_LIMIT];
      size_t count = lines_find (binary, code.vaddr + at, frames);
      if (count != 0 && frames[count - 1].line >= line
	  && frames[count - 1].file != NULL
	  && strcmp (frames[count - 1].file, wanted->file) == 0)
	return true;
    }
  return false;
}

/* Set HITS for the functions that hold LINE of FILE.  */
static void
match_line (const struct profile *profile, const char *file, uint32_t line,
	    bool *hits)
{
  bool is_found = false;
  VECTOR_FOREACH (frame, &profile->frames)
    if (frame->line == line && fits_path (file, frame->file))
      is_found = hits[frame->function] = true;
  if (is_found)
    return;

  /* No sample fell on that line: try the last functions to start above it.  */
  const struct function *functions = profile->functions.items;
  uint32_t start = 0;
  for (size_t i = 0; i < profile->functions.count; i++)
    if (functions[i].line <= line && functions[i].line > start
	&& fits_path (file, functions[i].file))
      start = functions[i].line;
  if (start == 0)
    return;

  /* They are many if they come from one template.  */
  AUTO_FREE bool *is_open
      = xcalloc (profile->functions.count, sizeof *is_open);
  for (size_t i = 0; i < profile->functions.count; i++)
    {
      is_open[i]
	  = functions[i].line == start && fits_path (file, functions[i].file);
      hits[i] = is_open[i] && start == line;
    }
  VECTOR_FOREACH (frame, &profile->frames)
    hits[frame->function] |= is_open[frame->function]
			     && frame->file == functions[frame->function].file
			     && frame->line >= line;
  for (uint32_t i = 0; i < profile->locations.count; i++)
    {
      uint32_t function = profile_real_function (profile, i);
      if (is_open[function] && !hits[function])
	hits[function] = reaches_line (
	    profile, function, profile->locations.items[i].vaddr, line);
      is_open[function] = false;
    }
}

/* Return the LINE that follows COLON, or zero.  */
static uint32_t
line_after (const char *colon)
{
  size_t digits = strspn (colon + 1, "0123456789");
  return digits < 10 && colon[1 + digits] == '\0'
	     ? (uint32_t) strtoul (colon + 1, NULL, 10)
	     : 0;
}

/* Return whether SPEC matches FUNCTION.  FILE:LINE is left to match_line.  */
static bool
fits_spec (const struct profile *profile, const char *spec,
	   const struct function *function)
{
  /* Go's names have dots and slashes, so the whole may always be a name.  */
  if (fits_name (spec, function) || fits_qualname (profile, spec, function)
      || (strpbrk (spec, "./") != NULL && fits_file (profile, spec, function)))
    return true;
  const char *colon = find_colon (spec);
  if (colon == NULL || line_after (colon) != 0)
    return false;
  AUTO_FREE char *file = xstrndup (spec, (size_t) (colon - spec));
  return (colon[1] == '\0' || fits_name (colon + 1, function)
	  || fits_qualname (profile, colon + 1, function))
	 && (file[0] == '\0' || fits_file (profile, file, function));
}

size_t
symspec_match (const struct profile *profile, const char *spec, bool *matched)
{
  AUTO_FREE bool *hits = xcalloc (profile->functions.count, sizeof *hits);
  const char *colon = find_colon (spec);
  if (colon != NULL && line_after (colon) != 0)
    {
      AUTO_FREE char *file = xstrndup (spec, (size_t) (colon - spec));
      match_line (profile, file, line_after (colon), hits);
    }

  size_t count = 0;
  for (size_t i = 0; i < profile->functions.count; i++)
    {
      const struct function *function = &profile->functions.items[i];
      if (object_is_code (&profile->objects.items[function->object])
	  && (hits[i] || fits_spec (profile, spec, function)))
	{
	  log_trace (TRACE_SYMSPECS, "'%s' matches %s", spec, function->name);
	  matched[i] = true;
	  count++;
	}
    }
  log_trace (TRACE_SYMSPECS, "'%s' matches %zu of %zu functions", spec, count,
	     profile->functions.count);
  return count;
}

/* Return the edit distance between the starts of A and B, ignoring case.  */
static size_t
distance (const char *a, const char *b)
{
  size_t a_length = strnlen (a, NEAR_LENGTH);
  size_t b_length = strnlen (b, NEAR_LENGTH);
  size_t row[NEAR_LENGTH + 1];
  for (size_t j = 0; j <= NEAR_LENGTH; j++)
    row[j] = j;
  for (size_t i = 0; i < a_length; i++)
    {
      size_t diagonal = row[0]++;
      for (size_t j = 0; j < b_length; j++)
	{
	  size_t best = diagonal
			+ (tolower ((unsigned char) a[i])
			   != tolower ((unsigned char) b[j]));
	  diagonal = row[j + 1];
	  best = diagonal + 1 < best ? diagonal + 1 : best;
	  row[j + 1] = row[j] + 1 < best ? row[j] + 1 : best;
	}
    }
  return row[b_length];
}

struct near_name
{
  size_t distance;
  const char *name;
};

static int
compare_near (const void *first, const void *second)
{
  const struct near_name *a = first;
  const struct near_name *b = second;
  return COMPARE (a->distance, b->distance) ?: strcmp (a->name, b->name);
}

/* Return a list of the names that are nearest to NAME, or NULL.  */
static char *
list_near (const struct profile *profile, const char *name)
{
  AUTO_FREE VECTOR (struct near_name) all = { 0 };
  size_t reach = 1 + strnlen (name, NEAR_LENGTH) / 3;
  for (size_t i = 0; name[0] != '\0' && i < profile->functions.count; i++)
    {
      const char *other = profile->functions.items[i].name;
      struct near_name entry = { distance (name, other), other };
      if (entry.distance <= reach || strcasestr (other, name) != NULL)
	VECTOR_PUSH (&all, entry);
    }
  VECTOR_SORT (&all, compare_near);

  char *list = NULL;
  for (size_t i = 0, shown = 0; i < all.count && shown < NEAR_COUNT; i++)
    if (i == 0 || all.items[i].name != all.items[i - 1].name)
      {
	text_append (&list, ", ", xstrndup (all.items[i].name, 200));
	shown++;
      }
  return list;
}

void
symspec_explain (const struct profile *profile, const char *spec,
		 struct failure *why)
{
  bool has_files = false;
  VECTOR_FOREACH (function, &profile->functions)
    has_files |= function->file != NULL;
  const char *colon = find_colon (spec);
  AUTO_FREE char *list = list_near (profile, colon != NULL ? colon + 1 : spec);

  failure_set (why, 0, _ ("no function in the profile matches '%s'"), spec);
  if (symspec_needs_lines (spec) && !has_files)
    failure_advise (why, "%s",
		    _ ("no source files are known, so build with -g or "
		       "install the debug files"));
  else if (list != NULL)
    failure_advise (why, _ ("near names: %s"), list);
  else
    failure_advise (why, "%s",
		    _ ("--report=flat lists those that were sampled"));
}

static void
match_list (const struct profile *profile, const struct string_list *specs,
	    bool *matched, bool warn)
{
  VECTOR_FOREACH (spec, specs)
    if (symspec_match (profile, *spec, matched) == 0 && warn)
      {
	struct failure why;
	symspec_explain (profile, *spec, &why);
	log_warning ("%s", why.message);
      }
}

bool *
symspec_select (const struct profile *profile,
		const struct output_options *options, struct failure *why)
{
  size_t count = profile->functions.count;
  const struct string_list *only = &options->only;
  bool *chosen = xcalloc (count, sizeof *chosen);
  size_t useful = 0;
  VECTOR_FOREACH (spec, only)
    useful += symspec_match (profile, *spec, chosen) != 0;
  if (why != NULL && useful == 0 && only->count != 0)
    {
      symspec_explain (profile, only->items[0], why);
      free (chosen);
      return NULL;
    }
  if (why != NULL && useful < only->count)
    match_list (profile, only, chosen, true);

  AUTO_FREE bool *excluded = xcalloc (count, sizeof *excluded);
  match_list (profile, &options->exclude, excluded, why != NULL);
  for (size_t i = 0; i < count; i++)
    chosen[i] = (chosen[i] || only->count == 0) && !excluded[i];
  return chosen;
}
