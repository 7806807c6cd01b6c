/* The output of --annotate.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "annotate/headers.h"
#include "annotate/opening.h"
#include "annotate/print_assembly.h"
#include "annotate/print_source.h"
#include "store/lines.h"
#include "util/alloc.h"
#include "util/log.h"

/* A body of a listing, with its run of sorted lines.  */
struct section
{
  struct body *body;
  const struct body_line *lines;
  size_t line_count;
};

static bool
annotate_check (const struct output_job *job, struct failure *why)
{
  if (job->argument != NULL && job->argument[0] == '\0')
    return fail (why, 0,
		 _ ("--annotate= names no function; leave out the = to get "
		    "the hottest ones"));
  return source_check_folders (job->options, why);
}

/* Return the line with a file that has the most samples of the function itself,
   or failing that of its calls; or NULL.  */
static const struct body_line *
hottest_line (const struct section *own)
{
  const struct body_line *best = NULL;
  for (size_t i = 0; i < own->line_count; i++)
    {
      const struct body_line *line = &own->lines[i];
      if (line->file != NULL
	  && (best == NULL || line->tally.self.weight > best->tally.self.weight
	      || (line->tally.self.weight == best->tally.self.weight
		  && line->tally.calls.weight > best->tally.calls.weight)))
	best = line;
    }
  return best;
}

static void
explain_no_lines (struct page *page)
{
  struct subject *subject = page->listing->subject;
  fprintf (page->stream, "  %s\n",
	   subject->code == NULL ? _ ("No file has this code.")
				 : _ ("No debug information."));
  if (subject->code == NULL || !subject_should_warn (subject, WARNED_NO_DWARF))
    return;
  if (lines_exist (subject->debug))
    log_warning (_ ("no debug information for %s in %s, so showing assembly; "
		    "build all its files with -g"),
		 page->listing->function->name, subject->object->path);
  else
    log_warning (_ ("no debug information for %s, so showing assembly; build "
		    "it with -g, install its debug package, or set "
		    "DEBUGINFOD_URLS"),
		 subject->object->path);
}

/* Return STYLE or, saying why, what can be shown in its place.  HOTTEST is the
   function's hottest line, or NULL.  */
static enum annotate_style
possible_style (struct page *page, enum annotate_style style,
		const struct body_line *hottest)
{
  if (style == ANNOTATE_ASSEMBLY && page->listing->subject->code != NULL)
    return style;
  if (hottest == NULL && page->listing->subject->object->kind == OBJECT_PYTHON)
    {
      fprintf (page->stream, "  %s\n",
	       _ ("No lines: those of Python take BPF, which root has, and "
		  "end early in a huge function."));
      return ANNOTATE_SOURCE;
    }
  if (hottest == NULL || style == ANNOTATE_ASSEMBLY)
    {
      explain_no_lines (page);
      return ANNOTATE_ASSEMBLY;
    }
  if (page_source (page, hottest)->path != NULL
      || page->listing->parts.items[0].disasm.all.count == 0)
    return style;
  fprintf (page->stream, "  %s\n", _ ("No source file."));
  return ANNOTATE_MIXED;
}

static int
compare_sections (const void *left, const void *right)
{
  const struct body *a = ((const struct section *) left)->body;
  const struct body *b = ((const struct section *) right)->body;
  return COMPARE (b->tally.self.weight, a->tally.self.weight)
	     ?: COMPARE (a, b);
}

/* Return a section for each body of LISTING: its own, and then the others,
   hottest first.  LINES gets a sorted copy of its lines.  */
static struct section *
make_sections (const struct listing *listing, struct body_line *lines)
{
  struct section *sections = xcalloc (listing->bodies.count, sizeof *sections);
  for (size_t i = 0; i < listing->lines.count; i++)
    lines[i] = listing->lines.items[i];
  print_source_sort (lines, listing->lines.count);
  for (size_t i = 0, at = 0; i < listing->bodies.count; i++)
    {
      sections[i]
	  = (struct section){ &listing->bodies.items[i], &lines[at], 0 };
      for (; at < listing->lines.count && lines[at].body == i; at++)
	sections[i].line_count++;
    }
  qsort (sections + 1, listing->bodies.count - 1, sizeof *sections,
	 compare_sections);
  return sections;
}

/* Return whether SECTION, of an inlined function, is to be printed.  */
static bool
is_listed (const struct section *section, const struct choice *choice,
	   bool with_calls)
{
  const struct tally *tally = &section->body->tally;
  double weight = (double) tally->self.weight
		  + (with_calls ? (double) tally->calls.weight : 0);
  return weight != 0 && weight >= choice->least_weight
	 && (choice->hotlines.with_headers
	     || !headers_have (section->body->file));
}

static void
print_function (struct page *page, enum annotate_style style,
		const struct choice *choice, bool with_calls)
{
  const struct listing *listing = page->listing;
  AUTO_FREE struct body_line *lines
      = xcalloc (listing->lines.count + 1, sizeof *lines);
  AUTO_FREE struct section *sections = make_sections (listing, lines);

  /* DWARF declares no functions for code from the assembler.  */
  const struct body_line *hottest = hottest_line (sections);
  if (sections->body->file == NULL && hottest != NULL)
    sections->body->file = hottest->file;
  page_heading (page, sections->body);

  if (page->is_brief && object_is_of_system (listing->subject->object)
      && listing->subject->code != NULL
      && (hottest == NULL
	  || source_find (page->sources, listing->subject, hottest->file,
			  hottest->folder)
		     ->path
		 == NULL))
    {
      fprintf (page->stream, "  %s\n\n",
	       _ ("No source for this library; -a shows instructions."));
      return;
    }

  /* A header's function may be here just for the user's code that is inlined in it.  */
  bool is_host = false;
  if (page->is_brief && headers_have (sections->body->file))
    for (size_t i = 1; i < listing->bodies.count; i++)
      is_host |= is_listed (&sections[i], choice, with_calls);
  style = is_host ? style : possible_style (page, style, hottest);
  if (is_host)
    fprintf (page->stream, "  %s\n",
	     _ ("In a system header, which --inlines shows."));
  else if (style == ANNOTATE_SOURCE)
    print_source (page, sections->body, sections->lines, sections->line_count);
  else
    print_assembly (page, style == ANNOTATE_MIXED);
  putc ('\n', page->stream);

  for (size_t i = 1; i < listing->bodies.count; i++)
    {
      const struct section *section = &sections[i];
      if (!is_listed (section, choice, with_calls))
	continue;
      page_heading (page, section->body);
      if (style == ANNOTATE_SOURCE)
	print_source (page, section->body, section->lines,
		      section->line_count);
      putc ('\n', page->stream);
    }
}

static void
print_choice (const struct output_job *job, const struct choice *choice)
{
  const struct profile *profile = job->profile;
  const struct output_options *options = job->options;
  struct listing listing;
  struct page page = { job->stream,
		       profile,
		       options->mode,
		       log_has_colour (job->stream),
		       choice->hotlines.sources,
		       .listing = &listing };
  bool has_source = options->style != ANNOTATE_ASSEMBLY
		    && opening_print (job->stream, choice, options->mode);
  page.is_brief = options->style == ANNOTATE_SOURCE && has_source
		  && options->level != 0 && !choice->hotlines.with_headers
		  && choice->hotlines.wanted == NULL;
  for (size_t i = 0; i < choice->all.count && !ferror (job->stream); i++)
    {
      const struct chosen *chosen = &choice->all.items[i];
      const struct function *function
	  = &profile->functions.items[chosen->function];
      struct subject *subject
	  = subjects_get (choice->hotlines.subjects, function->object);
      log_trace (TRACE_ANNOTATION, "function %s: %" PRIu64 " samples",
		 function->name, chosen->tally.self.samples);
      subject_explain (subject);
      listing_make (&listing, profile, subject, chosen,
		    options->style != ANNOTATE_ASSEMBLY);
      print_function (&page, options->style, choice, job->argument != NULL);
      listing_clear (&listing);
    }
}

static bool
annotate_write (const struct output_job *job, struct failure *why)
{
  AUTO (subjects_end)
  struct subjects subjects
      = { job->profile,
	  .search = { job->binaries, .folder = job->options->kernel_dir } };
  AUTO (source_clear)
  struct sources sources
      = { .folders = &job->options->source_dirs, .run = &job->profile->run };
  AUTO (choice_clear) struct choice choice;
  bool ok = choice_make (job, &subjects, &sources, &choice, why);
  bool has_filter
      = job->options->only.count + job->options->exclude.count != 0;
  log_trace (TRACE_ANNOTATION, "%zu of %zu functions are chosen",
	     choice.all.count, job->profile->functions.count);
  if (choice.all.count != 0)
    print_choice (job, &choice);
  else if (ok && job->profile->metric->weight == 0)
    log_warning (_ ("nothing to annotate: the profile has no samples"));
  else if (ok && has_filter && !choice.has_any_level)
    log_warning (_ ("nothing to annotate: --only and --exclude leave no "
		    "function with samples; widen them"));
  else if (ok && has_filter)
    log_warning (_ ("nothing to annotate: --only and --exclude leave no "
		    "function with %g%% of the samples; lower --level"),
		 job->options->level);
  else if (ok && job->argument != NULL)
    log_warning (_ ("nothing to annotate: '%s' has no samples"),
		 job->argument);
  else if (ok)
    log_warning (_ ("nothing to annotate: no function has %g%% of the "
		    "samples; lower --level"),
		 job->options->level);
  return ok;
}

/* Unless it takes lines to choose functions, DWARF is read later, for just
   the objects that are hot.  */
const struct output_format annotate_output = {
  .name = "annotate",
  .argument = N_ ("SYMSPEC"),
  .doc = N_ ("Print the source of hot functions with the time of each line"),
  .target = TO_STDOUT,
  .needs = NEED_SYMBOLS | NEED_ADDRESSES | NEED_PYTHON_ALONE | NEED_DWARF,
  .serves = SERVES_ANNOTATION | SERVES_SYMSPECS,
  .check = annotate_check,
  .write = annotate_write,
};
