/* Choosing functions by name or by place in the source.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "output/symspec.h"

#include <fnmatch.h>

#include "elf/demangle.h"
#include "output/near.h"
#include "output/taskspec.h"
#include "profile/python.h"
#include "store/lines.h"
#include "store/symbols.h"
#include "util/alloc.h"
#include "util/log.h"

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

/* Return whether PATTERN is the NAME of a state or a mark, or its start and a star.  */
static bool
fits_frame (const char *pattern, const char *name)
{
  size_t length = strcspn (pattern, "*");
  return pattern[0] == '['
	 && strncmp (pattern, name, length + (pattern[length] == '\0')) == 0;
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
	      ? hits[i] || fits_spec (profile, spec, function)
	      : fits_frame (spec, function->name))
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

/* Return the object that NAME stands for, though it is no FILE by its looks or lacks its
   version; or NULL.  */
static const struct object *
find_object (const struct profile *profile, const char *name)
{
  VECTOR_FOREACH (object, &profile->objects)
    {
      const char *own = object_name (object);
      if (object_is_code (object) && name[0] != '\0' && startswith (own, name)
	  && strchr (".-", own[strlen (name)]) != NULL)
	return object;
    }
  return NULL;
}

/* Say in WHY which option takes SPEC, if it is the name of something else.  */
static bool
explain_kind (const struct profile *profile, const char *option,
	      const char *spec, struct failure *why)
{
  bool is_task = false;
  VECTOR_FOREACH (task, &profile->tasks)
    is_task |= taskspec_fits (spec, task);
  const struct object *object = find_object (profile, spec);
  if (is_task)
    failure_advise (
	why, _ ("it is a process or thread, which --task=%s selects"), spec);
  if (object != NULL)
    failure_advise (why, _ ("for all the functions of that file, give %s=%s:"),
		    option, object_name (object));
  return is_task || object != NULL;
}

void
symspec_explain (const struct profile *profile, const char *option,
		 const char *spec, struct failure *why)
{
  failure_set (why, 0, _ ("no function in the profile matches '%s'"), spec);
  if (explain_kind (profile, option, spec, why))
    return;

  const char *colon = find_colon (spec);
  struct near near = { .wanted = colon != NULL ? colon + 1 : spec };
  bool has_files = false;
  VECTOR_FOREACH (function, &profile->functions)
    {
      has_files |= function->file != NULL;
      near_add (&near, function->name);
    }
  AUTO_FREE char *list = near_list (&near);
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

bool *
symspec_match_all (const struct profile *profile, const char *option,
		   const struct string_list *specs, bool warns)
{
  bool *matched = xcalloc (profile->functions.count, sizeof *matched);
  VECTOR_FOREACH (spec, specs)
    if (symspec_match (profile, *spec, matched) == 0 && warns)
      {
	struct failure why;
	symspec_explain (profile, option, *spec, &why);
	log_warning ("%s", why.message);
      }
  return matched;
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
      symspec_explain (profile, "--only", only->items[0], why);
      free (chosen);
      return NULL;
    }
  if (why != NULL && useful < only->count)
    free (symspec_match_all (profile, "--only", only, true));

  AUTO_FREE bool *excluded = symspec_match_all (
      profile, "--exclude", &options->exclude, why != NULL);
  for (size_t i = 0; i < count; i++)
    chosen[i] = (chosen[i] || only->count == 0) && !excluded[i];
  return chosen;
}
