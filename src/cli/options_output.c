/* The options that choose and shape outputs.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "cli/options_output.h"

#include "cli/argument.h"
#include "cli/outputs.h"
#include "cli/plan.h"
#include "util/alloc.h"
#include "util/clock.h"

#define GROUP_FORMATS 3
#define GROUP_SELECTION 4
#define GROUP_DETAILS 5
#define GROUP_REPORT 6
#define GROUP_ANNOTATE 7

#define DEFAULT_LEVEL 0.5

enum
{
  KEY_INLINES = 0x200,
  KEY_METRIC,
  KEY_TIME,
  KEY_TASK,
  KEY_FOCUS,
  KEY_IGNORE,
  KEY_MIN,
  KEY_TOP,
  KEY_IDLE_THREADS,
  KEY_INTERPRETER_FRAMES,
  KEY_THREADS,
  KEY_PER_PROCESS,
  KEY_GPROF_SYMBOLS,
  KEY_ONLY,
  KEY_EXCLUDE,
  KEY_STATIC_CALL_GRAPH,
  KEY_UNUSED,
  KEY_BASELINE,
  KEY_MIXED,
  KEY_SOURCE_DIR,
  /* Followed by one for each format.  */
  KEY_FORMATS = 0x300
};

static const struct argp_option details[] = {
  { NULL, 0, NULL, 0,
    N_ ("Outputs, in any number (a FILE of - is standard output):"),
    GROUP_FORMATS },
  { "top", KEY_TOP, NULL, 0,
    N_ ("Watch the hottest functions and processes of the last seconds; q "
	"ends "
	"the run"),
    0 },

  { NULL, 0, NULL, 0,
    N_ ("What every output is to have (a SYMSPEC is a function's name, a "
	"glob, "
	"FILE, FILE:NAME or FILE:LINE):"),
    GROUP_SELECTION },
  { "metric", KEY_METRIC, N_ ("NAME"), 0,
    N_ ("Show cpu, wall, wait, an event or a pprof sample type (default: wall "
	"with --wall, else the first event)"),
    0 },
  { "time", KEY_TIME, N_ ("[FROM]-[TO]"), 0,
    N_ ("Keep only this stretch, in seconds since the profile's start"), 0 },
  { "task", KEY_TASK, N_ ("TASK[,TASK...]"), 0,
    N_ ("Keep only the processes or threads of these names, globs or ids"),
    0 },
  { "focus", KEY_FOCUS, N_ ("SYMSPEC"), 0,
    N_ ("Keep only the stacks that pass through such a function"), 0 },
  { "ignore", KEY_IGNORE, N_ ("SYMSPEC"), 0, N_ ("Keep all but those stacks"),
    0 },

  { NULL, 0, NULL, 0, N_ ("Details of the outputs:"), GROUP_DETAILS },
  { "output", 'o', N_ ("DIR"), 0,
    N_ ("Put the gmon files in DIR, not here; implies -g"), 0 },
  { "hist-split", 'G', N_ ("METHOD"), 0,
    N_ ("Split gmon histograms by even (default), none or flex; implies -g"),
    0 },
  { "force", 'f', NULL, 0,
    N_ ("Replace earlier results instead of adding to them"), 0 },
  { "inlines", KEY_INLINES, NULL, 0, N_ ("Show inlined functions as frames"),
    0 },
  { "interpreter-frames", KEY_INTERPRETER_FRAMES, NULL, 0,
    N_ ("Show the native frames of Python's interpreter too"), 0 },
  { "threads", KEY_THREADS, NULL, 0,
    N_ ("Split stacks by the name of the thread"), 0 },
  { "per-process", KEY_PER_PROCESS, NULL, 0,
    N_ ("Give each process its own gmon files and its own part of the report"),
    0 },
  { "gprof-symbols", KEY_GPROF_SYMBOLS, NULL, 0,
    N_ ("Also write gmon.BUILDID.syms for gprof -S; implies -g"), 0 },

  { NULL, 0, NULL, 0, N_ ("Details of --report:"), GROUP_REPORT },
  { "min", KEY_MIN, N_ ("PERCENT"), 0,
    N_ ("Sum smaller rows and branches (default: to fit two screens; 0 for "
	"flat, graph and index)"),
    0 },
  { "only", KEY_ONLY, N_ ("SYMSPEC"), 0,
    N_ ("Show only these functions; with callers, who calls them"), 0 },
  { "exclude", KEY_EXCLUDE, N_ ("SYMSPEC"), 0,
    N_ ("Leave these functions out"), 0 },
  { "static-call-graph", KEY_STATIC_CALL_GRAPH, NULL, 0,
    N_ ("Add the calls found in the machine code"), 0 },
  { "unused", KEY_UNUSED, NULL, 0,
    N_ ("List functions that were never sampled too"), 0 },
  { "idle-threads", KEY_IDLE_THREADS, NULL, 0,
    N_ ("Show where the threads that never ran are blocked too"), 0 },
  { "baseline", KEY_BASELINE, N_ ("PATH"), 0,
    N_ ("Compare with this saved profile; also colours --flamegraph"), 0 },

  { NULL, 0, NULL, 0,
    N_ ("Details of --annotate, which each of them implies:"),
    GROUP_ANNOTATE },
  { "assembly", 'a', NULL, 0, N_ ("Show instructions instead of source"), 0 },
  { "mixed", KEY_MIXED, NULL, 0,
    N_ ("Show each source line above its instructions"), 0 },
  { "level", 'l', N_ ("PERCENT"), 0,
    N_ ("Leave out functions below PERCENT (default: 0.5)"), 0 },
  { "mode", 'm', N_ ("MODE"), 0,
    N_ ("Show percent of the function (block, the default), percent of all "
	"(global) or samples (raw)"),
    0 },
  { "kernel-dir", 'k', N_ ("DIR"), 0,
    N_ ("Look in DIR for vmlinux and its modules"), 0 },
  { "source-dir", KEY_SOURCE_DIR, N_ ("DIR"), 0,
    N_ ("Look in DIR for source files too; with --report=lines or --top, for "
	"those"),
    0 },

  /* Scripts may have these abbreviations, which later options made ambiguous.  */
  { "t", KEY_THREADS, NULL, OPTION_HIDDEN, NULL, 0 },
  { "mi", KEY_MIXED, NULL, OPTION_HIDDEN, NULL, 0 },
};

static int
key_of (size_t format)
{
  return output_formats[format]->key ?: KEY_FORMATS + (int) format;
}

static error_t
parse_format (int key, const char *argument, struct plan *plan)
{
  for (size_t i = 0; i < output_format_count; i++)
    if (key_of (i) == key)
      {
	const struct output_format *format = output_formats[i];
	struct destination *destination = plan_choose (plan, i);
	struct failure why;
	if (argument != NULL && format->check_argument != NULL
	    && !format->check_argument (argument, &why))
	  argument_error ("%s", why.message);
	if (argument != NULL)
	  destination->argument = argument;
	return 0;
      }
  return ARGP_ERR_UNKNOWN;
}

static double
parse_percentage (const char *option, const char *argument)
{
  return (double) argument_decimal (
	     option, argument, 0, 100 * NS_PER_SECOND,
	     _ ("a percentage from 0 to 100, such as 0.5"))
	 / 1e9;
}

/* A list from pgrep has a line for each.  */
static void
add_tasks (struct string_list *tasks, const char *argument)
{
  size_t count = tasks->count;
  AUTO_FREE char *list = xstrdup (argument);
  for (char *rest = list, *item; (item = strsep (&rest, ",\n")) != NULL;)
    if (*(item += strspn (item, " ")) != '\0')
      VECTOR_PUSH (tasks, xstrdup (item));
  if (tasks->count == count)
    argument_error (
	_ ("--task names nothing; give it a name, a glob or an id"));
}

static error_t
parse_selection (int key, const char *argument, struct plan *plan)
{
  switch (key)
    {
    case KEY_METRIC:
      plan->metric = argument;
      break;
    case KEY_TIME:
      plan->stretch = argument_stretch ("--time", argument);
      break;
    case KEY_TASK:
      add_tasks (&plan->options.tasks, argument);
      break;
    case KEY_FOCUS:
      VECTOR_PUSH (&plan->options.focus, argument);
      break;
    case KEY_IGNORE:
      VECTOR_PUSH (&plan->options.ignore, argument);
      break;
    default:
      return parse_format (key, argument, plan);
    }
  return 0;
}

static error_t
parse_annotation (int key, const char *argument, struct plan *plan)
{
  struct output_options *output = &plan->options;
  switch (key)
    {
    case 'a':
      output->style = ANNOTATE_ASSEMBLY;
      break;
    case KEY_MIXED:
      output->style = ANNOTATE_MIXED;
      break;
    case 'l':
      output->level = parse_percentage ("--level", argument);
      break;
    case 'm':
      output->mode = (enum annotate_mode) argument_choice (
	  "--mode", argument, "block, global, raw");
      break;
    default:
      return parse_selection (key, argument, plan);
    }
  plan_imply (plan, SERVES_ANNOTATION);
  return 0;
}

static error_t
parse (int key, char *argument, struct argp_state *state)
{
  struct plan *plan = state->input;
  struct output_options *output = &plan->options;
  switch (key)
    {
    case 'o':
      plan_imply (plan, SERVES_HISTOGRAMS)->argument = argument;
      break;
    case 'G':
      plan_imply (plan, SERVES_HISTOGRAMS);
      output->split = (enum gmon_split) argument_choice (
	  "--hist-split", argument, "even, none, flex");
      break;
    case 'f':
      output->force = true;
      break;
    case 'k':
      output->kernel_dir = argument;
      break;
    case KEY_SOURCE_DIR:
      VECTOR_PUSH (&output->source_dirs, argument);
      break;
    case KEY_TOP:
      plan->has_top = true;
      break;
    case KEY_MIN:
      output->min = parse_percentage ("--min", argument);
      break;
    case KEY_IDLE_THREADS:
      output->with_idle = true;
      break;
    case KEY_INLINES:
      output->inlines = true;
      break;
    case KEY_INTERPRETER_FRAMES:
      plan->with_interpreter = true;
      break;
    case KEY_THREADS:
      output->threads = true;
      break;
    case KEY_PER_PROCESS:
      output->per_process = true;
      break;
    case KEY_GPROF_SYMBOLS:
      plan_imply (plan, SERVES_HISTOGRAMS);
      output->gprof_symbols = true;
      break;
    case KEY_ONLY:
      VECTOR_PUSH (&output->only, argument);
      break;
    case KEY_EXCLUDE:
      VECTOR_PUSH (&output->exclude, argument);
      break;
    case KEY_STATIC_CALL_GRAPH:
      output->static_call_graph = true;
      break;
    case KEY_UNUSED:
      output->unused = true;
      break;
    case KEY_BASELINE:
      plan->baseline = argument;
      break;
    case ARGP_KEY_INIT:
      output->level = DEFAULT_LEVEL;
      output->min = -1;
      for (size_t i = 0; i < output_format_count; i++)
	VECTOR_ADD (&plan->destinations, 0);
      break;
    case ARGP_KEY_END:
      plan_finish (plan);
      break;
    default:
      return parse_annotation (key, argument, plan);
    }
  return 0;
}

struct argp
options_output_parser (void)
{
  struct argp_option *rows
      = xcalloc (COUNT_OF (details) + output_format_count + 1, sizeof *rows);
  memcpy (rows, details, sizeof details);
  for (size_t i = 0; i < output_format_count; i++)
    {
      const struct output_format *format = output_formats[i];
      rows[COUNT_OF (details) + i] = (struct argp_option){
	format->name,
	key_of (i),
	format->argument,
	format->target == TO_STDOUT ? OPTION_ARG_OPTIONAL : 0,
	format->doc,
	GROUP_FORMATS
      };
    }
  return (struct argp){ rows, .parser = parse };
}
